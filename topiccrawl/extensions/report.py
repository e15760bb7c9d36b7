"""Tells the user how the crawl goes: stats, a progress line now and then, and how it ended."""

import logging
import time
from collections.abc import Mapping
from itertools import islice
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from topiccrawl.crawling.advice import NAMED_HOSTS
from topiccrawl.crawling.trouble import FRUITLESS_PAGES
from topiccrawl.errors import CrawlError
from topiccrawl.job import Round
from topiccrawl.records import Reason
from topiccrawl.spiders.topic import TopicSpider, spider_of
from topiccrawl.store.database import snapshot
from topiccrawl.store.job_state import job_in, read_job
from topiccrawl.watching.changes import read_changes
from topiccrawl.watching.messages import notified_urls, tell_news
from topiccrawl.words import coverage_in_words, progress_in_words, refresh_in_words, warning_in_words

logger = logging.getLogger("topiccrawl")

TICK_SECONDS = 0.25
_NOT_KEPT = (Reason.DUPLICATE, Reason.PART, Reason.UNCHANGED, Reason.NOINDEX, Reason.DROPPED, Reason.LIST)


def harvest_in_words(counts: Mapping[str, int], where: str = "") -> str:
    """How many pages were kept. The harvest rate stands beside the number that it comes from."""
    fetched, on_topic, kept = counts["fetched"], counts["on_topic"], counts["kept"]
    start, rate = f"Kept {kept} of {fetched} pages fetched{where}", f"(harvest rate {on_topic / fetched:.2f})"
    if on_topic == kept:
        return f"{start} {rate}"
    ends = ", ".join(f"{count} {reason}" for reason in _NOT_KEPT if (count := counts.get(f"reason/{reason}")))
    return f"{start}. On topic: {on_topic} {rate}" + (f". Among those not kept: {ends}" if ends else "")


def publish_counts(spider: TopicSpider) -> dict[str, int]:
    """Puts the run's counts into Scrapy's stats, and returns them."""
    run = spider.run
    counts = dict.fromkeys(("fetched", "on_topic", "kept"), 0) | run.context.counts
    counts |= {"waiting": run.status.waiting, "spent": run.status.spent, "budget": run.context.options.max_pages}
    for name, count in counts.items():
        spider.crawler.stats.set_value(f"topiccrawl/{name}", count)
    return counts


class Report:
    """Keeps the `topiccrawl/` stats, and logs every `interval` seconds."""

    def __init__(self, crawler: Crawler, interval: float) -> None:
        self._crawler = crawler
        self._spider = spider_of(crawler)
        self._interval = interval
        self._logged_at = time.monotonic()
        self._stopping = self._paused = self._wait_explained = self._resumed = self._told_fruitless = False
        self._hosts_told = 0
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
        counts = publish_counts(self._spider)
        run = self._spider.run
        if not (self._crawler.engine.running or self._stopping or run.is_over):
            self._stopping = True
            logger.info("Stopping once the requests under way have ended; press Ctrl-C again to stop at once")
        if run.status.paused and not self._paused:
            logger.warning("Paused until a collector writes the results that wait: run `topiccrawl collect`")
        self._paused = run.status.paused
        for host, failure in islice(run.politeness.set_aside.items(), self._hosts_told, NAMED_HOSTS):
            self._hosts_told += 1
            logger.warning("%s is not asked again in this run: %s", host, failure)
        if counts["fetched"] >= FRUITLESS_PAGES and not (counts["kept"] or self._told_fruitless or run.is_over):
            self._told_fruitless = True
            for warning in run.warnings:
                logger.warning("Nothing is kept after %d pages. %s", counts["fetched"], warning_in_words(warning))
        progress = run.meter.progress
        if progress.waiting_for and progress.seconds_left and not self._wait_explained:
            self._wait_explained = True
            logger.info("%s", " ".join(progress_in_words(progress)))
        if 0 < self._interval <= time.monotonic() - self._logged_at:
            self._logged_at = time.monotonic()
            logger.info("Fetched %(fetched)d, on topic %(on_topic)d, kept %(kept)d, waiting %(waiting)d", counts)
            if sentences := progress_in_words(run.meter.progress):
                logger.info("%s", " ".join(sentences))

    def _spider_closed(self) -> None:
        publish_counts(self._spider)
        if self._ticker.running:
            self._ticker.stop()
        else:  # the run could not begin, so the engine will neither start nor stop
            self._closed()

    def _closed(self) -> None:
        run, counts = self._spider.run, publish_counts(self._spider)
        if run.error:
            self._warn()
            logger.error("%s", run.error)
            self._notify()
            return
        fetched = counts["fetched"]
        if fetched:
            where = " in this run" if self._resumed else ""
            logger.info("%s", harvest_in_words(counts, where))
        if (coverage := run.coverage.coverage) and not run.context.refreshing:
            logger.info("%s", coverage_in_words(coverage))
        if rendered := counts.get("rendered"):
            logger.info("Pages that were rendered in a browser: %d", rendered)
        if skipped := counts.get(f"reason/{Reason.ACTION}"):
            logger.info(
                "Links that were left alone, as they may act on the site: %d. A seed is fetched all the same", skipped
            )
        if replayed := counts.get("replayed"):
            logger.info("Near misses that were judged again and replayed, with no request: %d", replayed)
        if file := run.context.file:
            logger.info("The documents are in %s", file.absolute())
        else:
            logger.info("The documents are in %s; `topiccrawl collect` writes them to a file", run.context.backend)
        self._tell_changes()
        self._warn()
        # A run that could do nothing says why even in a log of warnings.
        logger.log(logging.INFO if fetched else logging.WARNING, "Stopped: %s", run.stopped)
        self._notify()

    def _notify(self) -> None:
        """A refresh that was only paused has its message when it ends."""
        run = self._spider.run
        file, urls = run.context.file, notified_urls(self._crawler.settings["TOPICCRAWL_NOTIFY"])
        if not (file and (run.context.refreshing or self._spider.arguments.refresh)):
            return
        try:
            if run.error or job_in(file).round is Round.NONE:
                tell_news(file, urls, run.error.message if run.error else None)
        except CrawlError as error:
            logger.warning("No message was sent: %s", error)

    def _tell_changes(self) -> None:
        """On Redis, only a worker that has collected the job knows."""
        context = self._spider.run.context
        if not (context.options.refresh and context.file):
            return
        with snapshot(context.file) as connection:
            if changes := read_changes(connection):
                logger.info("%s", refresh_in_words(changes, finished=read_job(connection).round is Round.NONE))

    def _warn(self) -> None:
        for warning in self._spider.run.warnings:
            logger.warning("%s", warning_in_words(warning))
