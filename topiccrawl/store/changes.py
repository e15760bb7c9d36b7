"""What was added, changed and gone since the last refresh began."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

_REFRESHED = "(SELECT value FROM job WHERE name = 'refreshed')"
# A document's `Change`, or NULL.
CHANGE = f"""CASE WHEN gone_at >= {_REFRESHED} THEN 'gone' WHEN added_at >= {_REFRESHED} THEN 'added'
    WHEN changed_at >= {_REFRESHED} THEN 'changed' END"""


class Change(StrEnum):
    """What became of a document since the last refresh began."""

    ANY = "any"  # as a filter: one of the three
    ADDED = "added"
    CHANGED = "changed"
    GONE = "gone"


@dataclass(frozen=True, slots=True, kw_only=True)
class Changes:
    """Numbers of kept documents. Runs that go on after the refresh add to them."""

    checked_at: str  # when the refresh began
    added: int
    changed: int
    gone: int
    rechecked: int  # earlier documents whose page was read again, or was found gone
    earlier: int  # documents from before the refresh
    answered: bool  # whether any page was read; if not, what is new is not known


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


def local_time(stored: str) -> str:
    """A stored time in this machine's zone, such as `2025-03-31 14:05 UTC+08:00`."""
    text = datetime.fromisoformat(stored).astimezone().isoformat(" ", "minutes")
    return f"{text[:16]} UTC{text[16:]}"


def changes_in_words(changes: Changes, *, finished: bool) -> str:
    """Only a refresh that has finished can say that nothing is new."""
    if changes.added or changes.changed or changes.gone:
        found = f"{changes.added:,} added, {changes.changed:,} changed, {changes.gone:,} gone"
    elif not changes.answered:
        found = "no page was read, so what is new is not known"
    else:
        found = "nothing is new" if finished else "nothing is new so far"
    return (
        f"Refresh of {local_time(changes.checked_at)}: {found}. "
        f"Earlier documents rechecked: {changes.rechecked:,} of {changes.earlier:,}"
    )
