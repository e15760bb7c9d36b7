"""Drops what a spider makes of an off-topic page."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topiccrawl.items import PageItem
from topiccrawl.records import Reason
from topiccrawl.spiders.topic import TopicSpider, spider_of, visit_of


class RelevanceMiddleware:
    """Has each page judged and its links recorded. Requests always pass; items pass if the page is kept."""

    def __init__(self, spider: TopicSpider) -> None:
        self._spider = spider
        # Opened here: Scrapy buries an error from the scheduler's constructor under one of its own.
        self._run = spider.run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler))

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        visit = visit_of(response.request)
        if visit is None or visit.page is None:
            async for output in result:
                yield output
            return
        run = self._run
        kept = unclaimed = await run.judge(visit, visit.page)
        async for output in result:
            if kept and visit.verdict and isinstance(output, PageItem):
                output.score = visit.verdict.score
                unclaimed = False
            if kept or isinstance(output, Request):
                yield output
        if unclaimed:
            await run.abandon(visit, Reason.DROPPED, "the spider made no PageItem of it", self._spider.slot_of(visit))
