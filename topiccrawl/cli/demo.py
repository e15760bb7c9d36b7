"""`topiccrawl demo`: crawls the bundled site best-first and breadth-first, and shows the difference."""

import os
import shlex
import subprocess
import sys
import threading
from argparse import Namespace
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from topiccrawl.api.crawl import Crawl, data_folder
from topiccrawl.api.starting import start
from topiccrawl.cli.display import say, show_table
from topiccrawl.cli.options import command, option
from topiccrawl.demo.server import HOST, serve_site
from topiccrawl.errors import CrawlError
from topiccrawl.words import coverage_in_words

FILE_NAME = "topiccrawl-demo.db"
KEYWORDS = "电动汽车, 电池, 充电, electric vehicle, battery, charging"
BUDGET = 30  # about a quarter of the site, so that the order of requests matters
SHOWN_PAGES = 6
QUESTIONS = ("What is the battery of a used car worth?", "冬天续航会少多少？")
# One request at a time makes the order, and so the result, the same on every machine.
SETTINGS = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS": 1, "TOPICCRAWL_BROWSER": "none"}


@command(option("--serve", type=int, metavar="PORT", help="only serve the site, for the tutorial, until Ctrl-C"))
def demo(arguments: Namespace) -> None:
    """Crawl a bundled news site on this machine, and show the result."""
    if arguments.serve is not None:
        _serve(arguments.serve)
        return
    path = data_folder() / FILE_NAME
    if path.exists() and Crawl(path).status().running:
        raise CrawlError(f"another demo is writing {path}; let it finish")
    if path.exists():
        Crawl(path).delete()
    os.environ["no_proxy"] = HOST
    with serve_site() as origin, serve_site() as other, TemporaryDirectory() as scratch:
        say(f"Serving a fictional news site, in Chinese and English, at {origin}/zh/")
        say(f"Crawling it twice, {BUDGET} pages each time, for: {KEYWORDS}")
        seeds, others = ([f"{each}/zh/", f"{each}/en/"] for each in (origin, other))
        plain = start(
            others, keywords=KEYWORDS, max_pages=BUDGET, strategy="bfs", db=Path(scratch, FILE_NAME), settings=SETTINGS
        )
        crawl = start(seeds, keywords=KEYWORDS, max_pages=BUDGET, db=path, settings=SETTINGS)
        statuses = {"breadth-first": plain.wait().status(), "best-first": crawl.wait().status()}
        changes = crawl.resume(refresh=True).wait().changes()
    show_table(
        ("Order", "Fetched", "On topic", "Kept", "Harvest rate"),
        ((name, each.fetched, each.on_topic, each.kept, each.harvest_rate) for name, each in statuses.items()),
    )
    for asked in statuses["best-first"].asked:
        say(f"Best-first also asked the site's own search for: {', '.join(asked.words)}")
    if coverage := statuses["best-first"].coverage:
        say(coverage_in_words(coverage))
    best = islice(crawl.pages(), SHOWN_PAGES)
    show_table(("Score", "Published", "Best pages"), ((page.score, page.published or "", page.title) for page in best))
    for question in QUESTIONS:
        hit = crawl.search(question, any=True).hits[0]
        say()
        say(f"Asked: {question}", "bold")
        say(f"  {hit.title}: {hit.snippet}")
    say()
    say("Then the site corrected a story, and a refresh found that:", "bold")
    for change in (each for each in changes if each.change == "changed"):
        say(f"  {change.title}: {' '.join(change.added)}")
    program = _quoted(sys.argv[0]) if Path(sys.argv[0]).stem == "topiccrawl" else "topiccrawl"
    say()
    say(f"The documents are in the `pages` table of {path}. Next:")
    say(f"  {program} serve --dir {_quoted(str(path.parent))}    # read, review and steer it in a browser", "bold")
    say(f"  {program} export brief.docx --db {_quoted(str(path))}    # or .xlsx, or a .zip of Markdown", "bold")
    say(f"  {program} crawl https://example.org/ --keywords {_quoted('your, topic')}", "bold")


def _serve(port: int) -> None:
    try:
        with serve_site(port) as origin, suppress(KeyboardInterrupt):
            print(f"A fictional news site is at {origin}/en/ and {origin}/zh/", flush=True)
            threading.Event().wait()
    except (OSError, OverflowError) as error:
        raise CrawlError(f"cannot serve on port {port}: {error}") from None


def _quoted(word: str) -> str:
    """The word as it is typed in this system's shell. Windows's takes no single quotes."""
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
