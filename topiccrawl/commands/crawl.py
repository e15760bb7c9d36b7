"""`scrapy crawl`, with a quiet log, mistakes as one message, and an exit status that tells the truth."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from topiccrawl.runner import quieten, run_spider


class Command(crawl.Command):
    """Scrapy's own lines below WARNING show only if LOG_LEVEL is set."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        quieten(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError
        assert self.crawler_process
        error = run_spider(self.crawler_process, self._create_crawler(args[0]), opts.spargs)
        self.exitcode = error.exit_status if error else 0
