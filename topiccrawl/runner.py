"""Runs the spider in this process. As a program, it is the process that `api.process` starts."""

import asyncio
import gc
import json
import logging
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# This module inspects the stack when it is imported, which is slow inside our nested imports.
import scrapy.core.downloader.contextfactory  # noqa: F401
from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings

from topiccrawl.errors import ArgumentError, CrawlError, as_message
from topiccrawl.spiders.topic import TopicSpider
from topiccrawl.store.database import pause_request

YOUNG_OBJECTS = 20_000

logger = logging.getLogger("topiccrawl")


def own_settings(given: Mapping[str, Any]) -> Settings:
    """The settings of a crawl outside any Scrapy project."""
    settings = Settings()
    settings.setmodule("topiccrawl.settings")
    settings.set("LOG_FORMAT", "%(asctime)s %(levelname)s: %(message)s")
    settings.setdict(dict(given), priority="cmdline")
    quieten(settings)
    return settings


def quieten(settings: BaseSettings) -> None:
    """Unless LOG_LEVEL is set, hides Scrapy's own lines below WARNING."""
    if not settings.getpriority("LOG_LEVEL"):
        settings.set("LOG_LEVEL", "INFO", priority="command")
        # Scrapy resets its loggers' levels just before it logs its versions; a filter outlasts that.
        logging.getLogger("scrapy.utils.log").addFilter(lambda record: record.levelno >= logging.WARNING)


def crawl_here(arguments: Mapping[str, Any], settings: Settings) -> CrawlError | None:
    """Runs the topic spider to its end, and returns its error. A process can do so once."""
    process = AsyncCrawlerProcess(settings)
    return run_spider(process, process.create_crawler(TopicSpider), arguments)


def run_spider(process: CrawlerProcessBase, crawler: Crawler, arguments: Mapping[str, Any]) -> CrawlError | None:
    """Runs a spider to its end. Its error is logged without a traceback, and returned."""
    if process.settings.getpriority("LOG_LEVEL") == SETTINGS_PRIORITIES["command"]:
        logging.getLogger("scrapy").setLevel(logging.WARNING)
    crawling = process.crawl(crawler, **arguments)
    # A page makes thousands of short-lived tuples, which would start several collections.
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    process.start()
    failed_start = crawling.exception() if isinstance(crawling, asyncio.Task) and crawling.done() else None
    error: CrawlError | None
    if isinstance(failed_start, CrawlError):
        logger.error("%s", error := failed_start)
    elif failed_start:
        raise failed_start
    else:
        error = crawler.spider.run.error if isinstance(crawler.spider, TopicSpider) else None
    if error and (crawler.settings["LOG_FILE"] or not crawler.settings.getbool("LOG_ENABLED")):
        sys.stderr.write(f"error: {error}\n")
    return error or (CrawlError("Scrapy could not start the spider") if process.bootstrap_failed else None)


def _pause_when_input_ends(path: Path) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    pause_request(path).touch()


def _main() -> None:
    """Reads one line of JSON with the arguments and settings. If the crawl fails, it writes the error as JSON."""
    order = json.loads(sys.stdin.readline())
    report = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a pipeline prints belongs in the log
    if order["attached"]:
        threading.Thread(target=_pause_when_input_ends, args=(Path(order["arguments"]["db"]),), daemon=True).start()
    if error := crawl_here(order["arguments"], own_settings(order["settings"])):
        mistakes = error.problems if isinstance(error, ArgumentError) else {}
        problems = {name: as_message(problem).parts() for name, problem in mistakes.items()}
        with suppress(OSError):  # the parent may have ended
            os.write(report, json.dumps({"message": error.message.parts(), "problems": problems}).encode())
        sys.exit(error.exit_status)


if __name__ == "__main__":
    _main()
