"""`topiccrawl collect`: writes a shared crawl into SQLite."""

import argparse

from topiccrawl.api.crawl import Crawl
from topiccrawl.cli.db_options import add_db_option
from topiccrawl.cli.display import say
from topiccrawl.cli.redis_options import add_job_options, chosen_job

HELP = "write a shared crawl into a file as its results come, until it is over"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_options(parser)
    add_db_option(parser, required=True)


def run(arguments: argparse.Namespace) -> int:
    path = arguments.db.expanduser()
    chosen_job(arguments).collect(path)
    kept = Crawl(path).status().kept
    say(f"The job is over, and its {kept:,} documents are in {path}")
    return 0
