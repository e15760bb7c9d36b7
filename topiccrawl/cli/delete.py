"""`topiccrawl delete`: removes a crawl's files, or a finished job from Redis."""

import argparse
from pathlib import Path

from topiccrawl.cli.db_options import chosen_crawl
from topiccrawl.cli.display import say
from topiccrawl.cli.redis_options import add_job_options, chosen_job
from topiccrawl.errors import ArgumentError

HELP = "delete a crawl's files, or a finished job's keys from Redis"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", type=Path, metavar="FILE", help="the crawl whose file, log and archive are deleted")
    add_job_options(parser)
    parser.add_argument("--force", action="store_true", help="also if URLs wait, or results are in no file yet")


def run(arguments: argparse.Namespace) -> int:
    if arguments.db and (arguments.job or arguments.redis):
        raise ArgumentError({"--db": "give it to delete a file, or --job to delete a job on Redis, but not both"})
    if arguments.db:
        chosen_crawl(arguments).delete()
        say(f"Deleted {arguments.db}")
    else:
        say(f"Deleted {chosen_job(arguments).delete(force=arguments.force):,} keys")
    return 0
