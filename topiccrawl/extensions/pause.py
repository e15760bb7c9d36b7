"""Stops a crawl in good order when another process asks for that, as the web app does."""

import asyncio
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from topiccrawl.spiders.topic import spider_of
from topiccrawl.store.database import pause_request

POLL_SECONDS = 0.25


class Pause:
    """Watches for a file. Unlike a signal, that needs no process id, which a restarted server would not have."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._closing: asyncio.Future[None] | None = None
        self._watcher = create_looping_call(self._watch)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pause = cls(crawler)
        crawler.signals.connect(pause._start, signals.engine_started)
        crawler.signals.connect(pause._stop, signals.spider_closed)
        return pause

    def _start(self) -> None:
        if file := spider_of(self._crawler).run.context.backend.file:
            self._request = pause_request(file)
            self._watcher.start(POLL_SECONDS)

    def _watch(self) -> None:
        if self._request.exists() and not self._closing:
            self._closing = asyncio.ensure_future(self._crawler.engine.close_spider_async(reason="shutdown"))

    def _stop(self) -> None:
        if self._watcher.running:
            self._watcher.stop()
            self._request.unlink(missing_ok=True)
