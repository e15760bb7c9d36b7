"""The passages of a crawl's documents for a retrieval index: all of them, or what has changed since a time."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from topiccrawl.errors import NotFoundError
from topiccrawl.store.bodies import Body
from topiccrawl.store.job_state import read_job
from topiccrawl.store.passages import cut, section_at


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    """A part of a document. Of one that is `deleted`, only the `id` is known."""

    id: str
    hash: str = ""  # of its page's address, its title, its headings and its Markdown
    page_url: str = ""
    url: str = ""  # with its section's anchor
    title: str = ""
    headings: list[str] = field(default_factory=list, hash=False)  # the outermost first, without the title
    markdown: str = ""
    deleted: bool = False

    def as_json(self) -> dict[str, Any]:
        """A line of an export."""
        names = (
            ("id", "deleted") if self.deleted else ("id", "hash", "page_url", "url", "title", "headings", "markdown")
        )
        return {name: getattr(self, name) for name in names}


class Passages:
    """Passages are cut when they are asked for, so any size can be had."""

    def __init__(self, connection: sqlite3.Connection, size: int) -> None:
        self._db = connection
        self._size = size
        self._stamp = read_job(connection).stamp  # so that two crawls can share an index

    def of(self, rows: Iterable[sqlite3.Row]) -> Iterator[Passage]:
        """Those of the documents that are not gone."""
        for row in rows:
            yield from () if row["gone_at"] else self._cut(row, row)

    def since(self, time: str, wanted: set[int] | None) -> Iterator[Passage]:
        """What updates an index that was current at this time or later, and holds the `wanted` documents."""
        touched = "SELECT documents.*, shown_at FROM touched JOIN documents ON id = document_id WHERE touched.at >= ?"
        for row in self._db.execute(touched, (time,)):
            is_shown = row["kept"] and not row["gone_at"] and (wanted is None or row["id"] in wanted)
            now = list(self._cut(row, row))
            versions = self._db.execute(
                """SELECT title, text, markdown FROM earlier_versions
                WHERE id IN (SELECT id FROM history WHERE document_id = ? AND written_at >= ?)""",
                (row["id"], time),
            )
            earlier = [{each.id: each.hash for each in self._cut(row, version)} for version in versions]
            # What it was is not known if only its boilerplate has changed, and a PDF's passages move between pages.
            # With a query, it may not have been wanted before.
            is_known = earlier and wanted is None and row["shown_at"] < time and '"page=' not in row["anchors"]
            for passage in now if is_shown else ():
                if not is_known or any(hashes.get(passage.id) != passage.hash for hashes in earlier):
                    yield passage
            current = {passage.id for passage in now}
            every = current.union(*earlier, self._untrimmed_ids(row))
            yield from (Passage(id=name, deleted=True) for name in sorted(every - current if is_shown else every))

    def _untrimmed_ids(self, row: sqlite3.Row) -> list[str]:
        if not row["whole"]:
            return []
        text, markdown = json.loads(zlib.decompress(row["whole"]))
        return [each.id for each in self._cut(row, {"title": row["title"], "text": text, "markdown": markdown})]

    def _cut(self, row: sqlite3.Row, version: Any) -> Iterator[Passage]:
        url, title = row["url"], version["title"]
        for each in cut(Body(version["text"], version["markdown"]).markdown, row["anchors"], self._size):
            yield Passage(
                id=_digest(self._stamp, row["id"], each.name),
                hash=_digest(url, title, each.headings, each.markdown),
                page_url=url,
                url=each.url_in(url),
                title=title,
                headings=each.headings,
                markdown=each.markdown,
            )


def _digest(*values: object) -> str:
    return hashlib.blake2b(json.dumps(values).encode(), digest_size=16).hexdigest()


def section_of(connection: sqlite3.Connection, document_id: int, fragment: str) -> str:
    """The Markdown at an anchor, with the sections within it. Raises NotFoundError."""
    query = "SELECT text, markdown, anchors FROM documents WHERE id = ?"
    text, markdown, anchors = connection.execute(query, (document_id,)).fetchone()
    if not (section := section_at(Body(text, markdown).markdown, anchors, unquote(fragment.removeprefix("#")))):
        raise NotFoundError(f"this document has no section #{fragment.removeprefix('#')}; leave it out to read all")
    return section
