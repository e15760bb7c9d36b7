"""Pages per CPU second over a whole recorded web, beside plain Scrapy spiders.

python benchmarks/speed.py FOLDER HOST KEYWORDS [--keep-all]

Only pages that exist count. Start-up and child processes are included.
"""

import argparse
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scrapy import Request, Spider
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor

SETTINGS = {"CONCURRENT_REQUESTS": 32, "CONCURRENT_REQUESTS_PER_DOMAIN": 8, "DOWNLOAD_DELAY": 0, "LOG_LEVEL": "ERROR"}


class Plain(Spider):
    """Follows every link. With `db`, it also cleans and indexes each page with the usual libraries."""

    name, seed, db = "plain", "", ""

    def __init__(self, **arguments: str) -> None:
        super().__init__(**arguments)
        self.start_urls, self._links = [self.seed], LinkExtractor(allow=r"^http://127\.")
        self._file = sqlite3.connect(self.db or ":memory:", isolation_level=None)
        self._file.executescript("PRAGMA journal_mode = WAL; CREATE VIRTUAL TABLE texts USING fts5(url, words)")

    def parse(self, response: Response) -> Iterator[Request]:
        if not isinstance(response, HtmlResponse):
            return
        if self.db:
            import jieba
            import trafilatura

            words = " ".join(jieba.cut_for_search(trafilatura.extract(response.text) or ""))
            self._file.execute("INSERT INTO texts VALUES (?, ?)", (response.url, words))
        yield from (Request(link.url) for link in self._links.extract_links(response))


def main() -> None:
    from bench import cost_of, serve_recording, start_crawl  # the plain spider's process is not to load these

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("host", help="whose front page is the seed")
    parser.add_argument("keywords")
    parser.add_argument("--keep-all", action="store_true")
    options = parser.parse_args()
    port, asked = serve_recording(options.folder)
    seed = f"http://{options.host}:{port}/"

    def rate(process: subprocess.Popen[bytes]) -> float:
        seconds, pages = cost_of(process).cpu_seconds, len({row["url"] for row in asked if row})
        asked.clear()
        return pages / seconds

    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "scrapy", "runspider", Path(__file__).absolute(), "-a", f"seed={seed}"]
        command += ["-a", "db=plain.db"] * options.keep_all
        command += [f"--set={name}={value}" for name, value in (SETTINGS | {"ROBOTSTXT_OBEY": True}).items()]
        theirs = rate(subprocess.Popen(command, cwd=folder))
        given = {"seed": seed, "scope": "web", "tunnel": 99, "max_pages": 0, "db": Path(folder, "crawl.db")}
        given |= {"threshold": 0} if options.keep_all else {"keywords": options.keywords}
        ours = rate(start_crawl(**given, **SETTINGS, TOPICCRAWL_BROWSER="none"))
    print(f"pages per CPU second: topiccrawl {ours:.0f}, the plain spider {theirs:.0f}, {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
