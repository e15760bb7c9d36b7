"""What the pages and the API show of a crawl, as plain data."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from typing import Any

from fastapi import HTTPException

from topiccrawl.errors import CrawlError
from topiccrawl.operations.why import explain
from topiccrawl.records import Reason, State
from topiccrawl.store.archive import Archive
from topiccrawl.store.database import last_written, read_value, snapshot
from topiccrawl.store.export import COLUMNS
from topiccrawl.store.search import IS_NEW
from topiccrawl.store.status import Status, read_status
from topiccrawl.web.crawls import Crawls, Phase

QUERY_SECONDS = 15
PLOT_POINTS = 60
NEWEST = 8
# Why a crawl may have kept nothing. Each has its advice in words.toml.
_OBSTACLES = (Reason.ROBOTS, Reason.NEEDS_JAVASCRIPT, Reason.OFF_TOPIC, Reason.LIST, Reason.NOINDEX)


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
            (kept,) = connection.execute("SELECT count(*) FROM documents WHERE kept").fetchone()
            (fetched,) = connection.execute("SELECT count(fetched_at) FROM outcomes").fetchone()
            keywords = list(json.loads(read_value(connection, "topic") or "{}").get("keywords", ()))
            about = {"name": path.stem, "phase": crawls.phase(path), "keywords": keywords}
            found.append((last_written(path), about | {"fetched": fetched, "kept": kept}))
    return [about for _, about in sorted(found, key=lambda pair: -pair[0])]


def overview(crawls: Crawls, path: Path) -> dict[str, Any]:
    """All that the live view shows."""
    phase = crawls.phase(path)  # first, so that a crawl that is called finished has its last counts
    with reader(path) as connection:
        status = read_status(connection)
        newest = connection.execute(
            f"""SELECT id, url, title, host, published, score, {IS_NEW} AS new FROM documents WHERE kept
            ORDER BY id DESC LIMIT ?""",
            (NEWEST,),
        )
        options = json.loads(read_value(connection, "options") or "{}")
        return asdict(status) | {
            "name": path.stem,
            "phase": phase,
            "seeds": options.get("seed", [])[:NEWEST],
            "query": options.get("query", ""),
            "shared": read_value(connection, "shared_job") is not None,
            "new": connection.execute(f"SELECT count(*) FROM documents WHERE kept AND {IS_NEW}").fetchone()[0],
            "harvest_curve": _harvest_curve(connection),
            "newest": [dict(row) for row in newest],
            "obstacle": _obstacle(status) if phase is not Phase.RUNNING and not status.kept else None,
        }


def document(connection: sqlite3.Connection, document_id: int) -> dict[str, Any]:
    """A document, with why it was kept and its other addresses."""
    row = connection.execute(
        f"SELECT id, {', '.join(COLUMNS)}, {IS_NEW} AS new FROM documents WHERE id = ? AND kept",
        (document_id if 0 <= document_id < 2**63 else 0,),
    ).fetchone()
    if row is None:
        raise HTTPException(404, "there is no such document")
    return dict(row) | {"why": asdict(explain(connection, row["url"])), "archived": Archive(connection).has(row["url"])}


def _harvest_curve(connection: sqlite3.Connection) -> list[tuple[int, float]]:
    """The harvest rate so far, after so many pages."""
    (last,) = connection.execute("SELECT coalesce(max(id), 0) FROM outcomes").fetchone()
    steps = connection.execute(
        "SELECT count(*), sum(on_topic) FROM outcomes WHERE fetched_at IS NOT NULL GROUP BY id / ?",
        (last // PLOT_POINTS + 1,),
    ).fetchall()
    totals = zip(accumulate(step[0] for step in steps), accumulate(step[1] for step in steps), strict=True)
    return [(fetched, round(on_topic / fetched, 3)) for fetched, on_topic in totals]


def _obstacle(status: Status) -> str | None:
    """The commonest cause of a page not being kept."""
    counts = {reason: count for reasons in status.reasons.values() for reason, count in reasons.items()}
    causes = {reason.value: counts.get(reason, 0) for reason in _OBSTACLES} | {"failed": status.states[State.FAILED]}
    return max(causes, key=causes.__getitem__) if any(causes.values()) else None
