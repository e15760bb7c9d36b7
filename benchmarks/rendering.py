"""The time and memory of a rendered page, and of a mixed site under `render=auto` and `render=always`. Needs Linux."""

import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from aiohttp import web
from bench import KEYWORDS, article, free_port, serve, start_crawl

PAGES = 100
SCRIPT = """fetch("/api" + location.pathname).then(answer => answer.text()).then(html => app.innerHTML = html)"""
SHELL = '<nav><a href="/">Home</a></nav><div id="app"></div><script src="/app.js"></script>'


async def answer(request: web.BaseRequest) -> web.Response:
    """`/start/N` links to PAGES articles, of which N are drawn by a script."""
    _, kind, *rest = request.path.split("/")
    if kind == "start":
        return article("start", (f"/{'app' if n < int(rest[0]) else 'plain'}/{n}" for n in range(PAGES)))
    if kind == "app.js":
        return web.Response(text=SCRIPT, content_type="text/javascript")
    if kind == "app":
        return web.Response(text=SHELL, content_type="text/html")
    return article(request.path) if kind in ("api", "plain") else web.Response(status=404)


def megabytes_of(pid: int) -> float:
    """The proportional set size of a process and its descendants, which counts shared memory once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(megabytes_of(int(child)) for child in children.split())
    return 0.0


def measure(label: str, seed: str, render: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db, began, peak = Path(folder, "crawl.db"), time.monotonic(), 0.0
        process = start_crawl(seed=seed, keywords=KEYWORDS, render=render, db=db)
        while process.poll() is None:
            peak = max(peak, megabytes_of(process.pid))
            time.sleep(0.5)
        seconds = time.monotonic() - began
        with closing(sqlite3.connect(db)) as connection:
            kept, rendered = connection.execute("SELECT sum(reason = 'kept'), sum(rendered) FROM urls").fetchone()
    print(f"{label}, render={render}: {kept} kept, {rendered} rendered, {seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    port = free_port()
    serve(["127.0.0.1"], port, answer)
    for drawn, render in ((0, "auto"), (PAGES, "auto"), (PAGES // 10, "auto"), (PAGES // 10, "always")):
        measure(f"{drawn} of {PAGES} pages drawn by a script", f"http://127.0.0.1:{port}/start/{drawn}", render)
