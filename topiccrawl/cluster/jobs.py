"""Reads the status of a shared job, and deletes a job."""

import asyncio
import time
from dataclasses import dataclass

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.redis.job import Job
from topiccrawl.frontier.redis.server import RETRY_SECONDS
from topiccrawl.frontier.redis.survey import Survey, total
from topiccrawl.job import Progress
from topiccrawl.run_warnings import RunWarning


@dataclass(frozen=True, slots=True, kw_only=True)
class JobStatus:
    """The counts of a shared job."""

    workers: dict[str, int]  # each live worker, with its number of leases
    collector: str | None
    database: str | None
    waiting: int
    leased: int
    backlog: int  # results that no collector has written yet
    spent: int
    budget: int
    fetched: int
    on_topic: int
    learned: list[str]  # the best words first
    over: bool  # no worker is left, and none would find work
    progress: Progress | None  # while it has workers
    warnings: list[RunWarning]


async def find(job: Job, wait: float = 0.0) -> None:
    """Attaches to a job. Raises CrawlError if it does not exist after `wait` seconds."""
    deadline = time.monotonic() + wait
    while not await job.attach(create=False):
        if time.monotonic() >= deadline:
            raise CrawlError(f"there is no {job}; check the name, or start a worker with -a job={job.name} and a seed")
        await asyncio.sleep(RETRY_SECONDS)


async def job_status(job: Job) -> JobStatus:
    """The status of an attached job."""
    state = await job.load()
    budget = state.options.max_pages if state.options else 0
    reports = await Survey(job).reports(budget, roll_call=True)
    workers = {name: sum(dict(each["workers"]).get(name, 0) for each in reports) for name in reports[0]["workers"]}
    begun = state.limits is not None
    return JobStatus(
        workers=workers,
        collector=reports[0]["collector"],
        database=state.database.path if state.database else None,
        waiting=total(reports, "waiting"),
        leased=total(reports, "leased"),
        backlog=total(reports, "uncollected"),
        spent=total(reports, "spent"),
        budget=budget,
        fetched=total(reports, "fetched"),
        on_topic=total(reports, "on_topic"),
        learned=state.profile.best_words if state.profile else [],
        over=begun and not (workers or total(reports, "leased")) and all(each["ready_in"] is None for each in reports),
        progress=state.progress if workers else None,
        warnings=list(state.warnings),
    )


async def delete_job(job: Job, *, force: bool) -> int:
    """Deletes a job's keys, and returns how many. Unless forced, it must be over and collected."""
    if force and not await job.has_workers():  # a job that has lost a partition has no status
        return await job.delete()
    status = await job_status(job)
    if status.workers:
        raise CrawlError(f"{job} still has {len(status.workers)} workers; stop them first")
    if status.backlog:
        raise CrawlError(f"{job} has {status.backlog} results that are in no database; collect them, or add --force")
    if not status.over:
        raise CrawlError(f"{job} is not over: {status.waiting} URLs wait; finish it, or add --force")
    return await job.delete()
