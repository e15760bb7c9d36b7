"""`topiccrawl demo`: crawls the bundled site best-first and breadth-first, and shows the difference."""

import argparse
import os
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from topiccrawl.cli.display import say, show_table
from topiccrawl.demo.server import HOST, serve_site
from topiccrawl.errors import CrawlError
from topiccrawl.options import Strategy
from topiccrawl.store.database import data_folder, is_running, open_readonly, storage_errors
from topiccrawl.store.listings import best_documents
from topiccrawl.store.status import Status, read_status

HELP = "crawl a bundled news site on this machine, and show the result"
FILE_NAME = "topiccrawl-demo.db"
KEYWORDS = "电动汽车, 电池, 充电, electric vehicle, battery, charging"
BUDGET = 30  # about a quarter of the site, so that the order of requests matters
SHOWN_PAGES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The demo has no options."""


def run(arguments: argparse.Namespace) -> int:
    path = data_folder() / FILE_NAME
    _remove_last_demo(path)
    with serve_site() as origin, TemporaryDirectory() as scratch:
        say(f"Serving a fictional news site, in Chinese and English, at {origin}/zh/")
        say(f"Crawling it twice, {BUDGET} pages each time, for: {KEYWORDS}")
        crawls = {
            "breadth-first": _crawl(origin, Strategy.BFS, Path(scratch) / FILE_NAME),
            "best-first": _crawl(origin, Strategy.BEST, path),
        }
    with closing(open_readonly(path)) as connection:
        best = best_documents(connection, SHOWN_PAGES)
    show_table(("Score", "Published", "Best pages"), ((page.score, page.published or "", page.title) for page in best))
    show_table(
        ("Order", "Fetched", "On topic", "Kept", "Harvest rate"),
        ((name, crawl.fetched, crawl.on_topic, crawl.kept, crawl.harvest_rate) for name, crawl in crawls.items()),
    )
    program = _quoted(sys.argv[0]) if Path(sys.argv[0]).stem == "topiccrawl" else "topiccrawl"
    say()
    say(f"The documents are in the `pages` table of {path}. Next:")
    say(f"  {program} serve --dir {_quoted(str(path.parent))}    # open it in a browser", "bold")
    say(f"  {program} search battery --db {_quoted(str(path))}", "bold")
    say(f"  {program} crawl https://example.org/ --keywords {_quoted('your, topic')}", "bold")
    return 0


def _quoted(word: str) -> str:
    """The word as it is typed in this system's shell. Windows's takes no single quotes."""
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)


def _remove_last_demo(path: Path) -> None:
    if is_running(path):
        raise CrawlError(f"another demo is writing {path}; let it finish")
    with storage_errors(path):
        for suffix in ("", "-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)


def _crawl(origin: str, strategy: Strategy, path: Path) -> Status:
    """Runs the real spider in a process of its own, since Scrapy's reactor runs once."""
    command = [sys.executable, "-m", "topiccrawl", "crawl", f"{origin}/zh/", f"{origin}/en/"]
    command += [f"--keywords={KEYWORDS}", f"--max-pages={BUDGET}", f"--strategy={strategy}", f"--db={path}"]
    # One request at a time makes the order, and so the result, the same on every machine.
    command += ["--set=DOWNLOAD_DELAY=0", "--set=CONCURRENT_REQUESTS=1", "--set=LOG_LEVEL=WARNING"]
    environment = os.environ | {"no_proxy": HOST, "PYTHONIOENCODING": "utf-8"}
    crawl = subprocess.run(command, env=environment, stderr=subprocess.PIPE, encoding="utf-8", check=False)
    if crawl.returncode:
        raise CrawlError(f"the demo's crawl ended with status {crawl.returncode}: {crawl.stderr.strip()}")
    with closing(open_readonly(path)) as connection:
        return read_status(connection)
