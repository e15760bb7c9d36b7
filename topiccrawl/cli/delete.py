"""`topiccrawl delete`: removes a finished job from Redis."""

import argparse

from topiccrawl.cli.display import say
from topiccrawl.cli.redis_options import add_job_options, on_job

HELP = "delete a finished job's keys from Redis; its file stays"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_options(parser)
    parser.add_argument("--force", action="store_true", help="also if URLs wait, or results are in no file yet")


def run(arguments: argparse.Namespace) -> int:
    from topiccrawl.operations.cluster import delete_job

    say(f"Deleted {on_job(arguments, lambda job: delete_job(job, force=arguments.force)):,} keys")
    return 0
