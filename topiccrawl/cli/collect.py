"""`topiccrawl collect`: writes a shared crawl into SQLite."""

import argparse

from topiccrawl.api.crawl import Crawl
from topiccrawl.cli.db_options import add_db_option
from topiccrawl.cli.display import say
from topiccrawl.cli.redis_options import add_job_options, on_job

HELP = "write a shared crawl into a file as its results come, until it is over"
WAIT_FOR_JOB = 15.0  # seconds, for a collector that is started together with the first worker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_options(parser)
    add_db_option(parser, required=True)


def run(arguments: argparse.Namespace) -> int:
    from topiccrawl.operations.collect import Collector

    path = arguments.db.expanduser()
    on_job(arguments, lambda job: Collector(job, path).run(lambda now: now.over and not now.backlog), wait=WAIT_FOR_JOB)
    kept = Crawl(path).status().kept
    say(f"The job is over, and its {kept:,} documents are in {path}")
    return 0
