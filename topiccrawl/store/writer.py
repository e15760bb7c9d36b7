"""Writes URLs, their outcomes and their documents. The caller commits."""

import json
import sqlite3
from collections.abc import Iterable

from topiccrawl.records import Document, Entry, Outcome
from topiccrawl.store.documents import DocumentWriter
from topiccrawl.urls import host_of

ENTRY_COLUMNS = ", ".join(Entry._fields)

_UPSERT_ENTRY = f"""
INSERT INTO frontier ({ENTRY_COLUMNS}, host, state)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, iif(?2 IS NULL, 'waiting', 'skipped'))
ON CONFLICT (url) DO UPDATE SET
    reason = ?2, role = ?3, depth = ?4, tunnel = ?5, redirects = ?6, parent_url = ?7, anchor = ?8, evidence = ?9,
    priority = ?10, state = excluded.state
WHERE state IN ('waiting', 'skipped')
"""


class Writer:
    """The one way into a crawl's tables."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._documents = DocumentWriter(connection)

    def add(self, entries: Iterable[Entry]) -> None:
        """Inserts or replaces URLs, but for those that are leased, done or failed."""
        self._connection.executemany(_UPSERT_ENTRY, ((*entry, host_of(entry.url)) for entry in entries))

    def finish(self, outcome: Outcome, *, charged: bool = True) -> Outcome:
        """Ends a known URL together with its document. Returns the outcome as stored."""
        if outcome.document:
            outcome = self._keep(outcome, outcome.document)
        (url_id,) = self._connection.execute(
            "UPDATE frontier SET state = ?, reason = ?, charged = ? WHERE url = ? RETURNING id",
            (outcome.state, outcome.reason, charged, outcome.url),
        ).fetchone()
        verdict = outcome.verdict
        judged = (verdict.score, json.dumps(verdict.terms, ensure_ascii=False)) if verdict else (None, None)
        self._connection.execute(
            """INSERT OR REPLACE INTO outcomes (url_id, detail, status, score, terms, on_topic, fetched_at)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            (url_id, outcome.detail, outcome.status, *judged, outcome.on_topic, outcome.fetched_at),
        )
        return outcome

    def _keep(self, outcome: Outcome, document: Document) -> Outcome:
        """A document that cannot be written leaves nothing behind in the open transaction."""
        if not self._connection.in_transaction:
            self._connection.execute("BEGIN")
        self._connection.execute("SAVEPOINT document")
        try:
            return self._documents.keep(outcome, document)
        except BaseException:
            if self._connection.in_transaction:  # a full disk may have rolled it all back
                self._connection.execute("ROLLBACK TO document")
            raise
        finally:
            if self._connection.in_transaction:
                self._connection.execute("RELEASE document")
