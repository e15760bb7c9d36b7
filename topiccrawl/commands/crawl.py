"""`scrapy crawl`, with a quiet log, mistakes as one message, and an exit status that tells the truth."""

import argparse
import asyncio
import gc
import logging
import sys

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.spiders.topic import TopicSpider

logger = logging.getLogger("topiccrawl")

YOUNG_OBJECTS = 20_000


def _is_warning(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.WARNING


class Command(crawl.Command):
    """Scrapy's own lines below WARNING show only if LOG_LEVEL is set."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        self._quiet = not self.settings.getpriority("LOG_LEVEL")
        if self._quiet:
            self.settings.set("LOG_LEVEL", "INFO", priority="command")
            # Scrapy resets its loggers' levels just before it logs its versions; a filter outlasts that.
            logging.getLogger("scrapy.utils.log").addFilter(_is_warning)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError
        assert self.crawler_process
        if self._quiet:
            logging.getLogger("scrapy").setLevel(logging.WARNING)
        crawler = self._create_crawler(args[0])
        crawling = self.crawler_process.crawl(crawler, **opts.spargs)
        # A page makes thousands of short-lived tuples, which would start several collections.
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        self.crawler_process.start()
        failed_start = crawling.exception() if isinstance(crawling, asyncio.Task) and crawling.done() else None
        if isinstance(failed_start, CrawlError):
            logger.error("%s", failed_start)
        elif failed_start:
            raise failed_start
        error = failed_start or (crawler.spider.run.error if isinstance(crawler.spider, TopicSpider) else None)
        if error and (crawler.settings["LOG_FILE"] or not crawler.settings.getbool("LOG_ENABLED")):
            sys.stderr.write(f"error: {error}\n")
        self.exitcode = (
            2 if isinstance(error, ArgumentError) else int(bool(error or self.crawler_process.bootstrap_failed))
        )
