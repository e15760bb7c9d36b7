"""Chooses what a refresh revisits, and in which order."""

import json
import sqlite3
from collections.abc import Iterable

from topiccrawl.records import Entry
from topiccrawl.store.writer import ENTRY_COLUMNS, entry_of

SHARE = 0.1  # of the documents that have never changed, checked in each refresh
FEWEST_DOCUMENTS = 25
# Lists and documents go before new links only for these shares of the budget, so that what is new gets the rest.
LISTS_FIRST, DOCUMENTS_FIRST = 0.5, 0.25
_SEEDS, _LISTS, _DOCUMENTS = 9e5, 8e5, 7e5  # above any link's priority
_AFTER_LINKS = -1e6

_READ = f"""SELECT {ENTRY_COLUMNS}, validators, fingerprint
FROM outcomes CROSS JOIN frontier ON frontier.id = url_id"""
_LEADS = """
WITH led AS (
    SELECT iif(parent.reason = 'redirect', parent.parent_url, parent.url) AS lead, count(*) AS kept
    FROM pages JOIN frontier AS child USING (url) JOIN frontier AS parent ON parent.url = child.parent_url GROUP BY 1
)"""


def plan_refresh(connection: sqlite3.Connection, budget: int, share: float = SHARE) -> list[Entry]:
    """Seeds, then feeds and the lists that led to kept pages, then documents by how often they have changed."""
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
    documents = connection.execute(
        f"{_READ} {kept} ORDER BY 1.0 * changes / max(checks, 1) DESC, checks, fetched_at LIMIT ?",
        (int(changing + max(FEWEST_DOCUMENTS, share * count)),),
    ).fetchall()
    entries = [
        *_ranked(seeds, _SEEDS, 0),
        *_ranked(lists, _LISTS, budget * LISTS_FIRST),
        *_ranked(documents, _DOCUMENTS, budget * DOCUMENTS_FIRST),
    ]
    return list({entry.url: entry for entry in reversed(entries)}.values())


def _ranked(rows: Iterable[sqlite3.Row], top: float, first: float) -> Iterable[Entry]:
    """Ranks the `first` rows above all new links, and the rest below them. If `first` is 0, all rank above."""
    for place, row in enumerate(rows):
        known = {"headers": json.loads(row["validators"] or "{}"), "fingerprint": row["fingerprint"]}
        priority = top - place / 100 + (_AFTER_LINKS if 0 < first <= place else 0)
        yield entry_of(row)._replace(reason=None, revisit=json.dumps(known), priority=priority)
