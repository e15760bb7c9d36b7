"""The options that name a shared job, and the connection to that job."""

import argparse
import logging
import os
from typing import TYPE_CHECKING

from topiccrawl.errors import ArgumentError

if TYPE_CHECKING:
    from topiccrawl.api.shared import SharedJob


def add_job_options(parser: argparse.ArgumentParser) -> None:
    """Lets the user name a job on Redis."""
    parser.add_argument("--redis", metavar="URL", help="the Redis server; by default the REDIS_URL variable")
    parser.add_argument("--job", help="the shared crawl's name")


def chosen_job(arguments: argparse.Namespace) -> "SharedJob":
    """The job that the options name."""
    from topiccrawl.api.shared import SharedJob

    url = arguments.redis or os.environ.get("REDIS_URL")
    if missing := [name for name, value in (("redis", url), ("job", arguments.job)) if not value]:
        raise ArgumentError({f"--{name}": "it is needed to name a shared job" for name in missing})
    logging.basicConfig(format="%(asctime)s %(levelname)s: %(message)s", level=logging.INFO)
    return SharedJob(str(url), arguments.job)
