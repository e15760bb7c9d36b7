"""The progress display of `topiccrawl crawl`, as a Scrapy extension."""

import logging
import sys
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar as Bar
from rich.table import Table
from rich.text import Text
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector
from scrapy.utils.log import get_scrapy_root_handler

from topiccrawl.crawling.progress import ProgressMeter
from topiccrawl.spiders.topic import spider_of
from topiccrawl.text.printable import printable
from topiccrawl.words import progress_in_words

COUNTS = ("fetched", "kept", "on_topic", "waiting", "spent", "budget")
BAR_WIDTH = 16


class ProgressBar:
    """Draws the crawl's stats on the terminal's last lines, below the log."""

    def __init__(self, stats: StatsCollector, meter: ProgressMeter) -> None:
        self._meter = meter
        self._stats = stats
        # Standard output may be carrying a feed.
        self._live = Live(
            console=Console(stderr=True),
            get_renderable=self._draw,
            transient=True,
            redirect_stdout=False,
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        bar = cls(crawler.stats, spider_of(crawler).run.meter)
        crawler.signals.connect(bar._start, signals.engine_started)
        crawler.signals.connect(bar._stop, signals.spider_closed)
        return bar

    def _start(self) -> None:
        self._live.start()
        _follow_stderr()

    def _stop(self) -> None:
        self._live.stop()
        _follow_stderr()

    def _draw(self) -> RenderableType:
        fetched, kept, on_topic, waiting, spent, budget = (
            self._stats.get_value(f"topiccrawl/{name}", 0) for name in COUNTS
        )
        progress = f"{spent:,}/{budget:,}" if budget else f"{spent:,}"
        harvest = on_topic / fetched if fetched else 0.0
        line = Table.grid(padding=(0, 1))
        line.add_row(
            Bar(total=budget or None, completed=spent, width=BAR_WIDTH),
            Text(f"{progress} pages, kept {kept:,}, harvest rate {harvest:.2f}, waiting {waiting:,}", no_wrap=True),
        )
        sentences = printable(" ".join(progress_in_words(self._meter.progress)))
        return Group(line, Text(sentences, "dim")) if sentences else line


def _follow_stderr() -> None:
    """While the display is live, `sys.stderr` is a stand-in that prints above it."""
    handler = get_scrapy_root_handler()
    if type(handler) is logging.StreamHandler:
        handler.setStream(sys.stderr)
