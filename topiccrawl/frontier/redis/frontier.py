"""The queue of a job on Redis, as one worker uses it."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.floor import Floor
from topiccrawl.frontier.protocol import HEAD_HOSTS, Lease, Politeness, QueueStatus, head_shares
from topiccrawl.frontier.redis.job import Job
from topiccrawl.frontier.redis.wire import id_of, near_miss_arguments, pack_entry, pack_new, pack_outcome, unpack_entry
from topiccrawl.records import PAGE_READ, Entry, Outcome, Reason

MAX_BACKLOG = 10_000  # uncollected results, about two for each page
BATCH = 1000  # entries in one script, which holds the server for some milliseconds
MOST_UNKNOWN = 20_000
BEATS = 8  # heartbeats in one lifetime of the leases
PAUSE = 0.5  # seconds between looks at a full backlog


@lru_cache(maxsize=1)
def _numbers(floor: Floor | None) -> dict[str, float] | bool:
    return asdict(floor) if floor else False


class RedisFrontier:
    """See `Frontier`. One instance is one worker."""

    def __init__(self, job: Job, worker: str, *, max_backlog: int, lifetime: float) -> None:
        self._job = job
        self._max_backlog = max_backlog
        self._me = {"worker": worker, "lifetime": lifetime}
        self._beat_seconds = lifetime / BEATS
        self._heartbeat: asyncio.Task[None] | None = None
        self._held: dict[Lease, int] = {}  # with the number of the call that granted it
        self._calls = 0
        self._unknown: set[str] = set()  # URLs that a look-up did not find, and that are likely to be added next

    async def begin_run(self, retry: Collection[Reason], seeds: Sequence[str]) -> None:
        await self._job.create()
        await self._job.run(
            "begin", retry=dict.fromkeys(retry, 1), seeds=dict.fromkeys(map(id_of, seeds), 1), **self._me
        )
        self._heartbeat = asyncio.ensure_future(self._beat())

    async def reopen(self, entries: Sequence[Entry]) -> None:
        for start in range(0, len(entries) or 1, BATCH):
            await self._job.run("reopen", entries=[pack_entry(entry) for entry in entries[start : start + BATCH]])

    async def requeue(self, entry: Entry, reason: Reason | None = None) -> None:
        await self._job.run("requeue", entry=pack_entry(entry), reason=reason or False)

    async def settle(self, reasons: Mapping[str, Reason]) -> None:
        if reasons:
            await self._job.run("settle", reasons={id_of(url): reason for url, reason in reasons.items()})

    async def demand(self, entries: Sequence[Entry]) -> None:
        if entries:
            await self._job.run("demand", entries=[pack_entry(entry) for entry in entries])

    async def lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        found: list[Any] = []
        for start in range(0, len(urls), BATCH):
            found += await self._job.run("lookup", ids=[id_of(url) for url in urls[start : start + BATCH]])
        if len(self._unknown) > MOST_UNKNOWN:
            self._unknown.clear()
        self._unknown.update(url for url, known in zip(urls, found, strict=True) if not known)
        return {
            url: None if known == 1 else unpack_entry(known) for url, known in zip(urls, found, strict=True) if known
        }

    async def add(self, entries: Sequence[Entry]) -> None:
        for start in range(0, len(entries), BATCH):
            batch = entries[start : start + BATCH]
            new = {entry.url: entry for entry in batch if entry.url in self._unknown}
            self._unknown.difference_update(new)
            if new and await self._insert(list(new.values())):
                batch = [entry for entry in batch if entry.url not in new]
            if batch:
                await self._job.run("add", entries=[pack_entry(entry) for entry in batch])

    async def unfetched(self) -> AsyncIterator[list[Entry]]:
        cursor = None
        while cursor != "0":
            cursor, entries = await self._job.run("unfetched", cursor=cursor or "0", count=BATCH)
            if entries:
                yield [unpack_entry(entry) for entry in entries]

    async def lease(self, count: int, budget: int, floor: Floor | None = None) -> list[Lease]:
        token = self._calls + 1
        granted = await self._job.run(
            "lease",
            count=count,
            budget=budget,
            floor=_numbers(floor),
            token=token,
            max_backlog=self._max_backlog,
            **self._me,
        )
        leases = [
            Lease(
                entry=unpack_entry(entry),
                host=host,
                attempts=attempts,
                host_failures=failures,
                repeat=bool(charged),
                rank=rank,
            )
            for entry, host, attempts, failures, charged, rank in granted
        ]
        self._held.update(dict.fromkeys(leases, token))
        self._calls = token
        return leases

    async def release(self, lease: Lease, politeness: Politeness | None) -> None:
        await self._job.run("release", politeness=asdict(politeness) if politeness else False, **self._claim(lease))

    async def give_back(self, lease: Lease, *, attempted: bool, delay: float = 0.0) -> None:
        charged = int(attempted or lease.repeat)
        await self._job.run("give_back", attempted=int(attempted), charged=charged, delay=delay, **self._claim(lease))
        del self._held[lease]

    async def finish(self, lease: Lease, outcome: Outcome) -> Outcome:
        read, fetched = outcome.reason in PAGE_READ, outcome.fetched_at is not None
        counts = {"read": bool(outcome.read_as), "fetched": fetched, "on_topic": outcome.on_topic}
        await self._job.run(
            "finish",
            pack_outcome(outcome),
            reason=outcome.reason,
            read=read,
            charged=int(fetched or lease.repeat),
            counts=[name for name, holds in counts.items() if holds],
            near_miss=near_miss_arguments(outcome),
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

    async def status(self, budget: int, floor: Floor | None = None) -> QueueStatus:
        if self._heartbeat and self._heartbeat.done():
            self._heartbeat.result()
        report = await self._job.run("status", budget=budget, floor=_numbers(floor))
        paused = report["ready_in"] is not None and report["uncollected"] >= self._max_backlog
        ready_in = PAUSE if paused else report["ready_in"]
        return QueueStatus(
            waiting=report["waiting"],
            leased=report["leased"],
            spent=report["spent"],
            has_pages=report["read"] > 0,
            ready_in=ready_in,
            revision=report["revision"],
            paused=paused,
            waiting_for=report["waiting_for"],
        )

    async def leave(self) -> None:
        """Ends the heartbeat, and gives back the leases that are still held."""
        if self._heartbeat:
            self._heartbeat.cancel()
            await asyncio.gather(self._heartbeat, return_exceptions=True)
            with suppress(CrawlError):  # without Redis, the leases lapse by themselves
                await self._job.run("leave", **self._me)

    async def _insert(self, entries: Sequence[Entry]) -> bool:
        """Adds URLs at a fraction of the usual cost to the server. False if another worker has just added any."""
        parents = list({entry.parent_url or "" for entry in entries})
        arrived, numbers = await self._job.run("reserve", count=len(entries), parents=parents)
        values, arguments = pack_new(entries, arrived, dict(zip(parents, numbers, strict=True)))
        return bool(await self._job.run("insert", *values, **arguments))

    def _claim(self, lease: Lease) -> dict[str, Any]:
        return {"id": id_of(lease.entry.url), "token": self._held[lease], **self._me}

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._beat_seconds)
            held = {id_of(lease.entry.url): 1 for lease in self._held}
            await self._job.run("heartbeat", held=held, answered=self._calls, **self._me)
