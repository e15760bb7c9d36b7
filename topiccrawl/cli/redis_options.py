"""The options that name a shared job, and the connection to that job."""

import argparse
import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options

if TYPE_CHECKING:
    from topiccrawl.frontier.redis.job import Job

T = TypeVar("T")


def add_job_options(parser: argparse.ArgumentParser) -> None:
    """Lets the user name a job on Redis."""
    parser.add_argument("--redis", metavar="URL", help="the Redis server; by default the REDIS_URL variable")
    parser.add_argument("--job", help="the shared crawl's name")


def on_job(arguments: argparse.Namespace, work: Callable[["Job"], Awaitable[T]], *, wait: float = 0.0) -> T:
    """Calls `work` with the named job. Waits up to `wait` seconds for the job to exist."""
    from scrapy.settings import BaseSettings

    from topiccrawl.backends import shared_job
    from topiccrawl.operations.cluster import find

    url = arguments.redis or os.environ.get("REDIS_URL")
    if missing := [name for name, value in (("redis", url), ("job", arguments.job)) if not value]:
        raise ArgumentError({f"--{name}": "it is needed to name a shared job" for name in missing})
    logging.basicConfig(format="%(asctime)s %(levelname)s: %(message)s", level=logging.INFO)

    async def attached() -> T:
        job = shared_job(Options.parse({"job": arguments.job}).name, BaseSettings({"REDIS_URL": url}))
        try:
            await find(job, wait)
            return await work(job)
        finally:
            await job.close()

    return asyncio.run(attached())
