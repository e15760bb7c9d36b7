"""Stores kept pages as documents: an article's near-duplicates and further pages share one document."""

import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from topiccrawl.extraction.html.series import first_page_urls, position_of
from topiccrawl.extraction.summary import summarize
from topiccrawl.own_fields import fields_from_json, fields_to_json
from topiccrawl.records import Document, Outcome, Reason
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.bodies import Body, joined
from topiccrawl.store.history import History
from topiccrawl.store.index import index_document
from topiccrawl.store.job_state import read_job
from topiccrawl.store.moves import Moves
from topiccrawl.store.near_duplicates import NearDuplicates, clause_fingerprints
from topiccrawl.store.site_boilerplate import SiteBoilerplate
from topiccrawl.urls import host_of, site_of

_COLUMNS = (
    *("url", "host", "site", "title", "summary", "score", "published", "fetched_at"),
    *(
        "language",
        "author",
        "source",
        "canonical",
        "series",
        "section",
        "tags",
        "added_at",
        "text",
        "markdown",
        "fields",
    ),
)
# `a_1.html` may be `a.html` again, but for a line such as a count of views. Pages that differ share only a lead-in.
SAME_PAGE = 0.9  # the share of a page's characters that are in lines of the other
_INSERT = f"INSERT INTO documents ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"
_OWNER = "SELECT id FROM documents WHERE url = ?1 UNION ALL SELECT document_id FROM parts WHERE url = ?1"


class _Part(NamedTuple):
    """One page of a split article."""

    position: int
    url: str
    body: Body
    fields: dict[str, Any]


class DocumentWriter:
    """Writes to `documents` and the tables around it, inside the caller's transaction."""

    def __init__(self, connection: sqlite3.Connection, *, learn_boilerplate: bool = True) -> None:
        self._db = connection
        self._near_duplicates = NearDuplicates(connection)
        self._boilerplate = SiteBoilerplate(connection)
        self._history = History(connection)
        self._learn_boilerplate = learn_boilerplate
        self._topic: Topic | None = None

    def keep(self, outcome: Outcome, document: Document) -> Outcome:
        """Stores a kept page. The outcome comes back with the reason and the document as they are stored."""
        host = host_of(document.url)
        body = self._boilerplate.trim(host, Body(document.text, document.markdown))
        if (text := body.text) != document.text:
            summary = self._summary(document.title, text, document.summary)
            document = replace(document, text=text, markdown=body.stored_markdown or "", summary=summary)
        fingerprints = clause_fingerprints(text)
        if own := self._db.execute(_OWNER, (document.url,)).fetchone():
            return self._revisit(own[0], outcome, document, fingerprints)
        self._db.execute("DELETE FROM copies WHERE url = ?", (document.url,))

        series = self._article_of(document)
        before = self._history.standing(series[0]) if series else None
        if series and before and (first_url := self._join(series[0], document)):
            if outcome.is_news:
                self._history.record(series[0], before, document.fetched_at)
            self._near_duplicates.index(series[0], fingerprints)
            if first_url != document.url:
                return replace(outcome, reason=Reason.PART, detail=first_url, document=document)
            self._db.execute("UPDATE frontier SET reason = ? WHERE url = ?", (Reason.PART, series[1]))
            self._db.execute(
                """UPDATE outcomes SET detail = ?1, read_as = 'part' WHERE url_id IN
                (SELECT frontier.id FROM parts JOIN frontier USING (url) WHERE document_id = ?2)""",
                (first_url, series[0]),
            )
            return replace(outcome, document=document)
        if original := series or self._near_duplicates.original_of(document, fingerprints):
            self._db.execute("INSERT OR REPLACE INTO copies VALUES (?, ?)", (document.url, original[0]))
            if self._db.execute("UPDATE documents SET kept = 1 WHERE id = ? AND NOT kept", original[:1]).rowcount:
                index_document(self._db, original[0])
            return replace(outcome, reason=Reason.DUPLICATE, detail=original[1], document=None)
        derived = {"host": host, "site": site_of(host), "added_at": document.fetched_at}
        document_id = self._db.execute(_INSERT, _values(document) | derived).lastrowid
        assert document_id
        if document.series:
            self._set_parts(document_id, [_part_of(document)])
        self._near_duplicates.index(document_id, fingerprints)
        index_document(self._db, document_id)
        self._history.add(document_id, is_news=outcome.is_news)
        for affected in self._boilerplate.learn(document_id, host, text) if self._learn_boilerplate else ():
            self._rewrite(affected, self._boilerplate.trim(host, self._body(affected)))
        return replace(outcome, document=document)

    def detach(self, url: str, at: str) -> None:
        """A URL that no longer exists is no copy, and no further page of an article."""
        self._db.execute("DELETE FROM copies WHERE url = ?", (url,))
        further = "DELETE FROM parts WHERE url = ?1 AND NOT EXISTS (SELECT 1 FROM documents WHERE url = ?1)"
        for (document_id,) in self._db.execute(f"{further} RETURNING document_id", (url,)).fetchall():
            before = self._history.standing(document_id)
            self._rewrite_from(document_id, self._parts(document_id))
            self._history.record(document_id, before, at)

    def hide(self, url: str) -> None:
        """Takes a document out of `pages` and the search index."""
        for (hidden,) in self._db.execute(
            "UPDATE documents SET kept = 0 WHERE url = ? RETURNING id", (url,)
        ).fetchall():
            index_document(self._db, hidden)

    def is_hidden(self, url: str) -> bool:
        """Whether this URL's text is stored in a document that is not kept."""
        query = """SELECT 1 FROM documents WHERE NOT kept
            AND (url = ?1 OR id = (SELECT document_id FROM parts WHERE url = ?1))"""
        return self._db.execute(query, (url,)).fetchone() is not None

    def _revisit(self, document_id: int, outcome: Outcome, page: Document, fingerprints: list[int]) -> Outcome:
        """Replaces what a document has from this URL. The reason is `unchanged` if that tells nothing new."""
        values, before = _values(page) | {"id": document_id}, self._history.standing(document_id)
        was_hidden = self._db.execute("UPDATE documents SET kept = 1 WHERE id = :id AND NOT kept", values).rowcount
        self._db.execute(
            """UPDATE documents SET title = :title, summary = :summary, text = :text, markdown = :markdown,
                score = :score, language = :language, author = :author, source = :source, section = :section,
                tags = :tags, fields = :fields, gone_at = NULL, published = coalesce(:published, published)
            WHERE url = :url""",
            values,
        )
        self._db.execute("UPDATE documents SET fetched_at = :fetched_at WHERE id = :id", values)
        update_part = "UPDATE parts SET text = :text, markdown = :markdown, fields = :fields WHERE url = :url"
        if self._db.execute(update_part, values).rowcount:
            self._rewrite_from(document_id, self._parts(document_id))
        if not (self._history.record(document_id, before, page.fetched_at) or was_hidden):
            return replace(outcome, reason=Reason.UNCHANGED, document=None)
        index_document(self._db, document_id)
        if twin := self._near_duplicates.original_of(page, fingerprints, besides=document_id):
            Moves(self._db).absorb(document_id, twin[0])
        self._near_duplicates.index(document_id, fingerprints)
        if before.url != page.url:
            return replace(outcome, reason=Reason.PART, detail=before.url, document=page)
        return replace(outcome, document=page)

    def _article_of(self, page: Document) -> tuple[int, str] | None:
        """The id and URL of the stored article that this page belongs to."""
        names = first_page_urls(page.url) if page.series else ()
        query = f"SELECT id, url FROM documents WHERE url = ?1 OR series IN (?1{', ?' * len(names)})"
        row = self._db.execute(query, (page.series or page.url, *names)).fetchone()
        return (row[0], row[1]) if row else None

    def _join(self, document_id: int, page: Document) -> str | None:
        """Adds a page to its article, and returns the article's URL; None if it has that page already."""
        if not (parts := self._parts(document_id)):  # the first page had no pager
            url, fields = self._db.execute("SELECT url, fields FROM documents WHERE id = ?", (document_id,)).fetchone()
            parts = [_Part(1, url, self._body(document_id), fields_from_json(fields))]
            self._set_parts(document_id, parts)
            self._db.execute("UPDATE documents SET series = url WHERE id = ?", (document_id,))
        new = _part_of(page)
        if any(part.position == new.position or _is_repeat(new, part) for part in parts):
            return None
        parts = sorted([*parts, new], key=lambda part: part.position)
        self._set_parts(document_id, parts)
        if parts[0] is new:
            self._db.execute(
                """UPDATE documents SET url = :url, title = :title, summary = :summary,
                    published = coalesce(:published, published), author = coalesce(:author, author),
                    source = coalesce(:source, source) WHERE id = :id""",
                asdict(page) | {"id": document_id},
            )
        self._db.execute("UPDATE documents SET score = max(score, ?) WHERE id = ?", (page.score, document_id))
        self._rewrite_from(document_id, parts)
        return parts[0].url

    def _body(self, document_id: int) -> Body:
        return Body(*self._db.execute("SELECT text, markdown FROM documents WHERE id = ?", (document_id,)).fetchone())

    def _parts(self, document_id: int) -> list[_Part]:
        rows = self._db.execute(
            "SELECT number, url, text, markdown, fields FROM parts WHERE document_id = ? ORDER BY number",
            (document_id,),
        )
        return [
            _Part(position_of(url, number), url, Body(text, markdown), fields_from_json(fields))
            for number, url, text, markdown, fields in rows
        ]

    def _set_parts(self, document_id: int, parts: Sequence[_Part]) -> None:
        self._db.execute("DELETE FROM parts WHERE document_id = ?", (document_id,))
        self._db.executemany(
            "INSERT INTO parts (document_id, number, url, text, markdown, fields) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (document_id, position, url, body.text, body.stored_markdown, fields_to_json(fields))
                for position, url, body, fields in parts
            ],
        )

    def _rewrite_from(self, document_id: int, parts: Sequence[_Part]) -> None:
        fields: dict[str, Any] = {}
        for part in parts:  # the first page that has a field gives its value
            fields |= {name: value for name, value in part.fields.items() if name not in fields}
        self._db.execute("UPDATE documents SET fields = ? WHERE id = ?", (fields_to_json(fields), document_id))
        body = joined([part.body for part in parts])
        self._rewrite(document_id, self._boilerplate.trim(host_of(parts[0].url), body))

    def _rewrite(self, document_id: int, body: Body) -> None:
        title, summary = self._db.execute(
            "SELECT title, summary FROM documents WHERE id = ?", (document_id,)
        ).fetchone()
        self._db.execute(
            "UPDATE documents SET text = ?, markdown = ?, summary = ? WHERE id = ?",
            (body.text, body.stored_markdown, self._summary(title, body.text, summary), document_id),
        )
        index_document(self._db, document_id)

    def _summary(self, title: str, text: str, before: str) -> str:
        """A summary of a text that has changed."""
        self._topic = self._topic or read_job(self._db).topic
        return summarize(title, text, self._topic.weigh if self._topic else lambda _: 0.0) or before


def _values(page: Document) -> dict[str, Any]:
    return asdict(page) | {
        "markdown": Body(page.text, page.markdown).stored_markdown,
        "fields": fields_to_json(page.fields),
    }


def _is_repeat(new: _Part, stored: _Part) -> bool:
    known, lines = set(stored.body.text.split("\n")), new.body.text.split("\n")
    least = SAME_PAGE if {new.position, stored.position} == {1, 2} else 1.0
    return sum(len(line) for line in lines if line in known) >= least * sum(map(len, lines))


def _part_of(page: Document) -> _Part:
    return _Part(position_of(page.url, page.part), page.url, Body(page.text, page.markdown), page.fields)
