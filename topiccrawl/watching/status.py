"""Counts a stored crawl's URLs and documents."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from topiccrawl.job import Coverage, Progress
from topiccrawl.records import Changes, State
from topiccrawl.run_warnings import RunWarning, WarningKind
from topiccrawl.store.job_state import read_job, read_options
from topiccrawl.store.marks import MarkTable
from topiccrawl.watching.changes import read_changes

LISTED_HOSTS = 10


class Phase(StrEnum):
    """Where a crawl stands."""

    RUNNING = "running"
    PAUSING = "pausing"
    PAUSED = "paused"
    FAILED = "failed"
    FINISHED = "finished"


@dataclass(frozen=True, slots=True, kw_only=True)
class HostYield:
    """How many pages of one host were fetched, and how many were on topic."""

    host: str
    fetched: int
    on_topic: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Asked:
    """What one source of one host was asked."""

    host: str
    source: str
    words: list[str]  # none for an index
    requests: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """A crawl's counts. The harvest rate is on-topic pages divided by fetched URLs."""

    keywords: list[str]
    inferred: bool
    require: list[str]
    learned: list[str]  # the best words first
    learns: bool  # whether the scorer is one that learns
    budget: int  # 0 is no limit
    spent: int  # of the budget, which a refresh renews
    fetched: int
    rendered: int  # of those, in a browser
    on_topic: int
    kept: int
    marks: dict[str, int]  # how many pages are marked "yes", and how many "no"
    harvest_rate: float
    coverage: Coverage | None  # None while nothing can be said
    model: str | None  # of the scorer `semantic`
    states: dict[str, int]
    reasons: dict[str, dict[str, int]]  # by state
    host_count: int
    hosts: list[HostYield]  # the best first
    asked: list[Asked]  # the sites' own searches and indexes
    stopped: str | None  # why the last run ended; None while it runs, or if it was killed
    warnings: list[RunWarning]  # of the last run
    changes: Changes | None  # since the last refresh began, if there was one
    phase: Phase
    running: bool
    progress: Progress | None  # while it runs


class Counts(NamedTuple):
    """What a progress bar shows."""

    spent: int
    budget: int
    kept: int


def read_counts(connection: sqlite3.Connection) -> Counts:
    """Far quicker than `read_status`, which reads every known URL."""
    options = read_options(connection)
    (spent,) = connection.execute(
        "SELECT count(*) FROM outcomes CROSS JOIN frontier ON frontier.id = url_id WHERE charged"
    ).fetchone()
    return Counts(spent=spent, budget=options.max_pages if options else 0, kept=count_kept(connection))


def read_status(connection: sqlite3.Connection, phase: Phase = Phase.FINISHED) -> Status:
    """Counts a crawl's URLs by state, reason and host."""
    states = {state.value: 0 for state in State}
    reasons: dict[str, dict[str, int]] = {}
    for state, reason, count in connection.execute(
        "SELECT state, reason, count(*) FROM urls GROUP BY 1, 2 ORDER BY 3 DESC"
    ):
        states[state] += count
        if reason:
            reasons.setdefault(state, {})[reason] = count
    hosts = [
        HostYield(host=host, fetched=fetched, on_topic=on_topic)
        for host, fetched, on_topic in connection.execute(
            """SELECT host, count(*), sum(on_topic) FROM outcomes CROSS JOIN frontier ON frontier.id = url_id
            WHERE fetched_at IS NOT NULL GROUP BY host ORDER BY 3 DESC, 2 DESC, 1"""
        )
    ]
    fetched, on_topic = sum(host.fetched for host in hosts), sum(host.on_topic for host in hosts)
    job = read_job(connection)
    warnings = list(job.warnings)
    if job.poor_topic and job.topic and job.topic.inferred:
        warnings.append(RunWarning(kind=WarningKind.POOR_TOPIC, count=1))
    return Status(
        keywords=list(job.topic.keywords) if job.topic else [],
        inferred=job.topic.inferred if job.topic else False,
        require=list(job.topic.require) if job.topic else [],
        learned=job.profile.best_words if job.profile else [],
        learns=job.profile is not None,
        **read_counts(connection)._asdict(),
        fetched=fetched,
        rendered=connection.execute("SELECT count(*) FROM outcomes WHERE rendered").fetchone()[0],
        on_topic=on_topic,
        harvest_rate=on_topic / fetched if fetched else 0.0,
        coverage=job.coverage,
        model=job.model if job.options and job.options.scorer == "semantic" else None,
        marks=MarkTable(connection).counts(),
        states=states,
        reasons=reasons,
        host_count=len(hosts),
        hosts=hosts[:LISTED_HOSTS],
        asked=_asked(connection),
        stopped=job.stopped or None,
        warnings=warnings,
        changes=read_changes(connection),
        phase=phase,
        running=(running := phase in (Phase.RUNNING, Phase.PAUSING)),
        progress=job.progress if running else None,
    )


def _asked(connection: sqlite3.Connection) -> list[Asked]:
    queries: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for host, anchor in connection.execute(
        """SELECT host, anchor FROM frontier JOIN outcomes ON url_id = frontier.id
        WHERE role IN ('index', 'search') AND fetched_at IS NOT NULL ORDER BY outcomes.id"""
    ):
        source, _, query = anchor.partition(": ")
        queries[host, source].append(query)
    return [
        Asked(host=host, source=source, words=list(dict.fromkeys(filter(None, words))), requests=len(words))
        for (host, source), words in queries.items()
    ]


def count_fetched(connection: sqlite3.Connection) -> int:
    """How many URLs were requested."""
    return int(connection.execute("SELECT count(fetched_at) FROM outcomes").fetchone()[0])


def found_curve(connection: sqlite3.Connection, points: int) -> list[tuple[int, int]]:
    """Up to `points` pairs of a number of fetched URLs and how many of them were on topic."""
    (last,) = connection.execute("SELECT coalesce(max(id), 0) FROM outcomes").fetchone()
    steps = connection.execute(
        "SELECT count(*), sum(on_topic) FROM outcomes WHERE fetched_at IS NOT NULL GROUP BY id / ?",
        (last // points + 1,),
    ).fetchall()
    return list(zip(accumulate(step[0] for step in steps), accumulate(step[1] for step in steps), strict=True))


def count_kept(connection: sqlite3.Connection) -> int:
    """How many documents are kept."""
    return int(connection.execute("SELECT count(*) FROM documents WHERE kept").fetchone()[0])
