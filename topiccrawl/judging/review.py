"""Chooses the pages whose verdict would teach the most."""

import heapq
import sqlite3
from dataclasses import dataclass

from topiccrawl.errors import ArgumentError
from topiccrawl.extraction.summary import summarize
from topiccrawl.relevance.default import opening_terms
from topiccrawl.relevance.teaching import Sample, most_telling
from topiccrawl.store.job_state import read_job
from topiccrawl.store.judged_pages import judged_pages, near_threshold
from topiccrawl.store.marks import MarkInbox, MarkTable

MOST_ASKED = 100
CANDIDATES = 400  # the pages nearest to the threshold, among which variety is sought


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewPage:
    """A page that the user is asked about."""

    url: str
    title: str
    summary: str
    score: float
    kept: bool


def review(connection: sqlite3.Connection, count: int) -> list[ReviewPage]:
    """Up to `count` unmarked pages, kept or not, the most telling first."""
    if not (isinstance(count, int) and 1 <= count <= MOST_ASKED):
        raise ArgumentError({"count": f"give a number from 1 to {MOST_ASKED}"})
    job = read_job(connection)
    if job.topic is None or job.options is None:
        return []
    threshold, marks = job.options.threshold, MarkTable(connection).verdicts(MarkInbox.beside(connection).waiting())
    pages = heapq.nsmallest(
        CANDIDATES + len(marks),
        judged_pages(connection, near_threshold(connection, threshold, CANDIDATES + len(marks)).union(marks)),
        key=lambda each: -1 if each.page.url in marks else abs(each.score - threshold),
    )
    samples = [Sample(each.score, opening_terms(each.page), marks.get(each.page.url)) for each in pages]
    return [
        ReviewPage(
            url=each.page.url,
            title=each.page.title,
            summary=summarize(each.page.title, each.page.text, job.topic.weigh),
            score=each.score,
            kept=each.kept,
        )
        for each in (pages[at] for at in most_telling(samples, threshold, count))
    ]
