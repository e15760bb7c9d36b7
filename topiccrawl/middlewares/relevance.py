"""Drops the items that a spider makes of a page that is not kept."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.statscollectors import StatsCollector

from topiccrawl.crawling.lifecycle import Run
from topiccrawl.crawling.visit import Stage
from topiccrawl.download.requests import visit_of
from topiccrawl.items import PageItem
from topiccrawl.records import Reason
from topiccrawl.spiders.topic import spider_of


class RelevanceMiddleware:
    """Requests always pass. Items pass if their page is kept."""

    def __init__(self, run: Run, stats: StatsCollector) -> None:
        self._run = run
        self._stats = stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler).run, crawler.stats)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        visit = visit_of(response.request)
        kept = needs_item = visit is not None and visit.stage is Stage.STORING
        async for output in result:
            needs_item = needs_item and not isinstance(output, PageItem)
            if kept or visit is None or isinstance(output, Request):
                yield output
            else:
                self._stats.inc_value("topiccrawl/dropped_items")
        if visit and needs_item:
            await self._run.abandon(visit, Reason.DROPPED, "the spider made no PageItem of it")
