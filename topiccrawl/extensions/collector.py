"""Lets a worker that is given `db` collect as well, on a thread of its own."""

import asyncio
import logging
import threading
from collections import Counter
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topiccrawl.backends import shared_job
from topiccrawl.errors import CrawlError
from topiccrawl.extensions.report import publish_counts
from topiccrawl.job import Coverage
from topiccrawl.records import Reason
from topiccrawl.spiders.topic import TopicSpider, spider_of

if TYPE_CHECKING:
    from topiccrawl.cluster.jobs import JobStatus

logger = logging.getLogger(__name__)


class CollectingWorker:
    """When the job is over it writes all that is left. When the worker is stopped early, it stops too."""

    def __init__(self, spider: TopicSpider, path: Path) -> None:
        self._spider = spider
        self._path = path
        self._collecting: asyncio.Future[None] | None = None
        self._closed_because = ""
        self._merged: Counter[Reason] = Counter()
        self._coverage: Coverage | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = spider_of(crawler)
        if not (crawler.settings["REDIS_URL"] and spider.arguments.db):
            raise NotConfigured
        extension = cls(spider, spider.arguments.db)
        crawler.signals.connect(extension._start, signals.engine_started)
        crawler.signals.connect(extension._finish, signals.spider_closed)
        return extension

    def _start(self) -> None:
        self._collecting = asyncio.ensure_future(self._watch())

    async def _finish(self, reason: str) -> None:
        self._closed_because = reason
        if self._collecting:
            await self._collecting
        if self._coverage:
            self._spider.run.coverage.coverage = self._coverage
        counts = self._spider.run.context.counts
        for reason, count in self._merged.items():  # only the collector knows a copy, or a part of an article
            counts.update({f"reason/{reason}": count, "kept": -count, f"reason/{Reason.KEPT}": -count})
        publish_counts(self._spider)

    async def _watch(self) -> None:
        ended: Future[None] = Future()

        def collect() -> None:
            try:
                ended.set_result(asyncio.run(self._collect()))
            except BaseException as error:  # noqa: BLE001 - it is raised again in the reactor's thread
                ended.set_exception(error)

        # A daemon, so that a second Ctrl-C ends the process: a collector may be killed at any moment.
        threading.Thread(target=collect, name="collector", daemon=True).start()
        try:
            await asyncio.wrap_future(ended)
        except CrawlError as error:
            self._spider.run.fail(error)
        except Exception as error:
            logger.exception("The collector has failed")
            self._spider.run.fail(CrawlError(f"the collector has failed: {error!r}"))

    async def _collect(self) -> None:
        from topiccrawl.cluster.collector import Collector
        from topiccrawl.cluster.jobs import find

        job = shared_job(self._spider.arguments.name, self._spider.settings)
        try:
            await find(job)
            collector = Collector(job, self._path, getattr(self._spider.run.context.backend, "worker", ""))
            self._merged = collector.merged
            await collector.run(self._done)
            self._coverage = collector.coverage
        finally:
            await job.close()

    def _done(self, status: "JobStatus") -> bool:
        if self._closed_because == "finished":
            return not status.backlog
        return bool(self._closed_because)
