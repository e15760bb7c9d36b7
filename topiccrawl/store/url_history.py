"""Reads what a crawl knows about one URL."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True, kw_only=True)
class UrlHistory:
    """How a URL came into the crawl, and what became of it."""

    url: str
    state: str
    reason: str | None
    role: str
    depth: int
    redirects: int  # how many redirects in a row led to it
    parent_url: str | None
    anchor: str
    detail: str
    status: int | None
    score: float | None
    terms: dict[str, int]
    has_document: bool  # it is in `pages`, from this visit or an earlier one
    gone_at: str | None
    rendered: bool


def read_history(connection: sqlite3.Connection, url: str | None) -> UrlHistory | None:
    """The history of exactly this URL, or None if the crawl has not seen it."""
    row = connection.execute(
        """SELECT frontier.url, state, reason, role, depth, redirects, parent_url, anchor,
            coalesce(detail, '') AS detail,
            status, outcomes.score, terms, documents.id IS NOT NULL AS has_document, gone_at, rendered
        FROM frontier LEFT JOIN outcomes ON url_id = frontier.id
        LEFT JOIN documents ON documents.url = frontier.url AND kept WHERE frontier.url = ?""",
        (url,),
    ).fetchone()
    if row is None:
        return None
    decoded: dict[str, Any] = {"terms": json.loads(row["terms"] or "{}")}
    decoded |= {name: bool(row[name]) for name in ("has_document", "rendered")}
    return UrlHistory(**dict(row) | decoded)


def other_addresses(connection: sqlite3.Connection, url: str) -> list[str]:
    """The URLs of a document's near-duplicates and further pages."""
    return [row[0] for row in connection.execute("SELECT url FROM addresses WHERE page_url = ? ORDER BY 1", (url,))]


def attachments_of(connection: sqlite3.Connection, url: str) -> list[dict[str, Any]]:
    """The `id`, `url` and `title` of each kept file that belongs to the document at this URL."""
    query = "SELECT id, url, title FROM attachments JOIN documents USING (url) WHERE page_url = ? ORDER BY id"
    return list(map(dict, connection.execute(query, (url,))))


def scores_of(connection: sqlite3.Connection, urls: Iterable[str]) -> dict[str, float]:
    """The scores of those of the URLs that have one."""
    query = "SELECT url, score FROM urls WHERE url IN (SELECT value FROM json_each(?)) AND score IS NOT NULL"
    return dict(connection.execute(query, (json.dumps([*urls]),)).fetchall())


def id_of(connection: sqlite3.Connection, url: str) -> int | None:
    """The id of the kept document at this URL, if there is one."""
    row = connection.execute("SELECT id FROM documents WHERE url = ? AND kept", (url,)).fetchone()
    return row[0] if row else None


def title_of(connection: sqlite3.Connection, url: str) -> str | None:
    """The title of the document at this URL, if there is one."""
    row = connection.execute("SELECT title FROM documents WHERE url = ?", (url,)).fetchone()
    return row[0] if row else None
