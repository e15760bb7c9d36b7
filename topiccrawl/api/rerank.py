"""Puts a search engine's hits in the order of their real content."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from topiccrawl.judging.why import explain
from topiccrawl.records import Reason
from topiccrawl.store.database import snapshot
from topiccrawl.store.job_state import read_job
from topiccrawl.store.url_history import title_of


@dataclass(frozen=True, slots=True, kw_only=True)
class RankedHit:
    """One hit. `was` is its place in the engines' order, from 1 on."""

    was: int
    url: str
    title: str
    score: float | None
    dropped: str | None  # why it is dead, a duplicate or off-topic


def reranked(path: Path, threshold: float) -> list[RankedHit]:
    """The hits of a crawl from a query: the best first, and those that are dropped last."""
    with snapshot(path) as connection:
        return _reranked(connection, threshold)


def _reranked(connection: sqlite3.Connection, threshold: float) -> list[RankedHit]:
    hits, seen = [], set()
    for was, (url, title) in enumerate(read_job(connection).hits, 1):
        end = explain(connection, url).end
        content = end.detail if end.reason in (Reason.DUPLICATE, Reason.PART) else end.url
        dropped = None
        if end.score is None or end.reason in (Reason.FEED, Reason.NOINDEX, Reason.NO_TEXT):
            dropped = end.detail or end.reason or "no response"
        elif end.score < threshold:
            dropped = Reason.OFF_TOPIC.value
        elif content in seen:
            dropped = Reason.DUPLICATE.value
        else:
            seen.add(content)
        headline = title_of(connection, content) or title
        hits.append(RankedHit(was=was, url=end.url, title=headline, score=end.score, dropped=dropped))
    return sorted(hits, key=lambda hit: (hit.dropped is not None, 0 if hit.dropped else -(hit.score or 0)))
