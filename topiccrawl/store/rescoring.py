"""Reads and changes the rows that a rescore concerns. The caller commits."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from topiccrawl.job import JobState
from topiccrawl.records import Kind, Page, Reason, Role, Verdict
from topiccrawl.relevance.profile import Profile
from topiccrawl.store.index import index_document
from topiccrawl.store.judged_pages import among

_READ_PAGES = """
SELECT url_id, url, anchor, role, depth, read_as, fingerprint, fetched_at
FROM outcomes JOIN frontier ON frontier.id = url_id
WHERE read_as IN ('kept', 'off-topic', 'list', 'duplicate', 'part', 'noindex') {} ORDER BY outcomes.id"""
_ADDRESSES = """
SELECT id AS document_id, url, 'kept' AS relation FROM documents WHERE 1 {0}
UNION ALL SELECT document_id, url, 'duplicate' FROM copies WHERE 1 {0}
UNION ALL SELECT document_id, url, 'part' FROM parts WHERE url NOT IN (SELECT url FROM documents) {0}
ORDER BY document_id"""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadPage:
    """A page that the crawl has read and scored."""

    url_id: int
    url: str
    anchor: str
    role: Role
    depth: int
    read_as: Reason  # its reason after the last visit that read it
    fingerprint: int | None
    fetched_at: str

    @property
    def is_list(self) -> bool:
        """A list has no fingerprint. That still shows it after a threshold of 0 has kept it."""
        return self.read_as is Reason.LIST or self.fingerprint is None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredDocument:
    """A document, kept or not, with all its URLs."""

    id: int
    url: str
    title: str
    text: str
    kept: bool
    relations: dict[str, Reason]  # what each URL is to the document: KEPT, DUPLICATE or PART


class RescoreTables:
    """A crawl's verdicts and documents, as a rescore needs them: all, or those at some `urls`."""

    def __init__(self, connection: sqlite3.Connection, urls: Collection[str] | None = None) -> None:
        self._only = "" if urls is None else "AND url IN (SELECT value FROM json_each(?1))"
        self._urls = () if urls is None else among(urls)
        connection.row_factory = sqlite3.Row
        self._db = connection

    def read_pages(self) -> list[ReadPage]:
        """The pages whose fate depends on the topic, in the order in which their visits ended."""
        return [
            ReadPage(role=Role(row.pop("role")), read_as=Reason(row.pop("read_as")), **row)
            for row in map(dict, self._db.execute(_READ_PAGES.format(self._only), self._urls))
        ]

    def attached(self) -> list[tuple[str, str]]:
        """The URL of each document that has files, with that of each file."""
        query = f"SELECT (SELECT url FROM documents WHERE id = document_id), url FROM attached WHERE 1 {self._only}"
        return list(map(tuple, self._db.execute(query, self._urls)))

    def save_verdicts(self, topic_key: str) -> None:
        """Saves each page's present verdict under this topic, so that going back to it gives the same result."""
        self._db.execute(
            """INSERT OR REPLACE INTO verdicts SELECT ?, url_id, fingerprint, coalesce(untaught, score), terms
            FROM outcomes WHERE score IS NOT NULL""",
            (topic_key,),
        )

    def saved_verdict(self, topic_key: str, page: ReadPage) -> Verdict | None:
        """The page's verdict under this topic, if one was saved and the page has not changed since."""
        row = self._db.execute(
            """SELECT saved.score, saved.terms, vector FROM verdicts AS saved JOIN outcomes USING (url_id)
            WHERE topic = ? AND url_id = ? AND saved.fingerprint IS ?""",
            (topic_key, page.url_id, page.fingerprint),
        ).fetchone()
        return Verdict(row["score"], json.loads(row["terms"]), vector=row["vector"]) if row else None

    def own_verdict(self, page: ReadPage) -> Verdict | None:
        """The page's present verdict, before any mark."""
        query = "SELECT coalesce(untaught, score), terms, vector FROM outcomes WHERE url_id = ? AND score IS NOT NULL"
        row = self._db.execute(query, (page.url_id,)).fetchone()
        return Verdict(row[0], json.loads(row[1]), vector=row[2]) if row else None

    def save_profile(self, topic_key: str, profile: Profile) -> None:
        """Saves what was learned under this topic, for going back to it."""
        self._db.execute(
            "INSERT OR REPLACE INTO profiles VALUES (?, ?)",
            (topic_key, JobState(profile=profile).to_stored()["profile"]),
        )

    def saved_profile(self, topic_key: str) -> Profile | None:
        """What was learned under this topic, if the crawl has had it."""
        row = self._db.execute("SELECT profile FROM profiles WHERE topic = ?", (topic_key,)).fetchone()
        return JobState.from_stored(dict(row)).profile if row else None

    def set_verdict(self, page: ReadPage, verdict: Verdict | None, *, on_topic: bool) -> None:
        """Replaces the page's score and terms. None means that it could not be scored."""
        score, terms = (verdict.score, json.dumps(verdict.terms, ensure_ascii=False)) if verdict else (None, None)
        self._db.execute(
            """UPDATE outcomes SET score = ?, terms = ?, untaught = ?, on_topic = ?,
            vector = coalesce(nullif(?, ''), vector) WHERE url_id = ?""",
            (score, terms, verdict and verdict.untaught, on_topic, verdict and verdict.vector, page.url_id),
        )

    def set_reason(self, page: ReadPage, reason: Reason, detail: str = "") -> None:
        """Changes why a URL is done. A URL whose last visit failed keeps the reason and detail of the failure."""
        is_done = self._db.execute(
            """UPDATE frontier SET reason = ?1 WHERE id = ?2
            AND reason = (SELECT read_as FROM outcomes WHERE url_id = ?2)""",
            (reason, page.url_id),
        ).rowcount
        self._db.execute(
            "UPDATE outcomes SET read_as = ?, detail = iif(?, ?, detail) WHERE url_id = ?",
            (reason, is_done, detail, page.url_id),
        )

    def stored_page(self, url: str) -> Page | None:
        """The document that this URL belongs to, as a page that can be scored."""
        row = self._db.execute(
            """SELECT title, text, section, tags, series FROM documents WHERE url = ?1 OR id IN
            (SELECT document_id FROM copies WHERE url = ?1 UNION SELECT document_id FROM parts WHERE url = ?1)""",
            (url,),
        ).fetchone()
        return Page(url, Kind.DOCUMENT, **dict(row)) if row else None

    def documents(self) -> Iterator[StoredDocument]:
        """Every document, read one at a time. The caller may change each as it comes."""
        for document_id, addresses in groupby(
            self._db.execute(_ADDRESSES.format(self._only), self._urls).fetchall(), lambda row: row["document_id"]
        ):
            url, title, text, kept = self._db.execute(
                "SELECT url, title, text, kept FROM documents WHERE id = ?", (document_id,)
            ).fetchone()
            relations = {row["url"]: Reason(row["relation"]) for row in addresses}
            yield StoredDocument(id=document_id, url=url, title=title, text=text, kept=bool(kept), relations=relations)

    def update_document(
        self, document: StoredDocument, *, kept: bool, score: float | None, summary: str | None
    ) -> None:
        """Keeps or hides a document, in the search index too. A score or a summary of None stays as it is."""
        self._db.execute(
            "UPDATE documents SET kept = ?, score = coalesce(?, score), summary = coalesce(?, summary) WHERE id = ?",
            (kept, score, summary, document.id),
        )
        if kept != document.kept:
            index_document(self._db, document.id)

    def set_document_score(self, document: StoredDocument, score: float) -> None:
        """Replaces a document's score alone."""
        self._db.execute("UPDATE documents SET score = ?1 WHERE id = ?2 AND score != ?1", (score, document.id))
