"""One worker's access to a job on Redis. Each step is one atomic script, so nothing needs a commit."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from topiccrawl.frontier.redis.frontier import BATCH, MAX_BACKLOG, RedisFrontier
from topiccrawl.frontier.redis.job import LIFETIME, Job, process_name, together
from topiccrawl.frontier.redis.near_misses import RedisNearMisses


class RedisCounters:
    """See `SharedCounters`."""

    def __init__(self, job: Job, worker: str) -> None:
        self._job = job
        self._worker = worker
        self._exchanges = 0  # numbers the calls, so that one that is sent twice counts once
        self._read_to: dict[int, str] = {}  # by partition, among which the counters are divided by name

    async def learned(self) -> dict[str, float]:
        self._read_to = {}
        return await self.exchange({})

    async def forget(self) -> None:
        await self._job.run_all("forget")

    async def exchange(self, increments: Mapping[str, float]) -> dict[str, float]:
        self._exchanges += 1
        parts: defaultdict[int, list[str]] = defaultdict(list)
        for name, value in increments.items():
            parts[self._job.partition_of(name)] += (name, repr(float(value)))
        me: dict[str, Any] = {"number": str(self._exchanges), "worker": self._worker}
        replies = await together(
            self._job.run(
                "exchange", partition=each, increments=parts[each], after=self._read_to.get(each, False), **me
            )
            for each in self._job.partitions
        )
        unseen: defaultdict[str, float] = defaultdict(float)
        for partition, (last, others) in enumerate(replies):
            self._read_to[partition] = last
            for at in range(0, len(others), 2):
                unseen[others[at]] += float(others[at + 1])
        return dict(unseen)

    async def record_content(self, pattern: str, fingerprints: Collection[int], least_new: int, page: int) -> int:
        # Lua's numbers hold only 53 bits, so fingerprints are sent as text.
        prints = list(map(str, fingerprints))
        return int(
            await self._job.run(
                "record_content",
                partition=self._partition_of(pattern),
                pattern=pattern,
                fingerprints=prints,
                least_new=least_new,
                page=str(page),
            )
        )

    async def stale_counts(self, patterns: Collection[str]) -> dict[str, int]:
        counts: dict[str, int] = {}
        for partition in set(map(self._partition_of, patterns)):
            counts |= await self._job.run("stale_counts", partition=partition, patterns=list(patterns))
        return counts

    def _partition_of(self, pattern: str) -> int:
        """One host's patterns share a partition, and so the texts that were seen."""
        return self._job.partition_of(pattern.rpartition("://")[2].partition("/")[0])


class RedisBackend:
    """See `Backend`. One instance is one worker."""

    file = None

    def __init__(self, job: Job, *, max_backlog: int = MAX_BACKLOG, lifetime: float = LIFETIME) -> None:
        self.worker = worker = process_name()
        self.job = job
        self.frontier = RedisFrontier(job, worker, max_backlog=max_backlog, lifetime=lifetime)
        self.counters = RedisCounters(job, worker)
        self.near_misses = RedisNearMisses(job, worker)

    def __str__(self) -> str:
        return str(self.job)

    async def pushed_seeds(self, added: Sequence[bytes]) -> list[bytes]:
        if not self.job.id and not await self.job.has_pushed_seeds():
            return []
        await self.job.create()
        return await self.job.pushed_seeds(added, BATCH)

    async def amend(self, change: Callable[[sqlite3.Connection], bool]) -> bool:
        return False

    async def commit(self) -> None:
        pass

    async def close(self) -> None:
        await self.frontier.leave()
        await self.job.close()
