"""What the pages and the API show of a crawl, as plain data."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import HTTPException

from topiccrawl.errors import CrawlError
from topiccrawl.operations.why import explain
from topiccrawl.records import Reason, State
from topiccrawl.store.archive import Archive
from topiccrawl.store.database import last_written, snapshot
from topiccrawl.store.job_state import read_job
from topiccrawl.store.listings import count_kept, count_new, newest_documents, read_document
from topiccrawl.store.run_warnings import WarningKind
from topiccrawl.store.status import Status, count_fetched, harvest_curve, read_status
from topiccrawl.web.crawls import Crawls, Phase

QUERY_SECONDS = 15
PLOT_POINTS = 60
NEWEST = 8
# Why a crawl may have kept nothing. Each has its advice in words.toml.
_OBSTACLES = (Reason.ROBOTS, Reason.NEEDS_JAVASCRIPT, Reason.OFF_TOPIC, Reason.LIST, Reason.NOINDEX)
_LOGINS = (WarningKind.LOGIN, WarningKind.LOGIN_LAPSED)


@contextmanager
def reader(path: Path) -> Iterator[sqlite3.Connection]:
    """A snapshot with a time limit."""
    deadline = time.monotonic() + QUERY_SECONDS
    with snapshot(path) as connection:
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        try:
            yield connection
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                raise HTTPException(503, f"that took more than {QUERY_SECONDS} s; narrow it") from None
            raise


def listing(crawls: Crawls) -> list[dict[str, Any]]:
    """The folder's crawls, the last written first. Other files are left out."""
    found = []
    for path in crawls.paths():
        with suppress(CrawlError, OSError), reader(path) as connection:
            topic = read_job(connection).topic
            keywords = list(topic.keywords) if topic else []
            about = {"name": path.stem, "phase": crawls.phase(path), "keywords": keywords}
            found.append(
                (last_written(path), about | {"fetched": count_fetched(connection), "kept": count_kept(connection)})
            )
    return [about for _, about in sorted(found, key=lambda pair: -pair[0])]


def overview(crawls: Crawls, path: Path) -> dict[str, Any]:
    """All that the live view shows."""
    phase = crawls.phase(path)  # first, so that a crawl that is called finished has its last counts
    with reader(path) as connection:
        status, job = read_status(connection), read_job(connection)
        return asdict(status) | {
            "name": path.stem,
            "phase": phase,
            "seeds": list(job.options.seed[:NEWEST]) if job.options else [],
            "query": job.options.query if job.options else "",
            "shared": job.shared_job is not None,
            "progress": asdict(job.progress) if job.progress and phase is Phase.RUNNING else None,
            "has_cookies": bool(job.options and job.options.cookies_file),
            "needs_login": [
                host for warning in job.warnings or () if warning.kind in _LOGINS for host in warning.hosts
            ],
            "new": count_new(connection),
            "harvest_curve": harvest_curve(connection, PLOT_POINTS),
            "newest": [asdict(listed) for listed in newest_documents(connection, NEWEST)],
            "obstacle": _obstacle(status) if phase is not Phase.RUNNING and not status.kept else None,
        }


def document(path: Path, document_id: int) -> dict[str, Any]:
    """A document, with why it was kept and its other addresses."""
    with reader(path) as connection:
        found = read_document(connection, document_id)
        if found is None:
            raise HTTPException(404, "there is no such document")
        archived = Archive(connection, path).has(found.url)
        return asdict(found) | {"why": asdict(explain(connection, found.url)), "archived": archived}


def _obstacle(status: Status) -> str | None:
    """The commonest cause of a page not being kept."""
    counts = {reason: count for reasons in status.reasons.values() for reason, count in reasons.items()}
    causes = {reason.value: counts.get(reason, 0) for reason in _OBSTACLES} | {"failed": status.states[State.FAILED]}
    return max(causes, key=causes.__getitem__) if any(causes.values()) else None
