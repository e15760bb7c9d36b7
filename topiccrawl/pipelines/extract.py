"""Fills a kept page's item with its title, body, summary and date."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from topiccrawl.items import PageItem
from topiccrawl.reading.article import read_article
from topiccrawl.reading.summary import summarize
from topiccrawl.records import Article, Page, Reason
from topiccrawl.relevance.topic import Topic
from topiccrawl.spiders.topic import TopicSpider, spider_of


def extract(page: Page, html: str, read: Article | None, topic: Topic) -> dict[str, Any]:
    """The item's fields that need the careful reading."""
    article = read or read_article(page, html)
    return asdict(article) | {"summary": summarize(article.title, article.text, topic.weigh)}


class ExtractPipeline:
    """Does the dear work, for kept pages only and off the reactor's thread."""

    def __init__(self, spider: TopicSpider) -> None:
        self._spider = spider
        self._pool = ThreadPoolExecutor(1, "extract")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler))

    async def process_item(self, item: Any) -> Any:
        run = self._spider.run
        visit = run.leases.open.get(item.url) if isinstance(item, PageItem) else None
        if visit and visit.page and run.topic:
            loop = asyncio.get_running_loop()
            ItemAdapter(item).update(
                await loop.run_in_executor(self._pool, extract, visit.page, visit.html, visit.article, run.topic)
            )
            if not item.text:
                await run.abandon(visit, Reason.NO_TEXT, "the page has no text", self._spider.slot_of(visit))
                raise DropItem(Reason.NO_TEXT)
        return item

    def close_spider(self) -> None:
        self._pool.shutdown()
