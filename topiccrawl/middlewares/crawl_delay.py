"""Keeps robots.txt's Crawl-delay between all requests to an origin, also a subclass's own."""

import asyncio
import time
from collections.abc import Callable
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.robotstxt import RobotParser

from topiccrawl.download.requests import CRAWL_DELAY
from topiccrawl.download.robots_requests import robots_agent
from topiccrawl.policy.politeness import LONGEST_REST
from topiccrawl.spiders.topic import spider_of
from topiccrawl.urls import origin_of, resolve


class CrawlDelayMiddleware:
    """The frontier spaces the URLs that it leases, but it does not see other requests. This sees both kinds."""

    def __init__(self, agent: str, known_delay: Callable[[str], float]) -> None:
        self._agent = agent
        self._known_delay = known_delay
        self._delays: dict[str, float] = {}  # by origin, from the files that Scrapy fetched for a subclass's requests
        self._free_at: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        middleware = cls(robots_agent(crawler), spider_of(crawler).run.politeness.crawl_delay)
        crawler.signals.connect(middleware._note_delay, signals.robots_parsed)
        return middleware

    async def process_request(self, request: Request) -> None:
        if not (url := resolve(request.url)):
            return
        origin = origin_of(url)
        if not (delay := self._known_delay(url) or request.meta.get(CRAWL_DELAY) or self._delays.get(origin)):
            return
        if delay > LONGEST_REST:
            if url.endswith("/robots.txt"):  # it may have changed
                return
            raise IgnoreRequest(f"the Crawl-delay of {origin} is {delay:g} s")
        now = time.monotonic()
        start = max(now, self._free_at.get(origin, now))
        self._free_at[origin] = start + delay
        if start > now:
            await asyncio.sleep(start - now)

    def _note_delay(self, robotparser: RobotParser, request: Request) -> None:
        if (url := resolve(request.url)) and (delay := robotparser.crawl_delay(self._agent)):
            origin = origin_of(url)
            self._delays[origin] = delay
            self._free_at.setdefault(origin, time.monotonic() + delay)
