"""Writes URLs, their outcomes and their documents. The caller commits."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from topiccrawl.options import Archiving
from topiccrawl.records import Document, Entry, Outcome, Reason, Role
from topiccrawl.store.archive import Archive
from topiccrawl.store.documents import DocumentWriter
from topiccrawl.store.job_state import job_value, read_options
from topiccrawl.store.marks import MarkTable
from topiccrawl.store.moves import Moves, is_missing
from topiccrawl.store.near_misses import NearMissTable
from topiccrawl.urls import host_of

ENTRY_COLUMNS = ", ".join(Entry._fields)

_UPSERT_ENTRY = f"""
INSERT INTO frontier ({ENTRY_COLUMNS}, host, state)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, iif(?2 IS NULL, 'waiting', 'skipped'))
ON CONFLICT (url) DO UPDATE SET
    reason = ?2, role = ?3, depth = ?4, tunnel = ?5, redirects = ?6, parent_url = ?7, anchor = ?8, revisit = ?9,
    evidence = ?10, priority = ?11, state = excluded.state
WHERE state IN ('waiting', 'skipped')
"""
_REFRESH = f"coalesce({job_value('refreshes')}, 0)"
_UPSERT_OUTCOME = f"""
INSERT INTO outcomes (
    url_id, detail, status, score, terms, on_topic, fetched_at, read_as, validators, fingerprint, rendered, untaught,
    refresh, vector
) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?12, ?13, {_REFRESH}, ?15)
ON CONFLICT (url_id) DO UPDATE SET
    detail = ?2, status = ?3, score = coalesce(?4, score), terms = coalesce(?5, terms),
    on_topic = iif(?4 IS NULL, on_topic, ?6), fetched_at = coalesce(?7, fetched_at), read_as = coalesce(?8, read_as),
    validators = coalesce(?9, validators), fingerprint = coalesce(?10, fingerprint), rendered = ?12,
    untaught = iif(?4 IS NULL, untaught, ?13), refresh = iif(?11, refresh, excluded.refresh),
    checks = checks + NOT ?11, changes = changes + ?14, vector = iif(?4 IS NULL, vector, ?15)
"""
_UNCHANGED = f"""
UPDATE outcomes SET checks = checks + 1, changes = changes + ?, status = 200, fetched_at = ?, refresh = {_REFRESH},
    validators = coalesce(?, validators), fingerprint = coalesce(?, fingerprint),
    detail = iif(read_as IN ('duplicate', 'part'), detail, '')
WHERE url_id = ? RETURNING read_as
"""
_WAS_COPY = """SELECT 1 FROM outcomes WHERE url_id = (SELECT id FROM frontier WHERE url = ?)
AND read_as = 'duplicate' AND fingerprint = ?"""
_REASONS: dict[str | None, Reason | None] = {None: None, **{reason.value: reason for reason in Reason}}
_ROLES = {role.value: role for role in Role}


def entry_of(row: Sequence[Any] | sqlite3.Row) -> Entry:
    """The entry in a row that starts with ENTRY_COLUMNS."""
    return Entry(row[0], _REASONS[row[1]], _ROLES[row[2]], *row[3:11])


class Writer:
    """Writes what a crawl finds into its file."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.near_misses = NearMissTable(connection)
        self._documents = DocumentWriter(connection)
        self._archive = Archive(connection)
        self._marks = MarkTable(connection)
        self._moves = Moves(connection)

    def add(self, entries: Iterable[Entry]) -> None:
        """Inserts or replaces URLs, except those that are leased, done or failed."""
        self._connection.executemany(_UPSERT_ENTRY, ((*entry, host_of(entry.url)) for entry in entries))

    def finish(self, outcome: Outcome, *, charged: bool = True) -> Outcome:
        """Stores a known URL's outcome and its document. Returns the outcome as stored.

        A replay is no revisit, and leaves the URL's place in the budget as it is.
        """
        if document := outcome.document:
            if outcome.is_news and self._connection.execute(_WAS_COPY, (outcome.url, outcome.fingerprint)).fetchone():
                outcome = replace(outcome, is_news=False)  # it has stayed as it was, and its original has changed
            outcome = self._keep(outcome, document)
            if self._marks.rejects(outcome.url):  # it has turned out to be a copy or a part, or the mark is newer
                self._documents.hide(self._marks.addresses(outcome.url)[0])
                outcome = replace(outcome, reason=Reason.OFF_TOPIC, detail="", on_topic=False, document=None)
        execute, url, reason = self._connection.execute, outcome.url, outcome.reason
        url_id, revisited = execute(
            """UPDATE frontier SET state = ?, reason = ?, charged = coalesce(?, charged) WHERE url = ?
            RETURNING id, EXISTS (SELECT 1 FROM outcomes WHERE url_id = frontier.id)""",
            (outcome.state, reason, None if outcome.replayed else charged, url),
        ).fetchone()
        validators = json.dumps(outcome.validators) if outcome.validators else None
        if reason is Reason.UNCHANGED:
            seen = (outcome.showed_news, outcome.fetched_at, validators, outcome.fingerprint, url_id)
            for (before,) in execute(_UNCHANGED, seen).fetchall():
                execute("UPDATE frontier SET reason = ? WHERE id = ?", (before, url_id))
            self._moves.after(outcome)
            return outcome
        verdict = outcome.verdict
        judged = (verdict.score, json.dumps(verdict.terms, ensure_ascii=False)) if verdict else (None, None)
        read: tuple[Reason | None, str | None, int | None]
        read = (outcome.read_as, validators or "{}", outcome.fingerprint) if outcome.read_as else (None, None, None)
        is_hidden = revisited and reason is Reason.OFF_TOPIC and self._documents.is_hidden(url)
        if is_hidden:  # its document keeps the old text, so the old validators and fingerprint stay too
            read = (outcome.read_as, None, None)
        row = (url_id, outcome.detail, outcome.status, *judged, outcome.on_topic, outcome.fetched_at, *read)
        has_paid = outcome.is_news and (outcome.showed_news or outcome.document is not None)
        untaught, vector = (verdict.untaught, verdict.vector) if verdict else (None, "")
        execute(_UPSERT_OUTCOME, (*row, outcome.replayed, outcome.rendered, untaught, has_paid, vector))
        if outcome.near_miss or revisited:
            self.near_misses.save(url_id, outcome.near_miss)
        if revisited and (is_missing(outcome) or reason is Reason.REDIRECT):
            self._documents.detach(url, outcome.fetched_at or "")
        if outcome.edges and not revisited:
            self._documents.count_edges(url, outcome.edges)
        if reason is Reason.REDIRECT:
            self._documents.follow_file(url, outcome.detail)
        if revisited or outcome.is_news:
            self._moves.after(outcome)
        if outcome.warc and (reason is not Reason.DUPLICATE or self._archives_all()):
            self._archive.append(url, outcome.warc)
        return outcome

    def forget_score(self, url: str) -> None:
        """Makes the next judging of the stored pages score this one anew."""
        self._connection.execute(
            "UPDATE outcomes SET score = NULL WHERE url_id = (SELECT id FROM frontier WHERE url = ?)", (url,)
        )

    def _archives_all(self) -> bool:
        options = read_options(self._connection)
        return options is not None and options.archive is Archiving.ALL

    def _keep(self, outcome: Outcome, document: Document) -> Outcome:
        """Stores a document. If that fails, its rows are rolled back, and the rest of the transaction stays."""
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
