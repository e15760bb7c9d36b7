"""Stores kept pages as documents."""

import sqlite3
from dataclasses import asdict

from topiccrawl.records import Document, Outcome
from topiccrawl.urls import host_of, site_of


class DocumentWriter:
    """Writes to `documents`, inside the caller's transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def keep(self, outcome: Outcome, document: Document) -> Outcome:
        """Stores a kept page, and returns its outcome as stored."""
        self._connection.execute(
            """INSERT OR REPLACE INTO documents
                (url, site, title, summary, score, published, fetched_at, language, author, source, text)
            VALUES (:url, :site, :title, :summary, :score, :published, :fetched_at, :language, :author, :source, :text)
            """,
            asdict(document) | {"site": site_of(host_of(document.url))},
        )
        return outcome
