"""Refreshes a folder's crawls when they are due."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from topiccrawl.errors import Code, CrawlError
from topiccrawl.serving.folder import Folder
from topiccrawl.serving.served_crawl import ServedCrawl
from topiccrawl.watching.status import Phase
from topiccrawl.words import refresh_in_words

logger = logging.getLogger("topiccrawl.watch")

AT_ONCE = 4  # crawls; after a restart, all may be due
IDLE_SECONDS, BUSY_SECONDS = 5.0, 0.5  # between two looks. The wall clock decides, so a sleeping machine catches up


class Watcher:
    """Each refresh is a process of its own, which goes on if the watcher ends."""

    def __init__(self, folder: Folder, settings: Mapping[str, Any] | None = None) -> None:
        self.stop = threading.Event()
        self.failures = 0
        self._folder = folder
        self._settings = settings or {}
        self._running: list[ServedCrawl] = []

    def run(self, *, once: bool = False) -> None:
        """Goes on until `stop` is set. With `once`, until the crawls that are due now have been refreshed."""
        began, done = datetime.now(UTC), set()
        while True:
            for crawl in list(self._running):
                self._look_at(crawl)
            for crawl in self._folder.crawls():
                if len(self._running) < AT_ONCE and crawl not in self._running and crawl.name not in done:
                    self._start_if_due(crawl, began if once else datetime.now(UTC))
                    done.update([crawl.name] * once)
            if (once and not self._running) or self.stop.wait(BUSY_SECONDS if self._running else IDLE_SECONDS):
                return

    def _start_if_due(self, crawl: ServedCrawl, now: datetime) -> None:
        try:
            if crawl.refresh_if_due(now, self._settings):
                logger.info("%s: refreshing", crawl.name)
                self._running.append(crawl)
        except CrawlError as error:
            self._fail(crawl, error, tell=error.message.code == Code.COOKIES)

    def _look_at(self, crawl: ServedCrawl) -> None:
        try:
            if crawl.phase in (Phase.RUNNING, Phase.PAUSING):
                return
            status = crawl.wait().status()
        except CrawlError as error:
            self._fail(crawl, error, tell=error.message.code in (Code.KILLED, Code.CRASHED))
        else:
            if status.changes:
                logger.info(
                    "%s: %s", crawl.name, refresh_in_words(status.changes, finished=status.phase is Phase.FINISHED)
                )
            if unsent := crawl.schedule().unsent:
                logger.warning("%s: a message could not be sent: %s", crawl.name, unsent)
        self._running.remove(crawl)

    def _fail(self, crawl: ServedCrawl, error: CrawlError, *, tell: bool) -> None:
        self.failures += 1
        logger.error("%s: %s", crawl.name, error)
        if tell:
            with suppress(CrawlError):
                crawl.tell_failure(error)
