"""The `topic` spider: requests leased URLs, and reads each answer once."""

import inspect
import os
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from twisted.python.failure import Failure

from topiccrawl.backends import open_frontier
from topiccrawl.crawling.lifecycle import Rules, Run
from topiccrawl.crawling.visit import Visit
from topiccrawl.download.failures import failure_of_error, failure_of_status
from topiccrawl.download.responses import (
    OUR_RULES,
    answer_of,
    content_type,
    is_cut_short,
    location_of,
    read_answer,
    redirect_of,
)
from topiccrawl.errors import CrawlError
from topiccrawl.extraction.formats import HTML_TYPES, may_be_read
from topiccrawl.items import PageItem
from topiccrawl.options import Options
from topiccrawl.policy.fetch_failure import FetchFailure, Slot
from topiccrawl.process_pool import ProcessPool
from topiccrawl.relevance.scorers import check_scorer
from topiccrawl.store.revisits import SHARE
from topiccrawl.urls import origin_of

MOST_WORKERS = 4
MAGIC_BYTES = 64  # enough to tell a format by
SMALL_BODY = 16_384  # cheaper to receive than to lose the connection over


class TopicSpider(Spider):
    """Crawls from seeds toward a topic. A subclass may override `parse`, and yield requests of its own."""

    name = "topic"

    def __init__(self, **arguments: object) -> None:
        super().__init__()
        self.arguments = Options.parse(arguments)
        check_scorer(self.arguments.scorer)
        self.workers = ProcessPool(min(os.cpu_count() or 1, MOST_WORKERS))
        self._unseen_files: WeakKeyDictionary[Request, str] = WeakKeyDictionary()  # with their types
        self.__dict__.update({name: value for name, value in arguments.items() if name in ("_job", "_version")})

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._stop_unwanted, signals.headers_received)
        crawler.signals.connect(spider._stop_unwanted_file, signals.bytes_received)
        return spider

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Called for each page or attachment with text or links. Its items pass only if the page is kept."""
        visit = visit_of(response.request)
        if visit:
            yield PageItem(visit.url, fetched_at=visit.fetched_at or "")

    @cached_property
    def run(self) -> Run:
        """This run of the crawl. The first use opens its storage, and must wait for the final settings."""
        settings = self.settings
        rules = Rules(
            concurrency=settings.getint("CONCURRENT_REQUESTS") or 1000,
            retries=settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0,
            obey_robots=settings.getbool("ROBOTSTXT_OBEY"),
            delay=settings.getfloat("DOWNLOAD_DELAY"),
            refresh_share=settings.getfloat("TOPICCRAWL_REFRESH_SHARE", SHARE),
            jitter=settings.getfloat("DOWNLOAD_DELAY_JITTER"),
            wait_for_seeds=bool(settings["REDIS_URL"]) and settings.getbool("TOPICCRAWL_WAIT_FOR_SEEDS"),
        )
        self._passing = {int(status) for status in settings.getlist("RETRY_HTTP_CODES")}
        self._usual_slot = Slot(settings.getfloat("DOWNLOAD_DELAY"), settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        frontier, location = open_frontier(self.arguments, settings)
        return Run(frontier, self.arguments, rules, location)

    def request_for(self, visit: Visit) -> Request:
        """The request for a leased URL."""
        parent = visit.lease.entry.parent_url
        referer = {"Referer": parent} if parent and origin_of(parent) == origin_of(visit.url) else {}
        return Request(
            visit.url,
            callback=self._receive,
            errback=self._miss,
            headers=referer | visit.last_visit.get("headers", {}),
            meta=OUR_RULES,
            cb_kwargs={"visit": visit},
            dont_filter=True,
        )

    def slot_of(self, visit: Visit) -> Slot:
        """The host's delay and concurrency, as the settings and AutoThrottle have them now."""
        slot = self.crawler.engine.downloader.slots.get(visit.lease.host)
        return Slot(slot.delay, slot.concurrency) if slot else self._usual_slot

    async def _receive(self, response: Response, visit: Visit) -> Any:
        first_answer, visit.status = visit.status is None, response.status
        answer, target = answer_of(visit.url, response), redirect_of(response)
        visit.answer = None if is_cut_short(response) else answer
        if target == visit.url and first_answer:
            return [self._again(visit, response)]
        if target:
            await self.run.redirected(visit, target, self.slot_of(visit))
            return ()
        if response.status == 304 and visit.last_visit:
            await self.run.unchanged(visit, self.slot_of(visit))
            return ()
        reading = (
            await read_answer(answer, response, visit.lease.entry.anchor, self.workers)
            if 200 <= response.status < 300
            else failure_of_status(response, self._passing)
        )
        if isinstance(reading, FetchFailure):
            await self.run.troubled(visit, reading, self.slot_of(visit))
            return ()
        await self.run.arrived(visit, reading, self.slot_of(visit))
        if visit.page is None or visit.page.feed:
            return ()
        output = self.parse(response)
        return await output if inspect.iscoroutine(output) else output

    def _again(self, visit: Visit, response: Response) -> Request:
        """A redirect to the same page hands out a session, in its URL or a cookie, and is followed once."""
        request = self.request_for(visit).replace(url=response.urljoin(location_of(response) or ""))
        if cookies := [cookie.split(b";")[0] for cookie in response.headers.getlist("Set-Cookie")]:
            request.headers["Cookie"] = b"; ".join(cookies)
        return request

    async def _miss(self, failure: Failure) -> None:
        visit = failure.request.cb_kwargs["visit"]  # type: ignore[attr-defined]
        assert failure.value
        await self.run.troubled(visit, failure_of_error(failure.value), self.slot_of(visit))

    def _stop_unwanted(self, headers: Headers, body_length: object, request: Request) -> None:
        small = isinstance(body_length, int) and body_length <= SMALL_BODY
        if small or not visit_of(request) or (media_type := content_type(headers)) in HTML_TYPES:
            return
        if not may_be_read(media_type):
            raise StopDownload(fail=False)
        if b"Content-Encoding" not in headers:
            self._unseen_files[request] = media_type

    def _stop_unwanted_file(self, data: bytes, request: Request) -> None:
        media_type = self._unseen_files.pop(request, None)
        if media_type and len(data) >= MAGIC_BYTES and not may_be_read(media_type, data):
            raise StopDownload(fail=False)


def visit_of(request: Request | None) -> Visit | None:
    """The visit that a request is for; None for a subclass's own request."""
    visit = request.cb_kwargs.get("visit") if request else None
    return visit if isinstance(visit, Visit) else None


def spider_of(crawler: Crawler) -> TopicSpider:
    """The crawler's spider, for a component that works with no other."""
    if not isinstance(crawler.spider, TopicSpider):
        raise CrawlError("topiccrawl's components need a TopicSpider; enable them through its add-on")
    return crawler.spider
