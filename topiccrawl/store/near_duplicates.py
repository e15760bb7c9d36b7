"""Finds the stored document that a page is a copy of, through an index of its clauses."""

import heapq
import re
import sqlite3
from collections import Counter
from collections.abc import Set

from topiccrawl.records import Document
from topiccrawl.store.copies import may_share_text, substance
from topiccrawl.text.fingerprints import fingerprint
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import host_of

INDEXED_CLAUSES = 8  # a text that shares 80% of its clauses almost certainly shares one of these
CANDIDATES = 6
COMMON_CLAUSE = 20  # the most documents that are looked up for one clause
READ_CHARACTERS = 50_000
FEW_FIGURES = 5  # with fewer numbers than this in a text, its numbers are not compared

_CLAUSE = re.compile(r"[^\n。！？；，、：.!?;,:]{6,}")
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_FIGURE = re.compile(r"\d+")


def clause_fingerprints(text: str) -> list[int]:
    """The fingerprints of a sample of a text's clauses. Near-duplicates have nearly the same sample."""
    clauses = {clause.replace(" ", "") for clause in _CLAUSE.findall(normalize(text[:READ_CHARACTERS]))} or {text}
    # Notices in one form share all these, so the whole text's own tells which of them a copy is of.
    return [*heapq.nsmallest(INDEXED_CLAUSES, map(fingerprint, clauses)), fingerprint(text)]


def similarity(one: str, other: str) -> float:
    """How much two texts have in common. Reports in the same words are told apart by their figures."""
    if one == other:
        return 1.0
    if 2 * min(len(one), len(other)) < max(len(one), len(other)):
        return 0.0
    texts = [normalize(text[:READ_CHARACTERS]) for text in (one, other)]
    figures = [set(_FIGURE.findall(text)) for text in texts]
    fewest = min(map(len, figures))
    same_figures = len(figures[0] & figures[1]) / fewest if fewest >= FEW_FIGURES else 1.0
    return min(same_figures, _overlap(*map(_runs, texts)))


def _runs(text: str) -> set[tuple[str, ...]]:
    tokens = _TOKEN.findall(text)
    return set(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False)) or {tuple(tokens)}


def _overlap(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / max(len(one), len(other))


class NearDuplicates:
    """The index of a crawl's documents by their clauses."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def original_of(self, document: Document, fingerprints: list[int], besides: int = 0) -> tuple[int, str] | None:
        """The id and URL of the stored document with the same content, if there is one."""
        execute = self._connection.execute
        votes = Counter(
            document_id
            for clause in fingerprints
            for (document_id,) in execute(
                "SELECT document_id FROM clauses WHERE fingerprint = ? LIMIT ?", (clause, COMMON_CLAUSE)
            )
        )
        for document_id, count in votes.most_common(CANDIDATES):
            if document_id == besides or 2 * count < min(len(fingerprints), INDEXED_CLAUSES) - 1:
                continue
            url, title, published, text = execute(
                "SELECT url, title, published, text FROM documents WHERE id = ?", (document_id,)
            ).fetchone()
            same_host = host_of(url) == host_of(document.url)
            is_reissued = same_host and None not in (published, document.published) and published != document.published
            if is_reissued or not may_share_text(title, document.title, len(text), same_host=same_host):
                continue
            if text == document.text or substance(text) == substance(document.text):
                return document_id, url
        return None

    def index(self, document_id: int, fingerprints: list[int]) -> None:
        """Indexes a document, so that its near-duplicates are found later."""
        self._connection.executemany(
            "INSERT OR IGNORE INTO clauses VALUES (?, ?)", ((clause, document_id) for clause in fingerprints)
        )
