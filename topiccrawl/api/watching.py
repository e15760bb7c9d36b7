"""A crawl's schedule, and where its messages go."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from topiccrawl.errors import ArgumentError, Code, Message
from topiccrawl.job import JobState
from topiccrawl.records import TIME_FORMAT
from topiccrawl.schedules import next_time
from topiccrawl.watching.changes import DocumentChange
from topiccrawl.watching.redlines import redline
from topiccrawl.watching.sending import service_of
from topiccrawl.watching.watch_file import Watch, read_watch

__all__ = ["DocumentChange", "Schedule", "checked_targets", "due_time", "redline", "schedule_of"]

MOST_TARGETS = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    """When a crawl is refreshed, and who is told. It holds no secret."""

    every: str
    next_run: str | None  # in the past if it is due
    notify: list[str]  # the scheme of each URL that is set for this crawl
    sent_at: str | None  # when a message was last sent or tried
    unsent: str  # why that failed


def due_time(job: JobState, watch: Watch) -> datetime | None:
    """When the next refresh is due. However many were missed, it is one."""
    last = max(job.refreshed or job.began or "", watch.started or "")
    if not (last and job.options and job.options.every) or job.shared_job:
        return None
    return next_time(job.options.every, datetime.fromisoformat(last))


def schedule_of(path: Path, job: JobState) -> Schedule:
    """The schedule of the crawl at this path."""
    due = due_time(job, watch := read_watch(path))
    return Schedule(
        every=job.options.every if job.options else "",
        next_run=due.astimezone(UTC).strftime(TIME_FORMAT) if due else None,
        notify=[url.partition(":")[0] for url in watch.notify],
        sent_at=watch.sent_at,
        unsent=watch.unsent,
    )


def checked_targets(given: str | Iterable[str], *, network_only: bool) -> list[str]:
    """Raises ArgumentError, which quotes no URL."""
    urls = list(dict.fromkeys((given if isinstance(given, str) else " ".join(given)).split()))
    if len(urls) > MOST_TARGETS:
        raise ArgumentError({"notify": Message(f"give up to {MOST_TARGETS} URLs", Code.TOO_HIGH, le=MOST_TARGETS)})
    for number, url in enumerate(urls, 1):
        if not service_of(url, network_only=network_only):
            kind = " of a mail, chat or webhook service that names no file" * network_only
            raise ArgumentError({"notify": Message(f"URL {number} is no Apprise URL{kind}", Code.NOTIFY)})
    return urls
