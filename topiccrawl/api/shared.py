"""The operations on a job that many workers share."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from topiccrawl.cluster.collector import Collector
from topiccrawl.cluster.jobs import JobStatus, delete_job, find, job_status
from topiccrawl.frontier.redis.job import Job
from topiccrawl.options import Options

WAIT_FOR_JOB = 15.0  # seconds, for a collector that is started together with the first worker

T = TypeVar("T")


class SharedJob:
    """A job on the Redis server at `url`."""

    def __init__(self, url: str, name: str) -> None:
        self._url, self._name = url, Options.parse({"job": name}).name

    def status(self) -> JobStatus:
        """Its workers, leases and backlog."""
        return self._call(job_status)

    def collect(self, path: Path) -> None:
        """Writes its results into a file as they come, until it is over."""
        self._call(lambda job: Collector(job, path).run(lambda now: now.over and not now.backlog), WAIT_FOR_JOB)

    def delete(self, *, force: bool) -> int:
        """Deletes its keys, and returns how many. Unless forced, it must be over and collected."""
        return self._call(lambda job: delete_job(job, force=force))

    def _call(self, work: Callable[[Job], Awaitable[T]], wait: float = 0.0) -> T:
        from scrapy.settings import BaseSettings

        from topiccrawl.backends import shared_job

        async def attached() -> T:
            job = shared_job(self._name, BaseSettings({"REDIS_URL": self._url}))
            try:
                await find(job, wait)
                return await work(job)
            finally:
                await job.close()

        return asyncio.run(attached())
