"""Crawls in the test's own process, with the real rules and file, but a fake network and a virtual clock."""

import asyncio
from random import Random

from crawler import CrawlFile, Result
from loopback import Reply, Routes, Visit
from scrapy import Request
from scrapy.http import Headers
from scrapy.responsetypes import responsetypes
from virtual_crawl import Clock, crawl, settings_of

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.lifecycle import Run
from topiccrawl.crawling.visit import FetchResult, Stage
from topiccrawl.download.browser.renderer import Renderer
from topiccrawl.download.responses import read_response
from topiccrawl.download.robots_requests import rules_in
from topiccrawl.frontier.sqlite.backend import SqliteBackend
from topiccrawl.judging.marking import apply_waiting_marks
from topiccrawl.options import Options
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.records import Reason
from topiccrawl.spiders.topic import rules_of
from topiccrawl.urls import origin_of

LATENCY = 0.01
QUICK = {"DOWNLOAD_DELAY": 0, "TOPICCRAWL_BROWSER": "none"}


class InlinePool:
    async def call(self, function, *arguments):
        return function(*arguments)


class Offline(CrawlFile):
    """Like `Crawler`, for sites made by `site()`. After a crawl, `run` is its run."""

    def __init__(self, folder, caplog):
        self.folder, self.db, self.clock = folder, folder / "crawl.db", Clock()
        self._sites, self._caplog = {}, caplog
        caplog.set_level("INFO", "topiccrawl")

    def site(self, host=None):
        site = Routes(host or f"host{len(self._sites) + 1}.test")
        self._sites[site.url("")] = site
        return site

    def crawl(self, hits=(), backend=None, **given):
        """Keyword arguments are spider arguments, or settings if they are in capitals. There is no delay by default."""
        own = {name: value for name, value in (QUICK | given).items() if name.isupper()}
        self._settings = settings_of({name: value for name, value in own.items() if value is not None})
        options = Options.parse({"db": self.db} | {name: value for name, value in given.items() if name.islower()})
        self.clock.now += 3600
        self._caplog.clear()
        self.run = Run(
            Context(
                backend=backend or SqliteBackend(options.db, self.clock),
                options=options,
                rules=rules_of(self._settings),
                apply_marks=apply_waiting_marks,
                clock=self.clock,
                timestamp=self.clock.timestamp,
                random=Random(0),
            )
        )

        async def ask(options):
            return hits

        asyncio.run(crawl(self.run, self.clock, self._fetch, ask))
        return Result(int(bool(self.run.error)), "", f"{self._caplog.text}{self.run.error or self.run.stopped}")

    async def _fetch(self, visit):
        origin, slot = origin_of(visit.url), self.run.context.rules.slot
        path = "/robots.txt" if visit.stage is Stage.FETCHING_ROBOTS else visit.url.removeprefix(origin)
        site, headers = self._sites.get(origin), visit.last_visit.headers if visit.last_visit else {}
        reply = site.reply_to(Visit(path, headers, self.clock.now)) if site else None
        if reply is None:
            return FetchResult(content=FetchFailure(Reason.CONNECTION, "the connection failed"), slot=slot), LATENCY
        if reply.delay > (limit := self._settings.getfloat("DOWNLOAD_TIMEOUT")):
            return FetchResult(content=FetchFailure(Reason.TIMEOUT, "no response in time"), slot=slot), limit
        response = scrapy_response(origin + path, reply)
        if visit.stage is Stage.FETCHING_ROBOTS:
            result = FetchResult(content=rules_in(response, self._settings["USER_AGENT"]), slot=slot)
        else:
            result = await read_response(visit, response, slot=slot, settings=self._settings, pool=InlinePool())
            result = await Renderer(self.run.context, None, None, None).complete(visit, result)  # with no browser
        return result, reply.delay + LATENCY


def scrapy_response(url, reply: Reply):
    headers = Headers(reply.headers_for(url))
    body = reply.body.encode() if isinstance(reply.body, str) else reply.body
    kind = responsetypes.from_args(headers=headers, url=url, body=body)
    return kind(url, status=reply.status, headers=headers, body=body, request=Request(url))
