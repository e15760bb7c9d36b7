"""A crawl in one SQLite file. The queue, the job state, the counters and the documents share each transaction."""

import json
import sqlite3
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.sqlite.frontier import EACH, SqliteFrontier
from topiccrawl.frontier.sqlite.journal import Journal
from topiccrawl.frontier.sqlite.near_misses import SqliteNearMisses
from topiccrawl.job import JobState
from topiccrawl.store.database import open_for_writing, storage_errors
from topiccrawl.store.job_state import read_job, update_job


class SqliteJob:
    """See `JobStore`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    async def load(self) -> JobState:
        return read_job(self._db)

    async def update(self, changes: JobState, *, overwrite: bool = True) -> None:
        update_job(self._db, changes, overwrite=overwrite)

    async def add_hosts(self, hosts: JobState) -> None:
        before = read_job(self._db)
        added = {
            name: tuple(dict.fromkeys(getattr(before, name) + getattr(hosts, name))) for name in hosts.model_fields_set
        }
        update_job(self._db, JobState.model_validate(added))

    async def has_workers(self) -> bool:
        return False


class SqliteCounters:
    """See `SharedCounters`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    async def learned(self) -> dict[str, float]:
        return dict(self._db.execute("SELECT name, value FROM knowledge"))

    async def forget(self) -> None:
        self._db.execute("DELETE FROM knowledge")

    async def exchange(self, increments: Mapping[str, float]) -> dict[str, float]:
        self._db.executemany(
            "INSERT INTO knowledge VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET value = value + ?2",
            increments.items(),
        )
        return {}

    async def record_content(self, pattern: str, fingerprints: Collection[int], least_new: int, page: int) -> int:
        is_repeat = not self._db.execute("INSERT OR IGNORE INTO seen_text VALUES (?)", (page,)).rowcount
        new = self._db.executemany("INSERT OR IGNORE INTO seen_text VALUES (?)", zip(fingerprints)).rowcount
        if new >= least_new:
            self._db.execute("DELETE FROM patterns WHERE pattern = ?", (pattern,))
            return 0
        if is_repeat:
            return 0
        (count,) = self._db.execute(
            "INSERT INTO patterns VALUES (?, 1) ON CONFLICT (pattern) DO UPDATE SET stale = stale + 1 RETURNING stale",
            (pattern,),
        ).fetchone()
        return int(count)

    async def stale_counts(self, patterns: Collection[str]) -> dict[str, int]:
        return dict(self._db.execute(f"SELECT * FROM patterns WHERE pattern IN {EACH}", (json.dumps([*patterns]),)))


class SqliteBackend:
    """See `Backend`. Its methods raise sqlite3's errors, which `store.database.storage_error` explains."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.file = path.absolute()
        with ExitStack() as stack, storage_errors(path):
            self._db = stack.enter_context(open_for_writing(path))
            state = read_job(self._db)
            if state.shared_job:
                raise CrawlError(f"{path} is collected from a job on Redis; set REDIS_URL to go on with that job")
            self._journal = stack.enter_context(closing(Journal(path, state.stamp)))
            self.frontier = SqliteFrontier(self._db, self._journal, clock)
            self.frontier.recover_leases()
            self._commit()
            self._closing = stack.pop_all()
        self.job = SqliteJob(self._db)
        self.counters = SqliteCounters(self._db)
        self.near_misses = SqliteNearMisses(self._db)

    def __str__(self) -> str:
        return str(self.file)

    async def pushed_seeds(self, added: Sequence[bytes]) -> list[bytes]:
        return []

    async def amend(self, change: Callable[[sqlite3.Connection], bool]) -> bool:
        if changed := change(self._db):
            self._commit()
        return changed

    async def commit(self) -> None:
        self._commit()

    async def close(self) -> None:
        self._closing.close()

    def _commit(self) -> None:
        self._db.commit()
        self._journal.clear()
