"""Reads the evidence on a crawl's coverage from its file."""

import sqlite3

import numpy as np

from topiccrawl.ranking.evidence import count_whole_previews
from topiccrawl.relevance.coverage import Evidence

MOST_WAITING = 20_000  # more are sampled


def read_evidence(connection: sqlite3.Connection) -> Evidence:
    """Its time grows with the known URLs."""
    rows = connection.execute(
        """SELECT score, priority FROM outcomes CROSS JOIN frontier ON frontier.id = url_id
        WHERE score IS NOT NULL AND read_as IN ('kept', 'off-topic') AND role != 'attachment' ORDER BY outcomes.id"""
    )
    scores, priorities = np.array(list(map(tuple, rows)), np.float64).reshape(-1, 2).T
    left = "FROM frontier WHERE (state IN ('waiting', 'active') OR reason = 'postponed') AND revisit = ''"
    (count,) = connection.execute(f"SELECT count(*) {left}").fetchone()
    sample = connection.execute(f"SELECT priority, evidence {left} AND id % ? = 0", (count // MOST_WAITING + 1,))
    waiting = sample.fetchall()
    (lists,) = connection.execute(
        """SELECT avg(read_as IS 'list' OR read_as IS 'feed') FROM (SELECT read_as FROM outcomes
        WHERE fetched_at IS NOT NULL ORDER BY id DESC LIMIT (SELECT count(fetched_at) / 3 + 1 FROM outcomes))"""
    ).fetchone()
    return Evidence(
        scores=scores,
        priorities=priorities,
        waiting=np.array([priority for priority, _ in waiting]),
        weight=count / max(len(waiting), 1) or 1.0,
        lists=lists or 0.0,
        previewed=count_whole_previews([evidence for _, evidence in waiting]) / max(len(waiting), 1),
    )
