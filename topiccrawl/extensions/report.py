"""Tells the user how the crawl goes: stats, a progress line now and then, and how it ended."""

import logging
import time
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from topiccrawl.crawling.progress import in_words
from topiccrawl.spiders.topic import spider_of

logger = logging.getLogger("topiccrawl")

TICK_SECONDS = 0.25


class Report:
    """Keeps the `topiccrawl/` stats, and logs every `interval` seconds."""

    def __init__(self, crawler: Crawler, interval: float) -> None:
        self._crawler = crawler
        self._spider = spider_of(crawler)
        self._interval = interval
        self._logged_at = time.monotonic()
        self._stopping = self._paused = self._wait_explained = self._resumed = False
        self._ticker = create_looping_call(self._tick)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        report = cls(crawler, crawler.settings.getfloat("LOGSTATS_INTERVAL"))
        crawler.signals.connect(report._started, signals.engine_started)
        crawler.signals.connect(report._closed, signals.engine_stopped)
        crawler.signals.connect(report._spider_closed, signals.spider_closed)
        return report

    def _started(self) -> None:
        run = self._spider.run
        self._resumed = bool(run.status.spent)
        logger.info("%s %s", "Resuming" if self._resumed else "Crawling into", run.context.backend)
        self._ticker.start(TICK_SECONDS, now=False)

    def _tick(self) -> None:
        counts = self._count()
        run = self._spider.run
        if not (self._crawler.engine.running or self._stopping or run.is_over):
            self._stopping = True
            logger.info("Stopping once the requests under way have ended; press Ctrl-C again to stop at once")
        if run.status.paused and not self._paused:
            logger.warning("Paused until a collector writes the results that wait: run `topiccrawl collect`")
        self._paused = run.status.paused
        progress = run.meter.progress
        if progress.waiting_for and progress.seconds_left and not self._wait_explained:
            self._wait_explained = True
            logger.info("%s Poorer links are held back, to save the budget.", " ".join(in_words(progress)))
        if 0 < self._interval <= time.monotonic() - self._logged_at:
            self._logged_at = time.monotonic()
            logger.info("Fetched %(fetched)d, on topic %(on_topic)d, kept %(kept)d, waiting %(waiting)d", counts)
            if sentences := in_words(run.meter.progress):
                logger.info("%s", " ".join(sentences))

    def _spider_closed(self) -> None:
        self._count()
        if self._ticker.running:
            self._ticker.stop()
        else:  # the run could not begin, so the engine will neither start nor stop
            self._closed()

    def _closed(self) -> None:
        run, counts = self._spider.run, self._count()
        if run.error:
            logger.error("%s", run.error)
            return
        fetched, on_topic = counts["fetched"], counts["on_topic"]
        if fetched:
            where = " in this run" if self._resumed else ""
            rate = on_topic / fetched
            logger.info("Kept %d of %d pages fetched%s (harvest rate %.2f)", counts["kept"], fetched, where, rate)
        if replayed := counts.get("replayed"):
            logger.info("Near misses that were judged again and replayed, with no request: %d", replayed)
        if fetched and not counts["kept"]:
            logger.info("To keep more, try other keywords, a seed nearer the topic, or a lower threshold")
        if file := run.context.backend.file or run.context.options.db:
            logger.info("The documents are in %s", file.absolute())
        else:
            logger.info("The documents are in %s; `topiccrawl collect` writes them to a file", run.context.backend)
        # A run that could do nothing says why even in a log of warnings.
        logger.log(logging.INFO if fetched else logging.WARNING, "Stopped: %s", run.stopped)

    def _count(self) -> dict[str, int]:
        run = self._spider.run
        counts = dict.fromkeys(("fetched", "on_topic", "kept"), 0) | run.context.counts
        counts |= {"waiting": run.status.waiting, "spent": run.status.spent, "budget": run.context.options.max_pages}
        for name, count in counts.items():
            self._crawler.stats.set_value(f"topiccrawl/{name}", count)
        return counts
