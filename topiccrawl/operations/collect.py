"""Writes a shared job's results into its SQLite file. It can be killed at any moment."""

import asyncio
import json
import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.redis.job import LIFETIME, Job, process_name
from topiccrawl.frontier.redis.wire import unpack_entry, unpack_outcome
from topiccrawl.operations.cluster import JobStatus, job_status
from topiccrawl.operations.marking import apply_waiting_marks
from topiccrawl.records import Outcome, Reason, State
from topiccrawl.store.database import open_for_writing, open_readonly, storage_errors
from topiccrawl.store.job_state import CollectedFile, JobState, read_job, update_job
from topiccrawl.store.writer import Writer

logger = logging.getLogger(__name__)

BATCH = 100  # results in one transaction
POLL_SECONDS = 0.2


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
        """Returns False if the lock was lost, which happens after a long time without Redis."""
        try:
            with open_for_writing(self._path) as connection, storage_errors(self._path):
                await self._pair(connection)
                await self._pass_on_marks(connection)
                writer, last = Writer(connection), False
                written = read_job(connection).collected_to or False
                while batch := await self._job.run("collect", count=BATCH, written=written, **self._me):
                    revision, results = batch
                    await self._copy_state(connection, revision)
                    for _, (kind, payload) in results:
                        _apply(writer, kind.decode(), payload.decode())
                    if results:
                        written = results[-1][0].decode()
                        update_job(connection, JobState(collected_to=str(written)))
                    connection.commit()
                    if apply_waiting_marks(connection):
                        await self._pass_on_marks(connection)
                    if last:
                        await self._job.run("collect", count=0, written=written, **self._me)
                        return True
                    # After `done`, read one more batch: the last worker may have written results as it stopped.
                    last = done(await job_status(self._job))
                    await asyncio.sleep(0 if results or last else POLL_SECONDS)
        except BaseException:
            with suppress(CrawlError):
                await self._job.run("collect", count=0, **self._me)
            raise
        return False

    async def _pass_on_marks(self, connection: sqlite3.Connection) -> None:
        """Marks are given on the file, and the workers follow them."""
        await self._job.update(JobState(lessons=read_job(connection).lessons))

    async def _copy_state(self, connection: sqlite3.Connection, revision: int) -> None:
        """Copies the job's state into the file, if it has changed."""
        if revision == self._revision:
            return
        self._revision = revision
        job = await self._job.load()
        copied = JobState(
            seed_hosts=job.seed_hosts,
            homes=job.homes,
            stopped=job.stopped,
            round=job.round,
            began=job.began,
            refreshed=job.refreshed,
            hits=job.hits,
            poor_topic=job.poor_topic,
        )
        if read_job(connection).first_topic is None:  # a rescored file keeps its own topic
            copied = replace(copied, options=job.options, topic=job.topic, profile=job.profile)
        update_job(connection, copied)

    async def _pair(self, connection: sqlite3.Connection) -> None:
        """Stores the job's id in the file, and the file's stamp in the job."""
        stored = read_job(connection)
        if stored.shared_job is None and stored.options is None:
            with connection:
                update_job(connection, JobState(shared_job=self._job.id))
        elif stored.shared_job != self._job.id:
            raise CrawlError(f"{self._path} holds another crawl; collect {self._job} into a new file")
        assert stored.stamp
        this_file = CollectedFile(id=stored.stamp, path=str(self._path.absolute()))
        await self._job.update(JobState(database=this_file), overwrite=False)
        await self._refuse_another_file()

    async def _refuse_another_file(self) -> None:
        database = (await self._job.load()).database
        if database is None:
            return
        if self._path.exists():
            with closing(open_readonly(self._path)) as connection:
                if read_job(connection).stamp == database.id:
                    return
        raise CrawlError(
            f"{self._job} is collected into another file, which was at {database.path}; "
            "use that file, wherever it is now, since it holds the earlier results"
        )


def _apply(writer: Writer, kind: str, payload: str) -> None:
    if kind == "entries":
        writer.add(map(unpack_entry, json.loads(payload)))
    elif kind == "near_miss_scores":
        writer.near_misses.set_scores(json.loads(payload))
    elif kind == "near_misses_deleted":
        writer.near_misses.delete(json.loads(payload))
    elif kind == "fatal":
        url = unpack_entry(["", 0, payload, "", ""]).url
        writer.finish(Outcome(url=url, state=State.FAILED, reason=Reason.ERROR, detail="each worker that took it died"))
    else:
        outcome = unpack_outcome(payload)
        writer.finish(outcome, charged=outcome.fetched_at is not None)
