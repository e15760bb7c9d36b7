"""What was added, changed and gone since the last refresh began."""

import sqlite3
from enum import StrEnum

from topiccrawl.records import Changes
from topiccrawl.store.job_state import job_value

_REFRESHED = job_value("refreshed")
# A document's `Change`, or NULL.
CHANGE = f"""CASE WHEN gone_at >= {_REFRESHED} THEN 'gone' WHEN added_at >= {_REFRESHED} THEN 'added'
    WHEN changed_at >= {_REFRESHED} THEN 'changed' END"""


class Change(StrEnum):
    """What became of a document since the last refresh began."""

    ANY = "any"  # as a filter: one of the three
    ADDED = "added"
    CHANGED = "changed"
    GONE = "gone"


def read_changes(connection: sqlite3.Connection) -> Changes | None:
    """None if the crawl was never refreshed."""
    (checked_at,) = connection.execute(f"SELECT {_REFRESHED}").fetchone()
    if checked_at is None:
        return None
    kept = "documents INDEXED BY documents_facets WHERE kept"
    counts = dict(connection.execute(f"SELECT {CHANGE}, count(*) FROM {kept} GROUP BY 1").fetchall())
    (earlier,) = connection.execute(f"SELECT count(*) FROM {kept} AND added_at < ?", (checked_at,)).fetchone()
    answers = """FROM outcomes CROSS JOIN frontier ON frontier.id = url_id
        WHERE outcomes.fetched_at >= ?1 AND (state = 'done' OR status IN (404, 410))"""
    rechecked, answered = connection.execute(
        f"""SELECT (SELECT count(*) {answers} AND EXISTS (
            SELECT 1 FROM {kept} AND added_at < ?1 AND id = (SELECT id FROM documents WHERE url = frontier.url)
        )), EXISTS (SELECT 1 {answers})""",
        (checked_at,),
    ).fetchone()
    return Changes(
        checked_at=checked_at,
        added=counts.get(Change.ADDED, 0),
        changed=counts.get(Change.CHANGED, 0),
        gone=counts.get(Change.GONE, 0),
        rechecked=rechecked,
        earlier=earlier,
        answered=bool(answered),
    )
