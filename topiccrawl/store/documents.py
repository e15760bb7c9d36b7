"""Stores kept pages as documents: an article's near-duplicates and further pages share one document."""

import sqlite3
from dataclasses import asdict, replace

from topiccrawl.extraction.summary import summarize
from topiccrawl.records import Document, Outcome, Reason
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.index import index_document
from topiccrawl.store.job_state import read_job
from topiccrawl.store.near_duplicates import NearDuplicates, clause_fingerprints
from topiccrawl.store.site_boilerplate import SiteBoilerplate
from topiccrawl.urls import host_of, site_of

_COLUMNS = (
    *("url", "host", "site", "title", "summary", "score", "published", "fetched_at"),
    *("language", "author", "source", "canonical", "series", "section", "added_at", "text"),
)
_INSERT = f"INSERT INTO documents ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"


class DocumentWriter:
    """Writes to `documents` and the tables around it, inside the caller's transaction."""

    def __init__(self, connection: sqlite3.Connection, *, learn_boilerplate: bool = True) -> None:
        self._db = connection
        self._near_duplicates = NearDuplicates(connection)
        self._boilerplate = SiteBoilerplate(connection)
        self._learn_boilerplate = learn_boilerplate
        self._topic: Topic | None = None

    def keep(self, outcome: Outcome, document: Document) -> Outcome:
        """Stores a kept page. The outcome comes back with the reason and the document as they are stored."""
        host = host_of(document.url)
        text = self._boilerplate.trim(host, document.text)
        if text != document.text:
            document = replace(document, text=text, summary=self._summary(document.title, text, document.summary))
        fingerprints = clause_fingerprints(text)
        if own := self._db.execute("SELECT id FROM documents WHERE url = ?", (document.url,)).fetchone():
            self._update(own[0], document)
            self._near_duplicates.index(own[0], fingerprints)
            return replace(outcome, document=document)
        self._db.execute("DELETE FROM copies WHERE url = ?", (document.url,))
        series = self._db.execute(
            "SELECT id, url FROM documents WHERE series = ?1 OR url = ?1", (document.series or document.url,)
        ).fetchone()
        if series and (joined := self._join(series[0], document)):
            self._near_duplicates.index(series[0], fingerprints)
            if joined != document.url:
                return replace(outcome, reason=Reason.PART, detail=joined, document=document)
            self._db.execute("UPDATE frontier SET reason = ? WHERE url = ?", (Reason.PART, series[1]))
            self._db.execute(
                """UPDATE outcomes SET detail = ?1, read_as = 'part' WHERE url_id IN
                (SELECT frontier.id FROM parts JOIN frontier USING (url) WHERE document_id = ?2)""",
                (joined, series[0]),
            )
            return replace(outcome, document=document)
        if original := series or self._near_duplicates.original_of(document, fingerprints):
            self._db.execute("INSERT OR REPLACE INTO copies VALUES (?, ?)", (document.url, original[0]))
            if self._db.execute("UPDATE documents SET kept = 1 WHERE id = ? AND NOT kept", original[:1]).rowcount:
                index_document(self._db, original[0])
            return replace(outcome, reason=Reason.DUPLICATE, detail=original[1], document=None)
        derived = {"host": host, "site": site_of(host), "added_at": document.fetched_at}
        document_id = self._db.execute(_INSERT, asdict(document) | derived).lastrowid
        assert document_id
        if document.series:
            self._add_part(document_id, document.part, document.url, text)
        self._near_duplicates.index(document_id, fingerprints)
        index_document(self._db, document_id)
        for affected in self._boilerplate.learn(document_id, host, text) if self._learn_boilerplate else ():
            (stored,) = self._db.execute("SELECT text FROM documents WHERE id = ?", (affected,)).fetchone()
            self._rewrite(affected, self._boilerplate.trim(host, stored))
        return replace(outcome, document=document)

    def _update(self, document_id: int, page: Document) -> None:
        """Replaces a document's content with what a revisit has read."""
        self._db.execute(
            """UPDATE documents SET title = :title, summary = :summary, text = :text, score = :score,
                published = :published, fetched_at = :fetched_at, language = :language, author = :author,
                source = :source, section = :section, gone_at = NULL, kept = 1 WHERE id = :id""",
            asdict(page) | {"id": document_id},
        )
        if self._db.execute("UPDATE parts SET text = ? WHERE url = ?", (page.text, page.url)).rowcount:
            parts = self._db.execute("SELECT text FROM parts WHERE document_id = ? ORDER BY number", (document_id,))
            self._rewrite(document_id, self._boilerplate.trim(host_of(page.url), _joined([text for (text,) in parts])))
        else:
            index_document(self._db, document_id)

    def _join(self, document_id: int, page: Document) -> str | None:
        """Adds a page to its article, and returns the article's URL; None if it has that page already."""
        url, text, series = self._db.execute(
            "SELECT url, text, series FROM documents WHERE id = ?", (document_id,)
        ).fetchone()
        if series is None:  # the first page had no pager
            self._add_part(document_id, 1, url, text)
            self._db.execute("UPDATE documents SET series = url WHERE id = ?", (document_id,))
        parts = self._db.execute(
            "SELECT number, url, text FROM parts WHERE document_id = ? ORDER BY number", (document_id,)
        ).fetchall()
        if any(number == page.part or text == page.text for number, _, text in parts):
            return None
        self._add_part(document_id, page.part, page.url, page.text)
        parts = sorted([*map(tuple, parts), (page.part, page.url, page.text)])
        if parts[0][1] == page.url:
            self._db.execute(
                """UPDATE documents SET url = :url, title = :title, summary = :summary,
                    published = coalesce(:published, published), author = coalesce(:author, author),
                    source = coalesce(:source, source) WHERE id = :id""",
                asdict(page) | {"id": document_id},
            )
        self._db.execute("UPDATE documents SET score = max(score, ?) WHERE id = ?", (page.score, document_id))
        self._rewrite(document_id, self._boilerplate.trim(host_of(url), _joined([text for _, _, text in parts])))
        return str(parts[0][1])

    def _add_part(self, document_id: int, number: int, url: str, text: str) -> None:
        self._db.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (document_id, number, url, text))

    def _rewrite(self, document_id: int, text: str) -> None:
        title, summary = self._db.execute(
            "SELECT title, summary FROM documents WHERE id = ?", (document_id,)
        ).fetchone()
        self._db.execute(
            "UPDATE documents SET text = ?, summary = ? WHERE id = ?",
            (text, self._summary(title, text, summary), document_id),
        )
        index_document(self._db, document_id)

    def _summary(self, title: str, text: str, before: str) -> str:
        """A summary of a text that has changed."""
        self._topic = self._topic or read_job(self._db).topic
        return summarize(title, text, self._topic.weigh if self._topic else lambda _: 0.0) or before


def _joined(pages: list[str]) -> str:
    """An article's pages as one text, without the lead-in that each of them repeats."""
    lead = pages[0].split("\n")
    paragraphs = list(lead)
    for page in pages[1:]:
        own = page.split("\n")
        repeated = next((n for n, pair in enumerate(zip(lead, own, strict=False)) if pair[0] != pair[1]), 0)
        paragraphs += own[repeated:]
    return "\n".join(paragraphs)
