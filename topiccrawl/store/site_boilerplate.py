"""Learns the lines that most of a host's pages begin or end with, and trims them off.

What repeats in the middle, such as a manual's headings or lines of code, is part of the document, and so is every
code block and table. A line that proves rarer as more pages come is given back.
"""

import json
import sqlite3
from collections.abc import Sequence
from itertools import takewhile

from topiccrawl.store.bodies import Body
from topiccrawl.text.fingerprints import fingerprint

FEWEST = 3  # pages
BECOMES, STAYS = 0.6, 0.5  # shares of the host's pages. The gap spares the documents a rewrite at every page
HEAD, TAIL = 3, 8  # lines at each end that are counted
SHORTEST = 6  # characters: a closing brace or a "Notes" heading repeats without being boilerplate
SAMPLE = 40  # pages of a host, up to which off-topic ones count. The kept ones may all be of one kind


def edges_of(host: str, text: str) -> tuple[int, ...]:
    """The fingerprints of the lines that may be boilerplate, and of the empty one, which stands for the page."""
    lines = text.split("\n")
    return tuple(_key(host, line) for line in {"", *filter(_may_go, (*lines[:HEAD], *lines[-TAIL:]))})


class SiteBoilerplate:
    """The counts of the lines at the edges of each host's pages."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def learn(self, host: str, edges: Sequence[int], document_id: int | None = None) -> list[int]:
        """Counts a page once. Returns the documents that must be trimmed anew."""
        key = _key(host, "")
        (pages,) = self._db.execute("SELECT pages FROM edges WHERE fingerprint = ?", (key,)).fetchone() or (0,)
        if document_id is None and pages >= SAMPLE:
            return []
        if document_id is not None:
            insert = "INSERT OR IGNORE INTO blocks VALUES (?, ?)"
            is_new = self._db.execute(insert, (key, document_id)).rowcount
            self._db.executemany(insert, ((edge, document_id) for edge in edges))
            if not is_new:
                return []
        self._db.executemany(
            "INSERT INTO edges VALUES (?, 1, NULL) ON CONFLICT (fingerprint) DO UPDATE SET pages = pages + 1",
            zip(edges),
        )
        turned = self._db.execute(
            """UPDATE edges SET boilerplate_of = ? WHERE fingerprint IN (SELECT value FROM json_each(?))
            AND boilerplate_of IS NULL AND pages >= ? RETURNING fingerprint""",
            (host, json.dumps([edge for edge in edges if edge != key]), max(FEWEST, BECOMES * (pages + 1))),
        ).fetchall()
        turned += self._db.execute(
            "UPDATE edges SET boilerplate_of = NULL WHERE boilerplate_of = ? AND pages <= ? RETURNING fingerprint",
            (host, STAYS * (pages + 1)),
        ).fetchall()
        having = "SELECT DISTINCT document_id FROM blocks WHERE fingerprint IN (SELECT value FROM json_each(?))"
        return [row[0] for row in self._db.execute(having, (json.dumps([row[0] for row in turned]),))] if turned else []

    def trim(self, host: str, body: Body) -> Body:
        """The body without site boilerplate at its ends. One that is all boilerplate stays whole."""
        known = {row[0] for row in self._db.execute("SELECT fingerprint FROM edges WHERE boilerplate_of = ?", (host,))}
        lines = body.text.split("\n") if known else []
        ends = (lines[:HEAD], lines[: -TAIL - 1 : -1])
        return body.without(*(len(list(takewhile(lambda line: _key(host, line) in known, end))) for end in ends))


def _may_go(line: str) -> bool:
    """A label stays with what follows it."""
    return len(line) >= SHORTEST and line[-1] not in ":："


def _key(host: str, line: str) -> int:
    return fingerprint(f"{host} {line}")
