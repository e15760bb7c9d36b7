"""Writes a shared job's results into its SQLite file. It can be killed at any moment."""

import asyncio
import json
import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.redis.job import LIFETIME, Job, process_name
from topiccrawl.frontier.redis.wire import unpack_entry, unpack_outcome
from topiccrawl.operations.cluster import JobStatus, job_status
from topiccrawl.records import Outcome, Reason, State
from topiccrawl.store.database import open_for_writing, open_readonly, read_value, storage_errors, write_value
from topiccrawl.store.writer import Writer

logger = logging.getLogger(__name__)

BATCH = 100  # results in one transaction
POLL_SECONDS = 0.2
COPIED_VALUES = ("options", "topic", "seed_hosts", "homes", "stopped", "round", "began", "hits")


class Collector:
    """Holds the job's collector lock while it writes. The file records its last result, so none is written twice."""

    def __init__(self, job: Job, path: Path) -> None:
        self._job = job
        self._path = path
        self._me = {"collector": process_name(), "lifetime": LIFETIME}
        self._revision = -1

    async def run(self, done: Callable[[JobStatus], bool]) -> None:
        """Collects, or waits for another collector to end, until `done` says so."""
        await self._refuse_another_file()
        announced = False
        while not await self._job.run("collect", count=1, **self._me) or not await self._collect(done):
            status = await job_status(self._job)
            if done(status):
                return
            if not announced:
                logger.info("Waiting for the collector %s to end", status.collector)
                announced = True
            await asyncio.sleep(POLL_SECONDS)
            await self._refuse_another_file()

    async def _collect(self, done: Callable[[JobStatus], bool]) -> bool:
        """Returns False if the lock was lost, as it is after a long time without Redis."""
        try:
            with open_for_writing(self._path) as connection, storage_errors(self._path):
                await self._pair(connection)
                writer, last = Writer(connection), False
                while batch := await self._job.run("collect", count=BATCH, **self._written(connection), **self._me):
                    revision, results = batch
                    await self._copy_values(connection, revision)
                    for result_id, (kind, payload) in results:
                        _apply(writer, kind, payload)
                        write_value(connection, "collected_to", result_id)
                    connection.commit()
                    if last:
                        await self._job.run("collect", count=0, **self._written(connection), **self._me)
                        return True
                    # One more round follows `done`, for what the last worker wrote as it left.
                    last = done(await job_status(self._job))
                    await asyncio.sleep(0 if results or last else POLL_SECONDS)
        except BaseException:
            with suppress(CrawlError):
                await self._job.run("collect", count=0, **self._me)
            raise
        return False

    @staticmethod
    def _written(connection: sqlite3.Connection) -> dict[str, Any]:
        return {"written": read_value(connection, "collected_to") or False}

    async def _copy_values(self, connection: sqlite3.Connection, revision: int) -> None:
        if revision != self._revision:
            self._revision = revision
            # A rescored file has a topic of its own.
            for name in COPIED_VALUES[2:] if read_value(connection, "first_topic") else COPIED_VALUES:
                if (value := await self._job.value(name)) is not None:
                    write_value(connection, name, value)

    async def _pair(self, connection: sqlite3.Connection) -> None:
        """The file and the job remember each other."""
        if read_value(connection, "shared_job") is None and read_value(connection, "options") is None:
            with connection:
                write_value(connection, "shared_job", self._job.id)
        if read_value(connection, "shared_job") != self._job.id:
            raise CrawlError(f"{self._path} holds another crawl; collect {self._job} into a new file")
        mine = {"id": read_value(connection, "stamp"), "path": str(self._path.absolute())}
        await self._job.value("database", "setdefault", json.dumps(mine))
        await self._refuse_another_file()

    async def _refuse_another_file(self) -> None:
        database = json.loads(await self._job.value("database") or "null")
        if database is None:
            return
        if self._path.exists():
            with closing(open_readonly(self._path)) as connection:
                if read_value(connection, "stamp") == database["id"]:
                    return
        raise CrawlError(
            f"{self._job} is collected into another file, which was at {database['path']}; "
            "use that file, wherever it is now, since it holds the earlier results"
        )


def _apply(writer: Writer, kind: str, payload: str) -> None:
    if kind == "entries":
        writer.add(map(unpack_entry, json.loads(payload)))
    elif kind == "fatal":
        url = unpack_entry(["", 0, payload, "", ""]).url
        writer.finish(Outcome(url, State.FAILED, Reason.ERROR, "each worker that took it died"))
    else:
        outcome = unpack_outcome(payload)
        writer.finish(outcome, charged=outcome.fetched_at is not None)
