"""Reads the pages that can be judged again with no parsing: the documents, kept or not, and the near misses."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from topiccrawl.records import Kind, Page
from topiccrawl.store.near_misses import page_in

_DOCUMENTS = """SELECT documents.url, title, text, section, tags, kept, outcomes.score
FROM documents JOIN frontier USING (url) JOIN outcomes ON url_id = frontier.id
WHERE outcomes.score IS NOT NULL ORDER BY documents.id"""
_NEAR_MISSES = """SELECT page, near_miss_pages.score FROM near_miss_pages JOIN frontier ON frontier.id = url_id
WHERE reason = 'off-topic' AND url NOT IN (SELECT url FROM documents)
AND url NOT IN (SELECT url FROM copies) AND url NOT IN (SELECT url FROM parts) ORDER BY url_id"""


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgedPage:
    """A page, and how it stands."""

    page: Page
    score: float
    kept: bool


def judged_pages(connection: sqlite3.Connection) -> Iterator[JudgedPage]:
    """Each page once, without its copies and parts."""
    for url, title, text, section, tags, kept, score in connection.execute(_DOCUMENTS):
        yield JudgedPage(
            page=Page(url, Kind.DOCUMENT, title, text, section=section, tags=tags), score=score, kept=bool(kept)
        )
    for page, score in connection.execute(_NEAR_MISSES):
        yield JudgedPage(page=page_in(page), score=score, kept=False)


def kept_titles(connection: sqlite3.Connection) -> dict[str, str]:
    """The title of each kept document, by its URL."""
    return dict(map(tuple, connection.execute("SELECT url, title FROM documents WHERE kept ORDER BY id")))
