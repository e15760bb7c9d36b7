"""Hands a kept page's item to the store, which ends its lease."""

import logging
from dataclasses import fields
from typing import Any, Self

from itemadapter import ItemAdapter
from pydantic import TypeAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from topiccrawl.crawling.lifecycle import Run
from topiccrawl.items import PageItem
from topiccrawl.own_fields import storable
from topiccrawl.reading import page_fields
from topiccrawl.records import Document, Reason
from topiccrawl.spiders.topic import spider_of
from topiccrawl.store.bodies import Body

logger = logging.getLogger(__name__)

_STORED = [field.name for field in fields(PageItem)]
# A value that another pipeline has spoiled fails its own page here, and not the store or a collector later.
_checked = TypeAdapter(Document).validate_python


class StorePipeline:
    """Stores the item as the pipelines before it left it. A near-duplicate of a stored document goes no further."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler).run)

    async def process_item(self, item: Any) -> Any:
        visit = self._run.visit_to_store(item.url) if isinstance(item, PageItem) else None
        if visit and (page := visit.page):
            adapter = ItemAdapter(item)
            values = {name: adapter[name] for name in _STORED}
            values |= page_fields(page) | {"anchors": visit.anchors}
            values["fields"], problems = storable(item.fields)
            for problem in dict.fromkeys(problems):
                logger.error("%s is stored without a part of item.fields: %s", item.url, problem)
            if problems and isinstance(item.fields, dict):
                item.fields = values["fields"]  # a feed would fail on the same values
            # A pipeline may have copied the old Markdown into a new item with another text.
            if values["text"] != visit.extracted_text or not Body(values["text"], values["markdown"]).stored_markdown:
                values["markdown"] = ""
            outcome = await self._run.keep(visit, _checked(values))
            if outcome is None or outcome.reason is Reason.DUPLICATE:
                raise DropItem(f"a near-duplicate of {outcome.detail}" if outcome else "the crawl has stopped")
            if outcome.reason is Reason.UNCHANGED and not self._run.context.options.fields:
                raise DropItem("it says what it said before")
            if stored := outcome.document:  # without its site's boilerplate
                markdown = Body(stored.text, stored.markdown).markdown
                adapter.update(text=stored.text, markdown=markdown, summary=stored.summary)
        return item
