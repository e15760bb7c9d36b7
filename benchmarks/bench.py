"""What the benchmarks share: a site on loopback, and the commands that crawl it."""

import asyncio
import os
import random
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from aiohttp import web
from recorded_web import read_rows

KEYWORDS = "volcano"
_WORDS = [
    f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("al", "en", "is", "or", "um") for c in ("ta", "ne", "lo", "ric")
]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def serve(hosts: Iterable[str], port: int, answer: Callable[[web.BaseRequest], Awaitable[web.Response]]) -> None:
    """Answers on these loopback addresses until the benchmark ends."""

    async def start() -> None:
        await loop.create_server(web.Server(answer, access_log=None), sorted(hosts), port)

    loop = asyncio.new_event_loop()
    loop.run_until_complete(start())
    threading.Thread(target=loop.run_forever, daemon=True).start()


def serve_recording(folder: Path, latency: float = 0.0) -> tuple[int, list[dict[str, str] | None]]:
    """Serves a recorded web. Returns its port, and a list that gets each requested page's row, or None."""
    port, asked = free_port(), []
    pages = {unquote(row["url"]).replace(":00000", ""): row for row in read_rows(folder / "pages.tsv")}

    async def answer(request: web.BaseRequest) -> web.Response:
        row = pages.get(f"http://{request.url.host}{unquote(request.raw_path)}")
        if request.path != "/robots.txt":
            asked.append(row)
        await asyncio.sleep(latency)
        if row is None:
            return web.Response(status=404)
        body = (folder / row["file"]).read_bytes().replace(b":00000", b":%d" % port)
        return web.Response(body=body, headers={"Content-Type": "text/html"})

    serve({"127.1.0.1", *(urlsplit(page).hostname or "" for page in pages)}, port, answer)
    return port, asked


def article(name: str, links: Iterable[str] = (), subject: str = KEYWORDS) -> web.Response:
    """A page of about 300 words that are like no other page's."""
    pick = random.Random(name).choices
    text = "".join(
        f"<p>The {subject} {' '.join(pick(_WORDS, k=14))}, {' '.join(pick(_WORDS, k=14))}.</p>" for _ in range(10)
    )
    rows = "".join(f'<li><a href="{link}">Report {" ".join(pick(_WORDS, k=3))}</a>' for link in links)
    return web.Response(text=f"<title>Report {name}</title><div>{text}</div><ul>{rows}</ul>", content_type="text/html")


def start(*words: object) -> subprocess.Popen[bytes]:
    """Starts a `topiccrawl` command."""
    command = [sys.executable, "-m", "topiccrawl", *map(str, words)]
    return subprocess.Popen(command, env=os.environ | {"no_proxy": "*"}, stdout=subprocess.DEVNULL)


def start_crawl(**given: object) -> subprocess.Popen[bytes]:
    """Starts a crawl with no delay. Names in capitals are settings."""
    given = {"DOWNLOAD_DELAY": 0, "LOG_LEVEL": "ERROR"} | given
    words = (f"--set={k}={v}" if k.isupper() else f"--{k.replace('_', '-')}={v}" for k, v in given.items())
    return start("crawl", *words)


def cost_of(process: subprocess.Popen[bytes]) -> Cost:
    """Waits for a command that has just been started."""
    began = time.monotonic()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{process.args!r} ended with wait status {status}")
    return Cost(time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def size_of(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"
