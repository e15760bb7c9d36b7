"""Chooses what a refresh revisits, and in which order."""

import json
import sqlite3
from collections.abc import Iterable

from topiccrawl.frontier import priorities as bands
from topiccrawl.records import Entry
from topiccrawl.store.writer import ENTRY_COLUMNS, entry_of

SHARE = 0.1  # of the documents that have never changed, checked before new links
FEWEST_DOCUMENTS = 25
# Lists and documents go before new links only for these shares of the budget, so that what is new gets the rest.
LISTS_FIRST, DOCUMENTS_FIRST, UNSAVED_FIRST = 0.5, 0.25, 0.1
# A rescore could not judge the page, or could not keep it, because nothing of it was saved.
_IS_UNSAVED = "read_as = 'off-topic' AND (score IS NULL OR on_topic)"
# A rescore has kept a document that was gone, so its text may be older than the validators.
_IS_STALE = "read_as = 'kept' AND (SELECT gone_at FROM documents WHERE documents.url = frontier.url) IS NOT NULL"
_READ = f"""SELECT {ENTRY_COLUMNS}, validators, fingerprint, ({_IS_UNSAVED}) OR ({_IS_STALE}) AS needs_text
FROM outcomes CROSS JOIN frontier ON frontier.id = url_id"""
_LEADS = """
WITH led AS (
    SELECT iif(parent.reason = 'redirect', parent.parent_url, parent.url) AS lead, count(*) AS kept
    FROM pages JOIN frontier AS child USING (url) JOIN frontier AS parent ON parent.url = child.parent_url GROUP BY 1
)"""


def plan_refresh(connection: sqlite3.Connection, budget: int, share: float | None = None) -> list[Entry]:
    """Seeds, then feeds and the lists that led to kept pages, then documents by how often they have changed.

    Without a `share`, the other documents follow the new links, as far as the budget goes.
    Last come the pages that a rescore could not judge or keep.
    """
    seeds = connection.execute(f"{_READ} WHERE read_as IS NOT NULL AND role = 'seed'").fetchall()
    lists = connection.execute(
        f"""{_LEADS} {_READ} LEFT JOIN led ON lead = url WHERE role != 'seed'
        AND (read_as IN ('feed', 'source') OR (kept AND read_as IN ('list', 'off-topic', 'noindex')))
        ORDER BY read_as IN ('feed', 'source') DESC, kept DESC"""
    ).fetchall()
    kept = "WHERE read_as IS NOT NULL AND role != 'seed' AND url IN (SELECT url FROM documents WHERE kept)"
    count, changing = connection.execute(
        f"SELECT count(*), total(changes > 0) FROM outcomes CROSS JOIN frontier ON frontier.id = url_id {kept}"
    ).fetchone()
    due = int(changing + max(FEWEST_DOCUMENTS, (SHARE if share is None else share) * count))
    room = budget - len(seeds) - len(lists) if budget else count
    documents = connection.execute(
        f"{_READ} {kept} ORDER BY 1.0 * changes / max(checks, 1) DESC, checks, fetched_at LIMIT ?",
        (max(due, room) if share is None else due,),
    ).fetchall()
    unsaved = connection.execute(
        f"{_READ} WHERE {_IS_UNSAVED} AND coalesce(status, 0) NOT IN (404, 410) ORDER BY on_topic DESC, checks LIMIT ?",
        (budget or -1,),
    ).fetchall()
    entries = [
        *_ranked(seeds, bands.REVISIT_SEEDS, bands.REVISIT_SEEDS, 0),
        *_ranked(lists, bands.REVISIT_LISTS, bands.LATER_LISTS, budget * LISTS_FIRST),
        *_ranked(documents, bands.REVISIT_DOCUMENTS, bands.LATER_DOCUMENTS, min(due, budget * DOCUMENTS_FIRST or due)),
        *_ranked(unsaved, bands.REVISIT_UNSAVED, bands.LATER_UNSAVED, budget * UNSAVED_FIRST),
    ]
    return list({entry.url: entry for entry in reversed(entries)}.values())


def _ranked(rows: Iterable[sqlite3.Row], top: float, later: float, first: float) -> Iterable[Entry]:
    """Ranks the `first` rows from `top` down, and the rest from `later` down. If `first` is 0, all are first."""
    for place, row in enumerate(rows):
        known = {"headers": json.loads(row["validators"] or "{}"), "fingerprint": row["fingerprint"]}
        if row["needs_text"]:
            known = {"headers": {}, "fingerprint": None}
        priority = (later if 0 < first <= place else top) - place / 100
        yield entry_of(row)._replace(reason=None, revisit=json.dumps(known), priority=priority)
