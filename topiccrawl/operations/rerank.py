"""Puts a search engine's hits in the order of their real content."""

import json
import sqlite3
from dataclasses import dataclass

from topiccrawl.operations.why import explain
from topiccrawl.records import Reason
from topiccrawl.store.database import read_value


@dataclass(frozen=True, slots=True)
class RankedHit:
    """One hit. `was` is its place in the engines' order, from 1 on."""

    was: int
    url: str
    title: str
    score: float | None
    dropped: str | None  # why it is dead, a duplicate or off-topic


def reranked(connection: sqlite3.Connection, threshold: float) -> list[RankedHit]:
    """The hits of a crawl from a query: the best first, and those that are dropped last."""
    hits, seen = [], set()
    for was, (url, title) in enumerate(json.loads(read_value(connection, "hits") or "[]"), 1):
        end = explain(connection, url)
        while end.target:
            end = end.target
        content = end.detail if end.reason in (Reason.DUPLICATE, Reason.PART) else end.url
        dropped = None
        if end.score is None or end.reason in (Reason.FEED, Reason.NOINDEX, Reason.NO_TEXT):
            dropped = end.detail or end.reason or "no answer"
        elif end.score < threshold:
            dropped = Reason.OFF_TOPIC.value
        elif content in seen:
            dropped = Reason.DUPLICATE.value
        else:
            seen.add(content)
        headline = connection.execute("SELECT title FROM documents WHERE url = ?", (content,)).fetchone()
        hits.append(RankedHit(was, end.url, headline[0] if headline else title, end.score, dropped))
    return sorted(hits, key=lambda hit: (hit.dropped is not None, 0 if hit.dropped else -(hit.score or 0)))
