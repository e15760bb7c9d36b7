"""The counts that say how a stored crawl stands."""

import json
import sqlite3
from dataclasses import dataclass

from topiccrawl.records import State
from topiccrawl.store.database import read_value

LISTED_HOSTS = 10


@dataclass(frozen=True, slots=True)
class HostYield:
    """What one host has given."""

    host: str
    fetched: int
    on_topic: int


@dataclass(frozen=True, slots=True)
class Status:
    """A crawl at a glance. The harvest rate is on-topic pages over fetched URLs."""

    keywords: list[str]
    inferred: bool
    budget: int  # 0 is no limit
    spent: int  # of the budget, which a refresh renews
    fetched: int
    on_topic: int
    kept: int
    harvest_rate: float
    states: dict[str, int]
    reasons: dict[str, dict[str, int]]  # by state
    host_count: int
    hosts: list[HostYield]  # the best first
    stopped: str | None  # why the last run ended; None while it runs, or if it was killed


def read_status(connection: sqlite3.Connection) -> Status:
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
        HostYield(*row)
        for row in connection.execute(
            """SELECT host, count(*), sum(on_topic) FROM outcomes CROSS JOIN frontier ON frontier.id = url_id
            WHERE fetched_at IS NOT NULL GROUP BY host ORDER BY 3 DESC, 2 DESC, 1"""
        )
    ]
    fetched, on_topic = sum(host.fetched for host in hosts), sum(host.on_topic for host in hosts)
    topic, options = (json.loads(read_value(connection, name) or "{}") for name in ("topic", "options"))
    return Status(
        keywords=list(topic.get("keywords", ())),
        inferred=topic.get("inferred", False),
        budget=options.get("max_pages", 0),
        spent=connection.execute(
            "SELECT count(*) FROM outcomes CROSS JOIN frontier ON frontier.id = url_id WHERE charged"
        ).fetchone()[0],
        fetched=fetched,
        on_topic=on_topic,
        kept=connection.execute("SELECT count(*) FROM documents WHERE kept").fetchone()[0],
        harvest_rate=on_topic / fetched if fetched else 0.0,
        states=states,
        reasons=reasons,
        host_count=len(hosts),
        hosts=hosts[:LISTED_HOSTS],
        stopped=read_value(connection, "stopped") or None,
    )
