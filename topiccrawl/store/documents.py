"""Stores kept pages as documents: an article's copies and further pages share one document."""

import dataclasses
import json
import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from topiccrawl.extraction.html.series import first_page_urls, is_one_headline, position_of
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
from topiccrawl.store.site_boilerplate import SiteBoilerplate, edges_of
from topiccrawl.urls import host_of, site_of

_COLUMNS = (
    *("url", "host", "site", "title", "summary", "score", "published", "fetched_at", "language", "author", "source"),
    *("canonical", "series", "section", "tags", "added_at", "text", "markdown", "anchors", "fields", "whole"),
)
# `a_1.html` may be `a.html` again, but for a line such as a count of views. Pages that differ share only a lead-in.
SAME_PAGE = 0.9  # the share of a page's characters that are in lines of the other
_INSERT = f"INSERT INTO documents ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"
_INHERIT_DATE = """UPDATE documents SET published = (
    SELECT min(published) FROM attached JOIN documents AS page ON page.id = document_id WHERE attached.url = ?1
) WHERE url = ?1 AND published IS NULL AND url IN (SELECT url FROM attached WHERE url = ?1)"""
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
        host, whole = host_of(document.url), document
        own = self._db.execute(_OWNER, (document.url,)).fetchone()
        if own:
            self._learn(host, whole.text, own[0])
        body = self._boilerplate.trim(host, Body(document.text, document.markdown))
        if (text := body.text) != document.text:
            summary = self._summary(document.title, text, document.summary)
            document = replace(document, text=text, markdown=body.stored_markdown or "", summary=summary)
        fingerprints = clause_fingerprints(text)

        if own:
            return self._revisit(own[0], outcome, document, whole, fingerprints)
        self._db.execute("DELETE FROM copies WHERE url = ?", (document.url,))

        is_split = self._db.execute("SELECT 1 FROM marks WHERE url = ? AND verdict", (document.url,)).fetchone()
        series = self._article_of(document)
        before = self._history.standing(series[0]) if series else None
        if series and before and (first_url := self._join(series[0], whole)):
            self._attach(series[0], document.files)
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
        if not is_split and (original := series or self._near_duplicates.original_of(document, fingerprints)):
            self._db.execute("INSERT OR REPLACE INTO copies VALUES (?, ?)", (document.url, original[0]))
            if self._db.execute("UPDATE documents SET kept = 1 WHERE id = ? AND NOT kept", original[:1]).rowcount:
                index_document(self._db, original[0])
            return replace(outcome, reason=Reason.DUPLICATE, detail=original[1], document=None)
        derived = {"host": host, "site": site_of(host), "added_at": document.fetched_at, "whole": _packed(whole, text)}
        document_id = self._db.execute(_INSERT, _values(document) | derived).lastrowid
        assert document_id
        if document.series:
            self._set_parts(document_id, [_part_of(whole)])
        self._near_duplicates.index(document_id, fingerprints)
        index_document(self._db, document_id)
        self._history.add(document_id, is_news=outcome.is_news)
        self._attach(document_id, document.files)
        self._db.execute(_INHERIT_DATE, (document.url,))
        self._learn(host, whole.text, document_id)
        return replace(outcome, document=document)

    def count_edges(self, url: str, edges: Sequence[int]) -> None:
        """Lets a page that is not kept show what its host's pages have in common."""
        self._trim_again(self._boilerplate.learn(host_of(url), edges))

    def follow_file(self, url: str, target: str) -> None:
        """An attachment's link may lead to a download script, which redirects."""
        self._db.execute("UPDATE OR IGNORE attached SET url = ? WHERE url = ?", (target, url))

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

    def _revisit(
        self, document_id: int, outcome: Outcome, page: Document, whole: Document, fingerprints: list[int]
    ) -> Outcome:
        """Replaces what a document has from this URL. The reason is `unchanged` if that tells nothing new."""
        values = _values(page) | {"id": document_id, "whole": _packed(whole, page.text)}
        before = self._history.standing(document_id)
        if not self._parts(document_id):
            self._db.execute("DELETE FROM attached WHERE document_id = :id", values)
        was_hidden = self._db.execute("UPDATE documents SET kept = 1 WHERE id = :id AND NOT kept", values).rowcount
        self._db.execute(
            """UPDATE documents SET title = :title, summary = :summary, text = :text, markdown = :markdown,
                score = :score, language = :language, author = :author, source = :source, section = :section,
                tags = :tags, fields = :fields, whole = :whole, anchors = :anchors, gone_at = NULL,
                published = coalesce(:published, published)
            WHERE url = :url""",
            values,
        )
        self._db.execute("UPDATE documents SET fetched_at = :fetched_at WHERE id = :id", values)
        update_part = "UPDATE parts SET text = :text, markdown = :markdown, fields = :fields WHERE url = :url"
        self._attach(document_id, page.files)
        if self._db.execute(update_part, _values(whole)).rowcount:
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

    def _attach(self, document_id: int, files: Sequence[str]) -> None:
        for link in files:
            moved = self._db.execute(
                "SELECT detail FROM urls WHERE url = ? AND reason = 'redirect'", (link,)
            ).fetchone()
            self._db.execute(
                "INSERT OR IGNORE INTO attached VALUES (?, ?)", (document_id, url := moved[0] if moved else link)
            )
            self._db.execute(_INHERIT_DATE, (url,))

    def _learn(self, host: str, text: str, document_id: int) -> None:
        if self._learn_boilerplate:
            self._trim_again(self._boilerplate.learn(host, edges_of(host, text), document_id))

    def _trim_again(self, ids: Sequence[int]) -> None:
        for document_id in ids:
            if parts := self._parts(document_id):
                self._rewrite_from(document_id, parts)
                continue
            (host,) = self._db.execute("SELECT host FROM documents WHERE id = ?", (document_id,)).fetchone()
            body = self._boilerplate.trim(host, whole := self._whole(document_id))
            self._db.execute("UPDATE documents SET whole = ? WHERE id = ?", (_packed(whole, body.text), document_id))
            self._rewrite(document_id, body)

    def _article_of(self, page: Document) -> tuple[int, str] | None:
        """The id and URL of the stored article that this page belongs to."""
        names = first_page_urls(page.url) if page.series else ()
        query = f"SELECT id, url, title FROM documents WHERE url = ?1 OR series IN (?1{', ?' * len(names)})"
        rows = self._db.execute(query, (page.series or page.url, *names))
        return next(((found, url) for found, url, title in rows if is_one_headline(title, page.title)), None)

    def _join(self, document_id: int, page: Document) -> str | None:
        """Adds a page to its article, and returns the article's URL; None if it has that page already."""
        if not (parts := self._parts(document_id)):  # the first page had no pager
            url, fields = self._db.execute("SELECT url, fields FROM documents WHERE id = ?", (document_id,)).fetchone()
            parts = [_Part(1, url, self._whole(document_id), fields_from_json(fields))]
            self._set_parts(document_id, parts)
            self._db.execute("UPDATE documents SET series = url WHERE id = ?", (document_id,))
        new = _part_of(page)
        if any(part.position == new.position or _is_repeat(new, part) for part in parts):
            return None
        parts = sorted([*parts, new], key=lambda part: part.position)
        self._set_parts(document_id, parts)
        if parts[0] is new:
            self._db.execute(
                """UPDATE documents SET url = :url, title = :title, summary = :summary, anchors = :anchors,
                    published = coalesce(:published, published), author = coalesce(:author, author),
                    source = coalesce(:source, source) WHERE id = :id""",
                asdict(page) | {"id": document_id},
            )
        self._db.execute("UPDATE documents SET score = max(score, ?) WHERE id = ?", (page.score, document_id))
        self._rewrite_from(document_id, parts)
        return parts[0].url

    def _whole(self, document_id: int) -> Body:
        """A document's body with its site's boilerplate."""
        query = "SELECT whole, text, markdown FROM documents WHERE id = ?"
        whole, *trimmed = self._db.execute(query, (document_id,)).fetchone()
        return Body(*(json.loads(zlib.decompress(whole)) if whole else trimmed))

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
        host = host_of(parts[0].url)
        self._rewrite(document_id, joined([self._boilerplate.trim(host, part.body) for part in parts]))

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


def _packed(whole: Document | Body, trimmed: str) -> bytes | None:
    body = [whole.text, Body(whole.text, whole.markdown).stored_markdown] if whole.text != trimmed else None
    return zlib.compress(json.dumps(body, ensure_ascii=False).encode(errors="replace"), 1) if body else None


def _values(page: Document) -> dict[str, Any]:
    return {field.name: getattr(page, field.name) for field in dataclasses.fields(page)} | {
        "markdown": Body(page.text, page.markdown).stored_markdown,
        "fields": fields_to_json(page.fields),
    }


def _is_repeat(new: _Part, stored: _Part) -> bool:
    known, lines = set(stored.body.text.split("\n")), new.body.text.split("\n")
    least = SAME_PAGE if {new.position, stored.position} == {1, 2} else 1.0
    return sum(len(line) for line in lines if line in known) >= least * sum(map(len, lines))


def _part_of(page: Document) -> _Part:
    return _Part(position_of(page.url, page.part), page.url, Body(page.text, page.markdown), page.fields)
