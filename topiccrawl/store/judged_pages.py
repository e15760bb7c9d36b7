"""Reads the pages that can be judged again with no parsing: the documents, kept or not, and the near misses."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from topiccrawl.records import Kind, Page
from topiccrawl.store.marks import MarkTable
from topiccrawl.store.near_misses import page_in

MOST_RELATED = 60  # further pages of one article that no document holds

AMONG = "(SELECT value FROM json_each(?))"
_DOCUMENTS = f"""SELECT documents.url, title, text, section, tags, kept, outcomes.score
FROM documents JOIN frontier USING (url) JOIN outcomes ON url_id = frontier.id
WHERE outcomes.score IS NOT NULL AND documents.url IN {AMONG} ORDER BY documents.id"""
_NEAR_MISSES = f"""SELECT page, near_miss_pages.score FROM frontier CROSS JOIN near_miss_pages ON frontier.id = url_id
WHERE url IN {AMONG} AND reason = 'off-topic' AND url NOT IN (SELECT url FROM documents)
AND url NOT IN (SELECT url FROM copies) AND url NOT IN (SELECT url FROM parts) ORDER BY url_id"""
_OWN_SCORE = "coalesce(untaught, score)"
_SCORED = """SELECT url FROM outcomes INDEXED BY outcomes_scores CROSS JOIN frontier ON frontier.id = url_id
WHERE read_as IN ('kept', 'off-topic')"""
_WITH_NOTICE = f"""
SELECT attached.url FROM documents CROSS JOIN attached ON document_id = id WHERE documents.url IN {AMONG}
UNION SELECT documents.url FROM attached CROSS JOIN documents ON id = document_id WHERE attached.url IN {AMONG}"""


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgedPage:
    """A page, and how it stands."""

    page: Page
    score: float
    kept: bool


def judged_pages(connection: sqlite3.Connection, urls: Collection[str]) -> Iterator[JudgedPage]:
    """Each page at these URLs once, without its copies and parts."""
    for url, title, text, section, tags, kept, score in connection.execute(_DOCUMENTS, among(urls)):
        yield JudgedPage(
            page=Page(url, Kind.DOCUMENT, title, text, section=section, tags=tags), score=score, kept=bool(kept)
        )
    for page, score in connection.execute(_NEAR_MISSES, among(urls)):
        yield JudgedPage(page=page_in(page), score=score, kept=False)


def near_threshold(connection: sqlite3.Connection, threshold: float, count: int) -> set[str]:
    """So many pages on each side whose own scores are nearest to it."""
    sides = (f"{_OWN_SCORE} >= ? ORDER BY {_OWN_SCORE}", f"{_OWN_SCORE} < ? ORDER BY {_OWN_SCORE} DESC")
    return {row[0] for side in sides for row in connection.execute(f"{_SCORED} AND {side} LIMIT ?", (threshold, count))}


def turned_by_marks(connection: sqlite3.Connection, threshold: float) -> set[str]:
    """The pages that what marks teach has taken across the threshold."""
    return {row[0] for row in connection.execute(f"{_SCORED} AND ({_OWN_SCORE} >= ?1) != (score >= ?1)", (threshold,))}


def with_relatives(connection: sqlite3.Connection, urls: Iterable[str]) -> set[str]:
    """These URLs and those whose fate is tied to theirs: copies, parts, a notice's files, and a file's notice."""
    found: set[str] = set()
    new = set(urls)
    while new:
        found |= new
        tied = {row[0] for row in connection.execute(_WITH_NOTICE, among(new) * 2)}
        new = tied.union(*map(MarkTable(connection).addresses, new)) - found
    return found


def beginning_like(connection: sqlite3.Connection, start: str) -> list[str]:
    """The first URLs that begin so, as the pages of one article do."""
    query = "SELECT url FROM frontier WHERE url BETWEEN ?1 AND ?1 || '~' LIMIT ?2"
    return [row[0] for row in connection.execute(query, (start, MOST_RELATED))]


def kept_titles(connection: sqlite3.Connection, urls: Collection[str] | None = None) -> dict[str, str]:
    """The title of each kept document, or of those at these URLs, by its URL."""
    which, values = ("", ()) if urls is None else (f"AND url IN {AMONG}", among(urls))
    return dict(
        map(tuple, connection.execute(f"SELECT url, title FROM documents WHERE kept {which} ORDER BY id", values))
    )


def among(urls: Iterable[str]) -> tuple[str]:
    """The value for `AMONG`."""
    return (json.dumps(list(urls)),)
