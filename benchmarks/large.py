"""A crawl over 10,000 hosts, the time to resume it, a wide and polite crawl, a refresh, and one page.

python benchmarks/large.py [hosts] [wide] [refresh] [start]
"""

import asyncio
import resource
import sys
import tempfile
import time
import zlib
from pathlib import Path
from statistics import median

from aiohttp import web
from bench import KEYWORDS, article, cost_of, free_port, serve, size_of, start_crawl

PAGES, LINKS = 5000, 200
ROBOTS = "User-agent: *\n" + "".join(f"Disallow: /private/{n}/*.php\n" for n in range(40))


def many_hosts(folder: Path, count: int = 10_000) -> None:
    port, hosts, times = free_port(), [f"127.5.{n // 250}.{n % 250 + 1}" for n in range(count)], []

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path == "/robots.txt":
            return web.Response(text=ROBOTS)
        times.append(time.monotonic())
        name = zlib.crc32(str(request.url).encode())
        return article(str(name), [f"http://{hosts[(name + 37 * n) % count]}:{port}/{name}.html" for n in range(LINKS)])

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    serve(hosts, port, answer)
    db, seed = folder / "hosts.db", f"http://{hosts[0]}:{port}/"
    cost = cost_of(start_crawl(seed=seed, keywords=KEYWORDS, scope="web", max_pages=PAGES, db=db))
    figures = f"{cost.megabytes:.0f} MB, {1000 * cost.cpu_seconds / len(times):.1f} CPU ms a page, file {size_of(db)}"
    print(f"{len(times):,} pages, {PAGES * LINKS:,} URLs on {count:,} hosts: {figures}")
    began = time.monotonic()
    cost_of(start_crawl(db=db, max_pages=PAGES + 1))
    print(f"resuming: {times[-1] - began:.1f} s to the first request")


def wide(folder: Path, count: int = 300, pages: int = 3000) -> None:
    """At the default settings. Hosts answer in 200 ms; in the second crawl, one in twenty never does."""
    port, hosts, times, hanging = free_port(), [f"127.6.{n // 250}.{n % 250 + 1}" for n in range(count)], [], set()

    async def answer(request: web.BaseRequest) -> web.Response:
        await asyncio.sleep(100 if request.url.host in hanging else 0.2)
        if request.path == "/robots.txt":
            return web.Response(text=ROBOTS)
        times.append(time.monotonic())
        name = zlib.crc32(str(request.url).encode())
        return article(str(name), [f"http://{hosts[(name + 37 * n) % count]}:{port}/{name}.html" for n in range(20)])

    serve(hosts, port, answer)
    for label in ("all answer", "some hang"):
        times.clear()
        given = {"seed": f"http://{hosts[0]}:{port}/", "keywords": KEYWORDS, "scope": "web", "max_pages": pages}
        cost_of(start_crawl(db=folder / f"{label}.db", DOWNLOAD_DELAY=1, **given))
        middle = times[pages // 10 : -pages // 10]
        print(f"{count} hosts, {label}: {len(middle) / (middle[-1] - middle[0]):.0f} pages a second")
        hanging.update(hosts[1::20])


def one_page(folder: Path, runs: int = 7) -> None:
    port = free_port()

    async def answer(request: web.BaseRequest) -> web.Response:
        return article("one") if request.path == "/" else web.Response(status=404)

    serve(["127.0.0.1"], port, answer)
    given = {"seed": f"http://127.0.0.1:{port}/", "keywords": KEYWORDS}
    seconds = median(cost_of(start_crawl(db=folder / f"one-{n}.db", **given)).cpu_seconds for n in range(runs))
    print(f"a crawl of one page: {seconds:.2f} CPU s")


def refresh(folder: Path, sections: int = 20, articles: int = 50) -> None:
    """Half of the sections are on topic. Every page has an ETag."""
    port, sizes = free_port(), []

    async def answer(request: web.BaseRequest) -> web.Response:
        path = request.path
        if "If-None-Match" in request.headers or path == "/robots.txt":
            reply = web.Response(status=404 if path == "/robots.txt" else 304, body=b"")
        elif path.endswith("/"):
            names = [f"{n}/" for n in range(sections)] if path == "/" else [f"{n}.html" for n in range(articles)]
            rows = "".join(f'<li><a href="{name}">Report {zlib.crc32((path + name).encode()):x}</a>' for name in names)
            reply = web.Response(text=f"<title>Reports</title><ul>{rows}</ul>", content_type="text/html")
        else:
            reply = article(path, subject=KEYWORDS if int(path.split("/")[1]) % 2 else "harbour")
        reply.etag = "1"
        sizes.append(reply.content_length or 0)
        return reply

    serve(["127.0.0.1"], port, answer)
    for again in (0, 1):
        sizes.clear()
        given = {"seed": f"http://127.0.0.1:{port}/", "keywords": KEYWORDS, "max_pages": 0, "db": folder / "site.db"}
        cost = cost_of(start_crawl(refresh=again, **given))
        figures = f"{len(sizes) - 1} requests, {sum(sizes) / 1000:.0f} kB of bodies, {cost.cpu_seconds:.1f} CPU s"
        print(f"{'refresh' if again else 'first crawl'}: {figures}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        parts = {"hosts": many_hosts, "wide": wide, "refresh": refresh, "start": one_page}
        for part in sys.argv[1:] or parts:
            parts[part](Path(scratch))
