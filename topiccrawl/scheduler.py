"""Scrapy's scheduler over the frontier: turns leases into requests, and keeps the engine awake while work remains."""

import asyncio
import heapq
import itertools
import logging
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro, ensure_awaitable
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from topiccrawl.crawling.visit import Stage, Visit
from topiccrawl.download.requests import adjusted, visit_of
from topiccrawl.download.responses import replayed_response
from topiccrawl.download.robots_requests import fetch_robots
from topiccrawl.download.search_requests import ask_engines
from topiccrawl.errors import Code, CrawlError, Message
from topiccrawl.judging.marking import apply_marks_unless_in_use
from topiccrawl.records import Reason
from topiccrawl.spiders.topic import TopicSpider, spider_of

logger = logging.getLogger(__name__)

LONGEST_WAIT = 0.5  # seconds between two steps of the run
BACKOUT_SECONDS = 0.01  # between two looks at a busy engine
ENDLESS_START_SECONDS = 10.0  # a `start()` that makes no request for this long may never end, and is not waited for
_WAKE_UP = Request("data:,")  # never queued: handing it to the engine makes the engine look for work


class Scheduler(BaseScheduler):
    """Leased URLs and a subclass's own requests share one small queue, in order of `Request.priority`."""

    def __init__(self, crawler: Crawler, spider: TopicSpider, dupefilter: BaseDupeFilter) -> None:
        self._crawler = crawler
        self._spider = spider
        self._run = spider.run
        self._dupefilter = dupefilter
        self._adjust = partial(adjusted, hook=spider.adjust_request)
        self._queue: list[tuple[int, int, Request]] = []
        self._order = itertools.count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._start_done = asyncio.Event()
        self._held_back = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        dupefilter = build_from_crawler(load_object(crawler.settings["DUPEFILTER_CLASS"]), crawler)
        scheduler = cls(crawler, spider_of(crawler), dupefilter)
        crawler.signals.connect(scheduler._begin, signals.spider_opened)
        crawler.signals.connect(scheduler._on_idle, signals.spider_idle)
        crawler.signals.connect(scheduler._on_dropped_item, signals.item_dropped)
        crawler.signals.connect(scheduler._on_error, signals.item_error)
        crawler.signals.connect(scheduler._on_error, signals.spider_error)
        return scheduler

    def open(self, spider: Spider) -> Deferred[None] | None:
        return self._dupefilter.open()

    def has_pending_requests(self) -> bool:
        return bool(self._queue)

    def enqueue_request(self, request: Request) -> bool:
        if request is not _WAKE_UP:
            if not request.dont_filter and self._dupefilter.request_seen(request):
                self._dupefilter.log(request, self._spider)
                return False
            heapq.heappush(self._queue, (-request.priority, next(self._order), request))
        return True

    def next_request(self) -> Request | None:
        if self._held_back:
            self._run.context.changed.set()
        if not self._queue:
            return None
        request = heapq.heappop(self._queue)[2]
        if visit := visit_of(request):
            visit.fetched_at = self._run.context.timestamp()
        return request

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close(reason))

    async def _close(self, reason: str) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        cause = "it was interrupted" if reason == "shutdown" else f"Scrapy closed it ({reason})"
        await self._run.close(f"{cause}; the same command resumes it")
        if (file := self._run.context.backend.file) and not self._run.error:
            apply_marks_unless_in_use(file)
        await self._spider.renderer.close()
        self._spider.process_pool.close()
        await ensure_awaitable(self._dupefilter.close(reason))

    async def _begin(self) -> None:
        await self._run.begin()
        if self._run.error:
            raise CloseSpider("failed")
        self._start(self._crawl())

    async def _crawl(self) -> None:
        run, engine = self._run, self._crawler.engine
        await self._wait_for_start()
        await run.add_seeds(partial(ask_engines, self._crawler, self._adjust))
        while not run.is_over:
            run.context.changed.clear()
            self._held_back = engine.needs_backout()
            blocked = self._held_back and not engine.downloader.needs_backout()
            for visit in await run.step(may_lease=not self._held_back, blocked=blocked) or ():
                self._send(visit)
            seconds = None if self._held_back else run.wait_seconds
            if run.is_over or seconds == 0 or run.context.changed.is_set():
                await asyncio.sleep(0)
            else:
                await _wait(run.context.changed, min(seconds or LONGEST_WAIT, LONGEST_WAIT))
        self._wake()

    async def _wait_for_start(self) -> None:
        """Waits until the requests of the spider's `start()` have ended, with all that they lead to: a login."""
        quiet_for = 0.0
        while not (self._start_done.is_set() or self._run.error) and quiet_for < ENDLESS_START_SECONDS:
            await _wait(self._start_done, LONGEST_WAIT)
            quiet_for = 0.0 if self._queue or self._crawler.engine.downloader.active else quiet_for + LONGEST_WAIT

    def _send(self, visit: Visit) -> None:
        if visit.stage is Stage.FETCHING_ROBOTS:
            self._start(self._fetch_robots(visit))
            return
        try:
            request = self._spider.request_for(visit)
        except Exception as error:  # the spider's hook may raise anything
            logger.exception("Cannot make the request for %s", visit.url)
            self._start(self._run.abandon(visit, Reason.ERROR, repr(error)))
            return
        if visit.replay:
            self._start(self._replay(replayed_response(visit.replay.response, request), request))
        else:
            visit.stage = Stage.FETCHING
            self._crawler.engine.crawl(request)

    async def _replay(self, response: Response, request: Request) -> None:
        """Hands a saved response to the spider middlewares, past the downloader."""
        engine = self._crawler.engine
        # The engine may be closing, and then this task is cancelled.
        while engine.needs_backout():  # noqa: ASYNC110 (it gives no signal when it has room again)
            await asyncio.sleep(BACKOUT_SECONDS)
        engine.scraper.enqueue_scrape(response, request)

    async def _fetch_robots(self, visit: Visit) -> None:
        await self._run.report(visit, await fetch_robots(self._crawler, self._adjust, visit.url))

    def _wake(self) -> None:
        if self._run.error:
            self._queue.clear()
        self._crawler.engine.crawl(_WAKE_UP)

    def _on_idle(self) -> None:
        self._start_done.set()
        if self._run.error:
            raise CloseSpider("failed")
        if self._run.stopped:
            return
        # An idle engine holds no request and no item, so a component has dropped these without a signal.
        for visit in self._run.leases.at((Stage.FETCHING, Stage.STORING)):
            self._start(self._run.abandon(visit, Reason.DROPPED, "a middleware or a pipeline dropped it"))
        raise DontCloseSpider

    async def _on_dropped_item(self, response: Response | Failure | None, exception: Exception) -> None:
        if visit := visit_of(getattr(response, "request", None)):
            await self._run.abandon(visit, Reason.DROPPED, str(exception))

    def _on_error(self, response: Response | Failure | None, failure: Failure) -> None:
        if visit := visit_of(getattr(response, "request", None)):
            self._start(self._run.abandon(visit, Reason.ERROR, repr(failure.value)))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_task_done)

    def _on_task_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("The scheduler has a fault", exc_info=error)
            self._run.fail(
                CrawlError(
                    Message(f"an internal error stopped the crawl: {error!r}; what was stored is safe", Code.CRASHED)
                )
            )
            self._wake()


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
