"""Chooses what a refresh revisits, and in which order."""

import json
import sqlite3
from collections.abc import Iterable

from topiccrawl.records import Entry
from topiccrawl.store.writer import ENTRY_COLUMNS, entry_of

SHARE = 0.1  # of the documents that have never changed, checked before new links
FEWEST_DOCUMENTS = 25
# Lists and documents go before new links only for these shares of the budget, so that what is new gets the rest.
LISTS_FIRST, DOCUMENTS_FIRST = 0.5, 0.25
_SEEDS, _LISTS, _DOCUMENTS = 9e5, 8e5, 7e5  # above any link's priority
# Below any link's priority, but under the floor's rule: they wait for pages in flight, which may have new links.
_LATER_LISTS, _LATER_DOCUMENTS = -1e3, -5e3

_READ = f"""SELECT {ENTRY_COLUMNS}, validators, fingerprint
FROM outcomes CROSS JOIN frontier ON frontier.id = url_id"""
_LEADS = """
WITH led AS (
    SELECT iif(parent.reason = 'redirect', parent.parent_url, parent.url) AS lead, count(*) AS kept
    FROM pages JOIN frontier AS child USING (url) JOIN frontier AS parent ON parent.url = child.parent_url GROUP BY 1
)"""


def plan_refresh(connection: sqlite3.Connection, budget: int, share: float | None = None) -> list[Entry]:
    """Seeds, then feeds and the lists that led to kept pages, then documents by how often they have changed.

    Without a `share`, the other documents follow the new links, as far as the budget goes.
    """
    seeds = connection.execute(f"{_READ} WHERE read_as IS NOT NULL AND role = 'seed'").fetchall()
    lists = connection.execute(
        f"""{_LEADS} {_READ} LEFT JOIN led ON lead = url WHERE role != 'seed'
        AND (read_as = 'feed' OR (kept AND read_as IN ('list', 'off-topic', 'noindex')))
        ORDER BY read_as = 'feed' DESC, kept DESC"""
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
    entries = [
        *_ranked(seeds, _SEEDS, _SEEDS, 0),
        *_ranked(lists, _LISTS, _LATER_LISTS, budget * LISTS_FIRST),
        *_ranked(documents, _DOCUMENTS, _LATER_DOCUMENTS, min(due, budget * DOCUMENTS_FIRST or due)),
    ]
    return list({entry.url: entry for entry in reversed(entries)}.values())


def _ranked(rows: Iterable[sqlite3.Row], top: float, later: float, first: float) -> Iterable[Entry]:
    """Ranks the `first` rows from `top` down, and the rest from `later` down. If `first` is 0, all are first."""
    for place, row in enumerate(rows):
        known = {"headers": json.loads(row["validators"] or "{}"), "fingerprint": row["fingerprint"]}
        priority = (later if 0 < first <= place else top) - place / 100
        yield entry_of(row)._replace(reason=None, revisit=json.dumps(known), priority=priority)
