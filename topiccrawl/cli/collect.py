"""`topiccrawl collect`: writes a shared crawl into SQLite."""

import argparse

from topiccrawl.cli.db_options import add_db_option, chosen_crawl, reading
from topiccrawl.cli.display import say
from topiccrawl.cli.redis_options import add_job_options, on_job
from topiccrawl.store.listings import count_kept

HELP = "write a shared crawl into a file as its results come, until it is over"
WAIT_FOR_JOB = 15.0  # seconds, for a collector that is started together with the first worker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_options(parser)
    add_db_option(parser, required=True)


def run(arguments: argparse.Namespace) -> int:
    from topiccrawl.operations.collect import Collector

    path = chosen_crawl(arguments)
    on_job(arguments, lambda job: Collector(job, path).run(lambda now: now.over and not now.backlog), wait=WAIT_FOR_JOB)
    with reading(arguments) as connection:
        kept = count_kept(connection)
    say(f"The job is over, and its {kept:,} documents are in {path}")
    return 0
