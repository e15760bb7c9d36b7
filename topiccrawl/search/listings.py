"""Counts, lists and reads the kept documents, without a search."""

import sqlite3
from dataclasses import dataclass, field, fields
from typing import Any, Self

from topiccrawl.own_fields import fields_from_json
from topiccrawl.search.filters import IS_NEW
from topiccrawl.store.bodies import Body
from topiccrawl.store.job_state import read_options
from topiccrawl.watching.changes import CHANGE


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedDocument:
    """What a list shows of a document. It is `new` if it was first stored since the last crawl or refresh began."""

    id: int
    url: str
    title: str
    host: str
    published: str | None
    score: float
    new: int | None  # 1 or 0, as the API gives it; None before the first run
    change: str | None  # since the last refresh began: added, changed or gone


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPage:
    """A kept document, with the columns of the `pages` view."""

    title: str
    url: str
    published: str | None
    score: float
    summary: str
    site: str
    author: str | None
    source: str | None
    language: str | None
    fetched_at: str
    added_at: str
    gone_at: str | None
    text: str = field(repr=False)
    markdown: str = field(repr=False)
    fields: dict[str, Any] = field(hash=False)  # your own; empty if it has none

    @classmethod
    def of(cls, row: sqlite3.Row) -> Self:
        """The page of a row of `documents`."""
        columns = {column.name: row[column.name] for column in fields(cls)}
        columns["markdown"] = Body(row["text"], row["markdown"]).markdown
        columns["fields"] = fields_from_json(row["fields"])
        return cls(**columns)


@dataclass(frozen=True, slots=True, kw_only=True)
class KeptDocument(StoredPage):
    """A row of `pages`, with its id, and whether it is new."""

    id: int
    new: int | None  # 1 or 0, as the API gives it; None before the first run
    change: str | None  # since the last refresh began: added, changed or gone


def count_new(connection: sqlite3.Connection) -> int:
    """How many of the kept documents are new."""
    return int(connection.execute(f"SELECT count(*) FROM documents WHERE kept AND {IS_NEW}").fetchone()[0])


def has_older_documents(connection: sqlite3.Connection) -> bool:
    """Whether any document was stored before the last crawl or refresh began."""
    return connection.execute(f"SELECT 1 FROM documents WHERE NOT {IS_NEW} LIMIT 1").fetchone() is not None


def newest_documents(connection: sqlite3.Connection, count: int) -> list[ListedDocument]:
    """The documents that were stored last, the newest first."""
    rows = connection.execute(
        f"""SELECT id, url, title, host, published, score, {IS_NEW} AS new, {CHANGE} AS change
        FROM documents WHERE kept ORDER BY id DESC LIMIT ?""",
        (count,),
    )
    return [ListedDocument(**row) for row in rows]


def read_document(connection: sqlite3.Connection, document_id: int) -> KeptDocument | None:
    """The kept document with this id, if there is one."""
    if not 0 <= document_id < 2**63:  # SQLite refuses a larger number
        return None
    row = connection.execute(
        f"SELECT *, {IS_NEW} AS new, {CHANGE} AS change FROM documents WHERE id = ? AND kept", (document_id,)
    ).fetchone()
    return KeptDocument.of(row) if row else None


def part_urls(connection: sqlite3.Connection, document_id: int) -> list[str]:
    """The URLs of a split article's pages, in reading order."""
    rows = connection.execute("SELECT url FROM parts WHERE document_id = ? ORDER BY number", (document_id,))
    return [row[0] for row in rows]


def field_names(connection: sqlite3.Connection) -> list[str]:
    """The names of the crawl's own fields: those of its `fields` argument, and then all others that are stored."""
    options = read_options(connection)
    names = dict.fromkeys(options.fields if options else ())
    for (column,) in connection.execute("SELECT fields FROM pages WHERE fields IS NOT NULL"):
        names |= dict.fromkeys(fields_from_json(column))
    return list(names)
