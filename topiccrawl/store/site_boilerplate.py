"""Learns the paragraphs that a host repeats around its articles, and trims them off.

Only the start and the end of a body are trimmed. What repeats in the middle, such as a manual's headings or
lines of code, is part of the document, and so is every code block and table.
"""

import sqlite3

from topiccrawl.store.bodies import Body
from topiccrawl.text.fingerprints import fingerprint

REPEATS = 3  # different documents of one host
HEAD, TAIL = 3, 8  # paragraphs at each end that are counted
SHORTEST = 6  # characters: a closing brace or a "Notes" heading repeats without being boilerplate


class SiteBoilerplate:
    """The counts of paragraphs at the edges of each host's documents."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def learn(self, document_id: int, host: str, text: str) -> set[int]:
        """Counts a new document's first and last paragraphs. Returns the documents that now need trimming."""
        paragraphs = text.split("\n")
        affected: set[int] = set()
        for paragraph in {*paragraphs[:HEAD], *paragraphs[-TAIL:]}:
            if len(paragraph) >= SHORTEST and len(documents := self._documents_with(host, paragraph)) < REPEATS:
                self._connection.execute(
                    "INSERT OR IGNORE INTO blocks VALUES (?, ?)", (fingerprint(f"{host} {paragraph}"), document_id)
                )
                if len(documents | {document_id}) == REPEATS:
                    affected |= documents | {document_id}
        return affected

    def trim(self, host: str, body: Body) -> Body:
        """The body without site boilerplate at its ends. One that is all boilerplate stays whole."""
        paragraphs = body.text.split("\n")
        return body.without(
            self._count_leading(host, paragraphs[:HEAD]), self._count_leading(host, paragraphs[: -TAIL - 1 : -1])
        )

    def _count_leading(self, host: str, paragraphs: list[str]) -> int:
        """How many paragraphs at the start are boilerplate, including short ones that stand before boilerplate."""
        count = 0
        for number, paragraph in enumerate(paragraphs, 1):
            if len(paragraph) >= SHORTEST:
                if len(self._documents_with(host, paragraph)) < REPEATS:
                    break
                count = number
        return count

    def _documents_with(self, host: str, paragraph: str) -> set[int]:
        rows = self._connection.execute(
            "SELECT document_id FROM blocks WHERE fingerprint = ?", (fingerprint(f"{host} {paragraph}"),)
        )
        return {document_id for (document_id,) in rows}
