"""The near misses of a crawl in one process."""

import sqlite3
from collections.abc import Mapping

from topiccrawl.frontier.backend import Replay
from topiccrawl.records import Outcome
from topiccrawl.store.near_misses import NearMissTable
from topiccrawl.store.writer import ENTRY_COLUMNS, Writer, entry_of


class SqliteNearMisses:
    """See `NearMisses`. There is no other worker, so nothing is written until a replay is finished."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._table = NearMissTable(connection)
        self._writer = Writer(connection)

    async def scan(self, cursor: int, count: int) -> tuple[int, dict[str, bytes]]:
        rows = self._table.pages(cursor, count)
        return rows[-1][0] if len(rows) == count else 0, {url: page for _, url, page in rows}

    async def set_scores(self, scores: Mapping[str, float]) -> None:
        self._table.set_scores(scores)

    async def trim(self, most: int, most_bytes: int) -> None:
        self._table.trim(most, most_bytes)

    async def claim(self, url: str) -> Replay | None:
        row = self._db.execute(
            f"""SELECT {ENTRY_COLUMNS}, fetched_at FROM frontier JOIN outcomes ON url_id = frontier.id
            WHERE url = ? AND reason = 'off-topic'""",
            (url,),
        ).fetchone()
        response = row and self._table.response(url)
        return Replay(entry=entry_of(row), response=response, fetched_at=row[-1]) if response else None

    async def is_claimed(self, url: str) -> bool:
        return False

    async def finish(self, outcome: Outcome) -> Outcome:
        return self._writer.finish(outcome)
