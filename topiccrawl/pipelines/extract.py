"""Fills a kept page's item with its title, body, summary and date."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from topiccrawl.crawling.reading import Reading, item_fields, item_fields_of_html
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.items import PageItem
from topiccrawl.records import HttpResponse, Reason
from topiccrawl.relevance.topic import Topic
from topiccrawl.spiders.topic import TopicSpider, spider_of

# A worker process must parse the page again, so it gets one only when the thread has this much work before it.
BACKLOG_SECONDS = 0.25
SMOOTHING = 0.1  # the weight of the last page in the estimate of what one costs


class ExtractPipeline:
    """Does the dear work, for kept pages only: on a thread, and on the other cores when that falls behind."""

    def __init__(self, spider: TopicSpider) -> None:
        self._spider = spider
        self._thread = ThreadPoolExecutor(1, "extract")
        self._queued = 0
        self._cost = 0.0  # CPU seconds a page

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler))

    async def process_item(self, item: Any) -> Any:
        run = self._spider.run
        visit = run.leases.open.get(item.url) if isinstance(item, PageItem) else None
        if visit and visit.reading and visit.answer and run.topic:
            ItemAdapter(item).update(await self._extract(visit.answer, visit.reading, run.topic))
            if not item.text:
                await run.abandon(visit, Reason.NO_TEXT, "the page has no text", self._spider.slot_of(visit))
                raise DropItem(Reason.NO_TEXT)
        return item

    def close_spider(self) -> None:
        self._thread.shutdown()

    async def _extract(self, answer: HttpResponse, reading: Reading, topic: Topic) -> dict[str, Any]:
        if self._queued * self._cost > BACKLOG_SECONDS and isinstance(reading.source, Markup):
            self._spider.crawler.stats.inc_value("topiccrawl/extracted_by_workers")
            return await self._spider.workers.call(item_fields_of_html, answer, topic)
        self._queued += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(self._timed, reading, topic))
        finally:
            self._queued -= 1

    def _timed(self, reading: Reading, topic: Topic) -> dict[str, Any]:
        began = time.thread_time()
        fields = item_fields(reading, topic)
        self._cost += SMOOTHING * (time.thread_time() - began - self._cost)
        return fields
