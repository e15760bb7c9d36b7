"""Writes a shared job's results into its SQLite file. It can be killed at any moment."""

import asyncio
import json
import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any

from topiccrawl.cluster.jobs import JobStatus, job_status
from topiccrawl.crawling.coverage import coverage_of
from topiccrawl.errors import CrawlError
from topiccrawl.frontier.redis.job import LIFETIME, Job, process_name
from topiccrawl.frontier.redis.wire import unpack_entry, unpack_outcome
from topiccrawl.job import CollectedFile, Coverage, JobState
from topiccrawl.judging.marking import apply_marks_unless_in_use, apply_waiting_marks, rejudge
from topiccrawl.records import Outcome, Reason, State
from topiccrawl.store.database import open_for_writing, open_readonly, storage_errors
from topiccrawl.store.job_state import read_job, update_job
from topiccrawl.store.writer import Writer

logger = logging.getLogger(__name__)

BATCH = 100  # results in one transaction
POLL_SECONDS = 0.2
NO_RESULT: Any = "0-1"  # an id before any other


class Collector:
    """Holds the job's collector lock while it writes. The file records its last result, so none is written twice."""

    def __init__(self, job: Job, path: Path, worker: str = "") -> None:
        self.merged: Counter[Reason] = Counter()  # what the pages that this `worker` kept have turned out to be
        self.coverage: Coverage | None = None  # as estimated at the end
        self._worker = worker.encode()
        self._job = job
        self._path = path
        self._me: dict[str, Any] = {"collector": process_name(), "lifetime": LIFETIME}
        self._revision = self._topic_version = -1

    async def run(self, done: Callable[[JobStatus], bool]) -> None:
        """Collects, or waits for another collector to end, until `done` says so."""
        await self._refuse_another_file()
        announced = False
        while not await self._take(1) or not await self._collect(done):
            status = await job_status(self._job)
            if done(status):
                await self._take(0)  # it may have got the first partitions as the other collector let go
                break
            if not announced:
                logger.info("Waiting for the collector %s to end", status.collector)
                announced = True
            await asyncio.sleep(POLL_SECONDS)
            await self._refuse_another_file()
        apply_marks_unless_in_use(self._path)

    async def _collect(self, done: Callable[[JobStatus], bool]) -> bool:
        """Returns False if the lock was lost, which happens after a long time without Redis."""
        try:
            with open_for_writing(self._path) as connection, storage_errors(self._path):
                await self._pair(connection)
                await self._pass_on_edits(connection)
                writer, last = Writer(connection), False
                written = (read_job(connection).collected_to or "").split()
                while batches := await self._take(BATCH, written):
                    results = [result for _, own in batches for result in own]
                    await self._copy_state(connection, batches[0][0])
                    for _, (kind, payload, *sender) in results:
                        self._apply(connection, writer, kind.decode(), payload.decode(), is_own=self._worker in sender)
                    if results:
                        ends = zip_longest((own for _, own in batches), written, fillvalue=NO_RESULT)
                        written = [own[-1][0].decode() if own else before for own, before in ends]
                        update_job(connection, JobState(collected_to=" ".join(written)))
                    if (last or not results) and read_job(connection).misjudged:
                        rejudge(connection)
                        update_job(connection, JobState(misjudged=False))
                    connection.commit()
                    if apply_waiting_marks(connection):
                        await self._pass_on_edits(connection)
                    if last:
                        await self._estimate_coverage(connection)
                        break
                    # After `done`, read one more batch: the last worker may have written results as it stopped.
                    last = done(await job_status(self._job))
                    await asyncio.sleep(0 if results or last else POLL_SECONDS)
        except BaseException:
            with suppress(CrawlError):
                await self._take(0)
            raise
        if batches:  # only now that the file is closed may the next collector begin
            await self._take(0, written)
        return bool(batches)

    async def _take(self, count: int, written: Sequence[str] = ()) -> list[Any]:
        """Each partition's next results, after those that are `written`. Nothing if another collector has a lock.

        The locks are taken in one order, so two collectors never wait for each other. A count of 0 gives them up.
        """
        batches = []
        for partition, last in zip_longest(self._job.partitions, written):
            batch = await self._job.run("collect", partition=partition, count=count, written=last or False, **self._me)
            if count and not batch:
                return []
            batches.append(batch)
        return batches

    async def _estimate_coverage(self, connection: sqlite3.Connection) -> None:
        """The workers' estimates lack the last results. A refresh leaves the estimate as it was."""
        if (job := read_job(connection)).options and not job.refreshed:
            self.coverage = coverage_of(self._path, job.options)
            update_job(connection, JobState(coverage=self.coverage))
            connection.commit()
            with suppress(CrawlError):  # a full Redis can still be collected
                await self._job.update(JobState(coverage=self.coverage))

    async def _pass_on_edits(self, connection: sqlite3.Connection) -> None:
        await self._job.update(read_job(connection).edits_for(await self._job.load()))

    async def _copy_state(self, connection: sqlite3.Connection, revision: int) -> None:
        """Copies the job's state into the file, if it has changed. The marks' lessons go only the other way."""
        if revision != self._revision:
            job = await self._job.load()
            self._revision, self._topic_version = revision, job.topic_version
            update_job(connection, job.model_copy(update={"lessons": read_job(connection).lessons}))

    def _apply(self, connection: sqlite3.Connection, writer: Writer, kind: str, payload: str, *, is_own: bool) -> None:
        if kind == "entries":
            writer.add(map(unpack_entry, json.loads(payload)))
        elif kind == "near_miss_scores":
            writer.near_misses.set_scores(json.loads(payload))
        elif kind == "near_misses_deleted":
            writer.near_misses.delete(json.loads(payload))
        elif kind == "fatal":
            url, detail = unpack_entry(["", 0, payload, "", ""]).url, "each worker that took it died"
            writer.finish(Outcome(url=url, state=State.FAILED, reason=Reason.ERROR, detail=detail))
        else:
            outcome = unpack_outcome(payload)
            stored = writer.finish(outcome, charged=outcome.fetched_at is not None)
            if is_own and stored.reason is not outcome.reason:
                self.merged[stored.reason] += 1
            if outcome.verdict and outcome.topic_version < self._topic_version:
                writer.forget_score(outcome.url)
                update_job(connection, JobState(misjudged=True))

    async def _pair(self, connection: sqlite3.Connection) -> None:
        """Stores the job's id in the file, and the file's stamp in the job."""
        stored = read_job(connection)
        if stored.shared_job is None and stored.options is None:
            with connection:
                update_job(connection, JobState(shared_job=self._job.id))
        elif stored.shared_job != self._job.id:
            raise CrawlError(f"{self._path} holds another crawl; collect {self._job} into a new file")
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
