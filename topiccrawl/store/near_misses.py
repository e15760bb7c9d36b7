"""Saves near misses: documents that ended off-topic, and that a better-informed scorer may yet keep."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace

from topiccrawl.records import HttpResponse, Kind, NearMiss, Page

NEAR_MISSES = 2000  # saved at most, unless a setting says otherwise
BYTES_EACH = (
    32 * 1024
)  # the bound in bytes is this for each one in the bound in number; a news page takes a little less
_LEVEL = 1  # the fastest, because most near misses are never read again
# Credentials, and what described the body before it was decompressed.
_LEFT_OUT = re.compile(r"cookie|authorization|authenticat|token|-encoding$|^content-length$", re.IGNORECASE)
_STILL_OFF_TOPIC = "near_miss_pages CROSS JOIN frontier ON frontier.id = url_id WHERE reason = 'off-topic'"


def compress(page: Page, response: HttpResponse, score: float) -> NearMiss:
    """A page and its response, as they are saved. The page loses its links, which the response still has."""
    headers = [(name, value) for name, value in response.headers if not _LEFT_OUT.search(name)]
    head = json.dumps([response.status, headers, response.encoding]).encode()
    fields = json.dumps(asdict(replace(page, links=())), ensure_ascii=False).encode(errors="replace")
    return NearMiss(
        score=score,
        title=page.title,
        page=zlib.compress(fields, _LEVEL),
        response=zlib.compress(b"\n".join((head, response.body)), _LEVEL),
    )


def page_in(compressed: bytes) -> Page:
    """The page in `NearMiss.page`."""
    fields = json.loads(zlib.decompress(compressed))
    return Page(**fields | {"kind": Kind(fields["kind"]), "links": ()})


def response_in(url: str, compressed: bytes) -> HttpResponse:
    """The response in `NearMiss.response`."""
    head, _, body = zlib.decompress(compressed).partition(b"\n")
    status, headers, encoding = json.loads(head)
    return HttpResponse(url, status, tuple((name, value) for name, value in headers), body, encoding)


class NearMissTable:
    """The near misses in a crawl's file. The caller commits."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def save(self, url_id: int, near_miss: NearMiss | None) -> None:
        """Replaces a URL's near miss. None deletes it."""
        if near_miss:
            self._db.execute(
                "INSERT OR REPLACE INTO near_miss_pages VALUES (?, ?, ?, ?, ?, ?)",
                (url_id, near_miss.score, near_miss.size, near_miss.title, near_miss.page, near_miss.response),
            )
        else:
            self._db.execute("DELETE FROM near_miss_pages WHERE url_id = ?", (url_id,))

    def pages(self, after: int, count: int) -> list[tuple[int, str, bytes]]:
        """The id, URL and compressed page of the next near misses that are still off-topic."""
        query = f"SELECT url_id, url, page FROM {_STILL_OFF_TOPIC} AND url_id > ? ORDER BY url_id LIMIT ?"
        return self._db.execute(query, (after, count)).fetchall()

    def page(self, url: str) -> Page | None:
        """The saved page of a URL."""
        query = "SELECT page FROM frontier JOIN near_miss_pages ON url_id = frontier.id WHERE url = ?"
        row = self._db.execute(query, (url,)).fetchone()
        return page_in(row[0]) if row else None

    def response(self, url: str) -> HttpResponse | None:
        """The saved response of a URL."""
        query = "SELECT response FROM frontier JOIN near_miss_pages ON url_id = frontier.id WHERE url = ?"
        row = self._db.execute(query, (url,)).fetchone()
        return response_in(url, row[0]) if row else None

    def set_scores(self, scores: Mapping[str, float]) -> None:
        """Replaces the scores of these URLs' near misses."""
        self._db.executemany(
            "UPDATE near_miss_pages SET score = ?2 WHERE url_id = (SELECT id FROM frontier WHERE url = ?1)",
            scores.items(),
        )

    def delete(self, urls: Iterable[str]) -> None:
        """Deletes these URLs' near misses."""
        self._db.executemany(
            "DELETE FROM near_miss_pages WHERE url_id = (SELECT id FROM frontier WHERE url = ?)", zip(urls)
        )

    def trim(self, most: int, most_bytes: int) -> None:
        """Deletes those with the lowest scores, until the rest are within both bounds."""
        count, size = self._db.execute("SELECT count(*), total(size) FROM near_miss_pages").fetchone()
        while count > most or size > most_bytes:
            (freed,) = self._db.execute(
                """DELETE FROM near_miss_pages
                WHERE url_id = (SELECT url_id FROM near_miss_pages ORDER BY score LIMIT 1) RETURNING size"""
            ).fetchone()
            count, size = count - 1, size - freed
