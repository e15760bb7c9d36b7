"""Scrapy's scheduler over the frontier: turns leases into requests, and keeps the engine awake while work remains."""

import asyncio
import heapq
import itertools
import logging
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, Self

from scrapy import Request, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from topiccrawl.crawling.visit import Visit
from topiccrawl.download.robots_requests import fetch_robots
from topiccrawl.download.search_requests import ask_engines
from topiccrawl.errors import CrawlError
from topiccrawl.records import Reason
from topiccrawl.spiders.topic import TopicSpider, spider_of, visit_of

logger = logging.getLogger(__name__)

LONGEST_NAP = 0.5
_WAKE_UP = Request("data:,")  # never queued: handing it to the engine makes the engine look for work


class Scheduler(BaseScheduler):
    """Leased URLs and a subclass's own requests share one small queue, in order of `Request.priority`."""

    def __init__(self, crawler: Crawler, spider: TopicSpider, seen: BaseDupeFilter) -> None:
        self._crawler = crawler
        self._spider = spider
        self._run = spider.run
        self._seen = seen
        self._queue: list[tuple[int, int, Request]] = []
        self._order = itertools.count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._held_back = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        seen = build_from_crawler(load_object(crawler.settings["DUPEFILTER_CLASS"]), crawler)
        scheduler = cls(crawler, spider_of(crawler), seen)
        crawler.signals.connect(scheduler._begin, signals.spider_opened)
        crawler.signals.connect(scheduler._idle, signals.spider_idle)
        crawler.signals.connect(scheduler._dropped, signals.item_dropped)
        crawler.signals.connect(scheduler._broken, signals.item_error)
        crawler.signals.connect(scheduler._broken, signals.spider_error)
        return scheduler

    def has_pending_requests(self) -> bool:
        return bool(self._queue)

    def enqueue_request(self, request: Request) -> bool:
        if request is not _WAKE_UP:
            if not request.dont_filter and self._seen.request_seen(request):
                return False
            heapq.heappush(self._queue, (-request.priority, next(self._order), request))
        return True

    def next_request(self) -> Request | None:
        if self._held_back:
            self._run.leases.changed.set()
        if not self._queue:
            return None
        request = heapq.heappop(self._queue)[2]
        if visit := visit_of(request):
            visit.mark_requested()
        return request

    def close(self, reason: str) -> Deferred[None]:
        self._seen.close(reason)
        return deferred_from_coro(self._close(reason))

    async def _close(self, reason: str) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        cause = "it was interrupted" if reason == "shutdown" else f"Scrapy closed it ({reason})"
        await self._run.close(f"{cause}; the same command resumes it")
        self._spider.workers.close()

    async def _begin(self) -> None:
        await self._run.begin(partial(ask_engines, self._crawler))
        if self._run.error:
            raise CloseSpider("failed")
        self._start(self._pump())

    async def _pump(self) -> None:
        run, engine = self._run, self._crawler.engine
        while not (run.error or run.stopped):
            run.leases.changed.clear()
            self._held_back = engine.needs_backout()
            stuck = self._held_back and not engine.downloader.needs_backout()
            for visit in await run.step(may_lease=not self._held_back, stuck=stuck) or ():
                if visit.for_robots:
                    self._start(self._ask_robots(visit))
                else:
                    visit.scheduled = True
                    engine.crawl(self._spider.request_for(visit))
            patience = None if self._held_back else run.patience
            if run.error or run.stopped or patience == 0 or run.leases.changed.is_set():
                await asyncio.sleep(0)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(min(patience or LONGEST_NAP, LONGEST_NAP)):
                    await run.leases.changed.wait()
        self._wake()

    async def _ask_robots(self, visit: Visit) -> None:
        answer = await fetch_robots(self._crawler, visit.url)
        await self._run.robots_fetched(visit, answer, self._spider.slot_of(visit))

    def _wake(self) -> None:
        if self._run.error:
            self._queue.clear()
        self._crawler.engine.crawl(_WAKE_UP)

    def _idle(self) -> None:
        if self._run.error:
            raise CloseSpider("failed")
        if self._run.stopped:
            return
        # An idle engine holds no request and no item, so a component has let these go without a word.
        for visit in self._run.leases.open.values():
            if visit.scheduled and not visit.ending:
                self._start(self._abandon(visit, Reason.DROPPED, "a middleware or a pipeline dropped it"))
        raise DontCloseSpider

    async def _dropped(self, response: Response | Failure | None, exception: Exception) -> None:
        if visit := visit_of(getattr(response, "request", None)):
            await self._abandon(visit, Reason.DROPPED, str(exception))

    def _broken(self, response: Response | Failure | None, failure: Failure) -> None:
        if visit := visit_of(getattr(response, "request", None)):
            self._start(self._abandon(visit, Reason.ERROR, repr(failure.value)))

    async def _abandon(self, visit: Visit, reason: Reason, detail: str) -> None:
        await self._run.abandon(visit, reason, detail, self._spider.slot_of(visit))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("The scheduler has a fault", exc_info=error)
            self._run.fail(CrawlError(f"an internal error stopped the crawl: {error!r}; what was stored is safe"))
            self._wake()
