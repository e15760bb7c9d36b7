"""Finds documents by a question's meaning, in a crawl whose scorer is `semantic`."""

import sqlite3
import threading
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache, cached

from topiccrawl.errors import ArgumentError
from topiccrawl.relevance.encoder import Vectors, encoder_of, unpacked
from topiccrawl.store.job_state import read_job
from topiccrawl.store.passages import Cut

NEAR = 0.4  # the least cosine
MOST_DOCUMENTS, MOST_PASSAGES = 200, 12


class Question:
    """A question's vector."""

    def __init__(self, model: str, text: str) -> None:
        self._encoder = encoder_of(model)
        self._vector = self._encoder.encode([text])[0]

    def documents(self, connection: sqlite3.Connection) -> list[int]:
        """The ids of the nearest ones, the nearest first."""
        ids, vectors = _document_vectors(connection)
        nearness = vectors @ self._vector if ids else np.zeros(0)
        return [ids[at] for at in np.argsort(-nearness)[:MOST_DOCUMENTS] if nearness[at] >= NEAR]

    def passage(self, passages: Sequence[Cut]) -> Cut:
        """The nearest of the first passages of a document's first sections."""
        firsts = [each for at, each in enumerate(passages) if not at or each.headings != passages[at - 1].headings]
        read = (passages if len(passages) <= MOST_PASSAGES else firsts)[:MOST_PASSAGES]
        if len(read) == 1:
            return read[0]
        return read[int(np.argmax(self._encoder.encode([each.markdown for each in read]) @ self._vector))]


def question_of(connection: sqlite3.Connection, text: str) -> Question | None:
    """None unless the crawl has judged by meaning, and its model can be loaded here."""
    job = read_job(connection)
    is_semantic = job.options and job.options.scorer == "semantic" and job.model
    try:
        return Question(job.model, text) if is_semantic else None
    except ArgumentError:
        return None


def _state(connection: sqlite3.Connection) -> tuple[object, ...]:
    counts = connection.execute("SELECT max(at), (SELECT max(id) FROM documents) FROM touched").fetchone()
    job = read_job(connection)
    return (job.stamp, job.topic_version, *counts)


@cached(LRUCache(1), key=_state, lock=threading.Lock())
def _document_vectors(connection: sqlite3.Connection) -> tuple[list[int], Vectors]:
    rows = connection.execute(
        """SELECT documents.id, vector FROM documents JOIN frontier USING (url) JOIN outcomes ON url_id = frontier.id
        WHERE vector != ''"""
    ).fetchall()
    return [row[0] for row in rows], unpacked(row[1] for row in rows) if rows else np.zeros(0, np.float32)
