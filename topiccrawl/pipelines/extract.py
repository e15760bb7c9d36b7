"""Fills a kept page's item with its title, body, summary and date."""

import asyncio
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from topiccrawl.crawling.lifecycle import Run
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.items import PageItem
from topiccrawl.process_pool import ProcessPool
from topiccrawl.reading import Reading, item_fields, item_fields_of_html, own_fields
from topiccrawl.records import HttpResponse, Reason
from topiccrawl.relevance.topic import Topic
from topiccrawl.spiders.topic import spider_of
from topiccrawl.store.bodies import Body

# The process pool must parse a page again, so it gets one only when the thread has this much work queued.
QUEUED_SECONDS = 0.25
SMOOTHING = 0.1  # the weight of the last page in the estimate of what one costs


class ExtractPipeline:
    """Extracts on a thread, and in the process pool when the thread falls behind. A field that is set stays."""

    def __init__(self, run: Run, pool: ProcessPool) -> None:
        self._run = run
        self._pool = pool
        self._thread = ThreadPoolExecutor(1, "extract")
        self._queued = 0
        self._cost = 0.0  # CPU seconds a page

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = spider_of(crawler)
        return cls(spider.run, spider.process_pool)

    async def process_item(self, item: Any) -> Any:
        visit = self._run.visit_to_store(item.url) if isinstance(item, PageItem) else None
        if visit and visit.reading and visit.response and visit.verdict and (topic := self._run.judge.topic):
            given = {field.name: value for field in fields(PageItem) if (value := getattr(item, field.name))}
            given = {"score": visit.verdict.score, "fetched_at": visit.fetched_at} | given
            given.pop("fields", None)
            extracted = await self._extract(visit.response, visit.reading, topic, given)
            markdown = (given if "text" in given else extracted).get("markdown")
            visit.anchors = extracted.pop("anchors")
            ItemAdapter(item).update(extracted)
            item.markdown, visit.extracted_text = Body(item.text, markdown).markdown, item.text
            if not item.text:
                await self._run.abandon(visit, Reason.NO_TEXT, "the page has no text")
                raise DropItem(Reason.NO_TEXT)
            if (selectors := self._run.context.options.fields) and isinstance(own := item.fields or {}, Mapping):
                selected = await asyncio.to_thread(own_fields, visit.response, selectors, self._pool)
                item.fields = {**selected, **own}
        return item

    def close_spider(self) -> None:
        self._thread.shutdown()

    async def _extract(
        self, response: HttpResponse, reading: Reading, topic: Topic, given: Mapping[str, Any]
    ) -> dict[str, Any]:
        if self._queued * self._cost > QUEUED_SECONDS and isinstance(reading.source, Markup):
            self._run.context.counts["extracted_in_process_pool"] += 1
            return await self._pool.call(item_fields_of_html, response, topic, given)
        self._queued += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(self._timed, reading, topic, given))
        finally:
            self._queued -= 1

    def _timed(self, reading: Reading, topic: Topic, given: Mapping[str, Any]) -> dict[str, Any]:
        began = time.thread_time()
        extracted = item_fields(reading, topic, given)
        self._cost += SMOOTHING * (time.thread_time() - began - self._cost)
        return extracted
