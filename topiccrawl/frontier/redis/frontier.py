"""The frontier protocol over a Redis job. Each step is one atomic script, so nothing needs a commit."""

import asyncio
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.protocol import HEAD_HOSTS, Lease, Politeness, QueueStatus, head_shares
from topiccrawl.frontier.redis.job import LIFETIME, Job, process_name
from topiccrawl.frontier.redis.wire import id_of, pack_entry, pack_outcome, unpack_entry
from topiccrawl.records import PAGE_READ, Entry, Outcome, Reason

MAX_BACKLOG = 10_000  # uncollected results, about two for each page
BATCH = 1000  # entries in one script, which holds the server for some milliseconds
BEATS = 8  # in a lifetime
PAUSE = 0.5  # seconds between looks at a full backlog


class RedisFrontier:
    """See `Frontier`. One instance is one worker."""

    shared = True

    def __init__(self, job: Job, *, max_backlog: int = MAX_BACKLOG, lifetime: float = LIFETIME) -> None:
        self._job = job
        self._max_backlog = max_backlog
        self._me = {"worker": process_name(), "lifetime": lifetime}
        self._beat_seconds = lifetime / BEATS
        self._heart: asyncio.Task[None] | None = None
        self._held: dict[Lease, int] = {}  # with the number of the call that granted it
        self._calls = self._exchanges = 0
        self._lessons_read: dict[str, str] = {}

    async def get(self, name: str) -> str | None:
        return await self._job.value(name) if self._job.id or await self._job.attach(create=False) else None

    async def put(self, name: str, value: str) -> None:
        await self._job.value(name, "put", value)

    async def setdefault(self, name: str, value: str) -> str:
        await self._attach()
        return await self._job.value(name, "setdefault", value) or ""

    async def union(self, name: str, values: Collection[str]) -> list[str]:
        return list(json.loads(await self._job.value(name, "union", list(values)) or "[]"))

    async def pushed_seeds(self, entered: Sequence[bytes]) -> list[bytes]:
        if not self._job.id and not await self._job.has_pushed_seeds():
            return []
        await self._attach()
        return list(await self._job.run("seeds", entered=[seed.hex() for seed in entered], count=BATCH))

    async def begin_run(self, retry: Collection[Reason], seeds: Sequence[str]) -> None:
        await self._attach()
        await self._job.run(
            "begin", retry=dict.fromkeys(retry, 1), seeds=dict.fromkeys(map(id_of, seeds), 1), **self._me
        )
        self._heart = asyncio.ensure_future(self._beat())

    async def reopen(self, entries: Sequence[Entry]) -> None:
        for start in range(0, len(entries) or 1, BATCH):
            await self._job.run("reopen", entries=[pack_entry(entry) for entry in entries[start : start + BATCH]])

    async def lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        found: list[Any] = []
        for start in range(0, len(urls), BATCH):
            found += await self._job.run("lookup", ids=[id_of(url) for url in urls[start : start + BATCH]])
        return {
            url: None if known == 1 else unpack_entry(known) for url, known in zip(urls, found, strict=True) if known
        }

    async def add(self, entries: Sequence[Entry]) -> None:
        for start in range(0, len(entries), BATCH):
            await self._job.run("add", entries=[pack_entry(entry) for entry in entries[start : start + BATCH]])

    async def unfetched(self) -> AsyncIterator[list[Entry]]:
        cursor = None
        while cursor != "0":
            cursor, entries = await self._job.run("unfetched", cursor=cursor or "0", count=BATCH)
            if entries:
                yield [unpack_entry(entry) for entry in entries]

    async def lease(self, count: int, budget: int) -> list[Lease]:
        token = self._calls + 1
        granted = await self._job.run(
            "lease", count=count, budget=budget, token=token, max_backlog=self._max_backlog, **self._me
        )
        leases = [
            Lease(unpack_entry(entry), host, attempts, failures, bool(charged))
            for entry, host, attempts, failures, charged in granted
        ]
        self._held.update(dict.fromkeys(leases, token))
        self._calls = token
        return leases

    async def release(self, lease: Lease, pace: Politeness | None) -> None:
        await self._job.run("release", pace=asdict(pace) if pace else False, **self._claim(lease))

    async def give_back(self, lease: Lease, *, attempted: bool, delay: float = 0.0) -> None:
        charged = int(attempted or lease.repeat)
        await self._job.run("give_back", attempted=int(attempted), charged=charged, delay=delay, **self._claim(lease))
        del self._held[lease]

    async def finish(self, lease: Lease, outcome: Outcome) -> Outcome:
        read, fetched = outcome.reason in PAGE_READ, outcome.fetched_at is not None
        counts = {"read": read, "fetched": fetched, "on_topic": outcome.on_topic}
        await self._job.run(
            "finish",
            pack_outcome(outcome),
            reason=outcome.reason,
            read=read,
            charged=int(fetched or lease.repeat),
            counts=[name for name, holds in counts.items() if holds],
            **self._claim(lease),
        )
        del self._held[lease]
        return outcome

    async def sample(self, head: int, others: int) -> list[Entry]:
        shares = [head_shares(head, hosts) for hosts in range(1, HEAD_HOSTS + 1)]
        return [unpack_entry(entry) for entry in await self._job.run("sample", shares=shares, others=others)]

    async def reprioritize(self, priorities: Mapping[str, float], bonuses: Mapping[str, float]) -> None:
        by_id = {id_of(url): priority for url, priority in priorities.items()}
        await self._job.run("reprioritize", priorities=by_id, bonuses=bonuses)

    async def exchange(self, increments: Mapping[str, float]) -> dict[str, float]:
        self._exchanges += 1
        flat = [text for name, value in increments.items() for text in (name, repr(float(value)))]
        last, others = await self._job.run(
            "exchange", increments=flat, number=str(self._exchanges), **self._lessons_read, **self._me
        )
        self._lessons_read = {"after": last}
        unseen: defaultdict[str, float] = defaultdict(float)
        for at in range(0, len(others), 2):
            unseen[others[at]] += float(others[at + 1])
        return dict(unseen)

    async def record_content(self, pattern: str, fingerprints: Collection[int], least_new: int) -> int:
        # Lua's numbers hold only 53 bits, so fingerprints travel as text.
        prints = list(map(str, fingerprints))
        return int(await self._job.run("record_content", pattern=pattern, fingerprints=prints, least_new=least_new))

    async def stale_counts(self, patterns: Collection[str]) -> dict[str, int]:
        return dict(await self._job.run("stale_counts", patterns=list(patterns)))

    async def status(self, budget: int) -> QueueStatus:
        if self._heart and self._heart.done():
            self._heart.result()
        report = await self._job.run("status", budget=budget)
        paused = report["ready_in"] is not None and report["uncollected"] >= self._max_backlog
        ready_in = PAUSE if paused else report["ready_in"]
        return QueueStatus(
            report["waiting"],
            report["leased"],
            report["spent"],
            report["read"] > 0,
            ready_in,
            report["revision"],
            paused,
        )

    async def commit(self) -> None:
        pass

    async def close(self) -> None:
        if self._heart:
            self._heart.cancel()
            await asyncio.gather(self._heart, return_exceptions=True)
            with suppress(CrawlError):  # without Redis, the leases lapse by themselves
                await self._job.run("leave", **self._me)
        await self._job.close()

    async def _attach(self) -> None:
        if not self._job.id:
            await self._job.attach(create=True)

    def _claim(self, lease: Lease) -> dict[str, Any]:
        return {"id": id_of(lease.entry.url), "token": self._held[lease], **self._me}

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._beat_seconds)
            held = {id_of(lease.entry.url): 1 for lease in self._held}
            await self._job.run("heartbeat", held=held, answered=self._calls, **self._me)
