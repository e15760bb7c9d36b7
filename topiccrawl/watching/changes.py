"""Each document's net change in a period, and what the last refresh found."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from topiccrawl.job import Round
from topiccrawl.records import PAGE_READ, Change, Changes, Reason
from topiccrawl.store.differences import Difference
from topiccrawl.store.history import REFRESHED, History
from topiccrawl.store.job_state import read_job

_ANSWERED = ", ".join(f"'{reason}'" for reason in sorted({*PAGE_READ, Reason.REDIRECT, Reason.NOT_FOUND}))


class Period(NamedTuple):
    """Stored times, both included. With neither, and no step, it began with the last refresh."""

    since: str | None = None
    until: str | None = None
    after_step: int | None = None  # the id of a step in the history

    @property
    def steps(self) -> str:
        """An SQL condition on `history`. The times are those of `stored_time`, so they need no escaping."""
        if self == Period():
            return f"at >= {REFRESHED}"
        return f"at BETWEEN '{self.since or ''}' AND '{self.until or '9'}' AND history.id > {self.after_step or 0:d}"

    @property
    def change(self) -> str:
        """SQL for the `Change` of a row of `documents`, or NULL."""
        return f"""(SELECT {_NET} FROM (SELECT min(history.id) AS first, max(history.id) AS last
            FROM history WHERE document_id = documents.id AND {self.steps}) {_ENDS})"""


_NET = """CASE WHEN earliest.old_digest IS NULL THEN iif(latest.new_digest IS NULL, NULL, 'added')
    WHEN latest.new_digest IS NULL THEN 'gone' WHEN earliest.old_digest != latest.new_digest THEN 'changed'
    WHEN earliest.old_url != latest.new_url THEN 'moved' END"""
_ENDS = "JOIN history AS earliest ON earliest.id = first JOIN history AS latest ON latest.id = last"
CHANGE = Period().change


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentChange:
    """What became of one document. A document that was added or went has all its lines in `added` or `removed`."""

    id: int
    url: str
    title: str
    change: Change
    at: str  # when its last step in the period was seen
    added: list[str]
    removed: list[str]
    old_url: str | None  # if it has moved


def _net_changes(period: Period) -> str:
    return f"""SELECT * FROM (
        SELECT documents.id, latest.new_url, {_NET} AS change, latest.at, earliest.old_url, first, last FROM
        (SELECT document_id, min(id) AS first, max(id) AS last FROM history WHERE {period.steps} GROUP BY 1) AS steps
        {_ENDS} JOIN documents ON documents.id = steps.document_id AND kept
    ) WHERE change IS NOT NULL"""


def count_changes(connection: sqlite3.Connection, period: Period) -> dict[str, int]:
    """How many kept documents had each kind of change."""
    counts = dict(map(tuple, connection.execute(f"SELECT change, count(*) FROM ({_net_changes(period)}) GROUP BY 1")))
    return {change.value: counts.get(change, 0) for change in Change if change is not Change.ANY}


def changes_in(connection: sqlite3.Connection, period: Period, skip: int = 0) -> Iterator[DocumentChange]:
    """The kept documents' net changes, the latest first, read one at a time."""
    history = History(connection)
    for document_id, url, change, at, old_url, first, last in connection.execute(
        f"{_net_changes(period)} ORDER BY at DESC, last DESC LIMIT -1 OFFSET ?", (skip,)
    ):
        old, new = history.version_from(document_id, first), history.version_from(document_id, last + 1)
        removed, added = history.difference(url, old, new) if change == Change.CHANGED else ([], [])
        yield DocumentChange(
            id=document_id,
            url=url,
            title=new.title,
            change=Change(change),
            at=at,
            added=new.text.split("\n") if change == Change.ADDED else added,
            removed=old.text.split("\n") if change == Change.GONE else removed,
            old_url=old_url if old_url != url and change != Change.ADDED else None,
        )


def changed_lines(connection: sqlite3.Connection, period: Period, document_id: int) -> Difference:
    """What was removed from one document in a period, and what was added."""
    history = History(connection)
    first, last, url = connection.execute(
        f"SELECT min(id), max(id), new_url FROM history WHERE document_id = ? AND {period.steps}", (document_id,)
    ).fetchone()
    return history.difference(
        url, history.version_from(document_id, first), history.version_from(document_id, last + 1)
    )


def last_step(connection: sqlite3.Connection, *, before_refresh: bool = False) -> int:
    """The id of the history's last step, or of the last before the last refresh began."""
    query = f"SELECT min(id) - 1 FROM history WHERE at >= {REFRESHED}" if before_refresh else "NULL"
    return int(connection.execute(f"SELECT coalesce(({query}), (SELECT max(id) FROM history), 0)").fetchone()[0])


def read_changes(connection: sqlite3.Connection) -> Changes | None:
    """None if the crawl was never refreshed."""
    job = read_job(connection)
    if job.refreshed is None:
        return None
    kept = "documents INDEXED BY documents_facets WHERE kept AND added_at < ?1"
    (earlier,) = connection.execute(f"SELECT count(*) FROM {kept}", (job.refreshed,)).fetchone()
    rechecked, answered, failed = connection.execute(
        f"""SELECT total(answered AND EXISTS (
                SELECT 1 FROM {kept} AND id = (SELECT id FROM documents WHERE url = visited.url))),
            total(answered), total(NOT answered AND matters)
        FROM (
            SELECT url, reason IN ({_ANSWERED}) OR (reason = 'http-error' AND status IN (404, 410)) AS answered,
                read_as IS NOT NULL OR (role != 'link' AND state = 'failed' AND reason != 'http-error') AS matters
            FROM outcomes CROSS JOIN frontier ON frontier.id = url_id WHERE refresh = ?2 AND reason IS NOT NULL
        ) AS visited""",
        (job.refreshed, job.refreshes),
    ).fetchone()
    has_ended = job.round is not Round.REFRESH
    return Changes(
        checked_at=job.refreshed,
        **count_changes(connection, Period()),
        rechecked=int(rechecked),
        earlier=earlier,
        answered=bool(answered),
        failed=int(failed),
        unread=job.unread if has_ended else {},
        complete=has_ended and bool(answered) and not (failed or job.unread or job.failed or job.warnings),
    )
