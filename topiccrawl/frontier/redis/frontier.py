"""The queue of a job on Redis, as one worker uses it."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.floor import Floor
from topiccrawl.frontier.protocol import HEAD_HOSTS, Lease, Politeness, QueueStatus, head_shares
from topiccrawl.frontier.redis.job import Job, together
from topiccrawl.frontier.redis.survey import Survey, floor_numbers, total
from topiccrawl.frontier.redis.wire import id_of, near_miss_arguments, pack_entry, pack_new, pack_outcome, unpack_entry
from topiccrawl.records import PAGE_READ, Entry, Outcome, Reason
from topiccrawl.urls import host_of

MAX_BACKLOG = 10_000  # uncollected results, about two for each page
BATCH = 1000  # entries in one script, which holds the server for some milliseconds
MOST_UNKNOWN = 20_000
BEATS = 8  # heartbeats in one lifetime of the leases
PAUSE = 0.5  # seconds between looks at a full backlog


_URL = attrgetter("url")

T = TypeVar("T")


def _batches(items: Sequence[T]) -> list[Sequence[T]]:
    return [items[start : start + BATCH] for start in range(0, len(items), BATCH)]


class RedisFrontier:
    """See `Frontier`. One instance is one worker."""

    def __init__(self, job: Job, worker: str, *, max_backlog: int, lifetime: float) -> None:
        self._job = job
        self._survey = Survey(job)
        self._max_backlog = max_backlog
        self._me: dict[str, Any] = {"worker": worker, "lifetime": lifetime}
        self._beat_seconds = lifetime / BEATS
        self._heartbeat: asyncio.Task[None] | None = None
        self._held: dict[Lease, int] = {}  # with the number of the call that granted it
        self._calls = 0
        self._unknown: set[str] = set()  # URLs that a look-up did not find, and that are likely to be added next

    async def begin_run(self, retry: Collection[Reason], seeds: Sequence[str]) -> None:
        await self._job.create()
        await self._job.run_all(
            "begin", retry=dict.fromkeys(retry, 1), seeds=dict.fromkeys(map(id_of, seeds), 1), **self._me
        )
        self._heartbeat = asyncio.ensure_future(self._beat())

    async def reopen(self, entries: Sequence[Entry]) -> None:
        parts = self._job.divided(entries, _URL)
        for partition in self._job.partitions:  # each renews its budget
            for batch in _batches(parts.get(partition, [])) or [[]]:
                await self._job.run("reopen", partition=partition, entries=list(map(pack_entry, batch)))

    async def requeue(self, entry: Entry, reason: Reason | None = None) -> None:
        partition = self._job.partition_of(host_of(entry.url))
        await self._job.run("requeue", partition=partition, entry=pack_entry(entry), reason=reason or False)

    async def settle(self, reasons: Mapping[str, Reason]) -> None:
        for partition, urls in self._job.divided(reasons, str).items():
            await self._job.run("settle", partition=partition, reasons={id_of(url): reasons[url] for url in urls})

    async def demand(self, entries: Sequence[Entry]) -> None:
        for partition, own in self._job.divided(entries, _URL).items():
            await self._job.run("demand", partition=partition, entries=list(map(pack_entry, own)))

    async def lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        batches = [(at, batch) for at, own in self._job.divided(urls, str).items() for batch in _batches(own)]
        replies = await together(
            self._job.run("lookup", partition=at, ids=list(map(id_of, batch))) for at, batch in batches
        )
        found = dict(zip(chain.from_iterable(batch for _, batch in batches), chain.from_iterable(replies), strict=True))
        if len(self._unknown) > MOST_UNKNOWN:
            self._unknown.clear()
        self._unknown.update(url for url, known in found.items() if not known)
        return {url: None if known == 1 else unpack_entry(known) for url, known in found.items() if known}

    async def add(self, entries: Sequence[Entry]) -> None:
        await together(self._add(*each) for each in self._job.divided(entries, _URL).items())

    async def unfetched(self) -> AsyncIterator[list[Entry]]:
        for partition in self._job.partitions:
            cursor = None
            while cursor != "0":
                cursor, entries = await self._job.run(
                    "unfetched", partition=partition, cursor=cursor or "0", count=BATCH
                )
                if entries:
                    yield [unpack_entry(entry) for entry in entries]

    async def lease(self, count: int, budget: int, floor: Floor | None = None) -> list[Lease]:
        token = self._calls + 1
        if len(self._job.partitions) == 1:
            leases, _ = await self._lease(0, token, count=count, budget=budget, floor=floor_numbers(floor))
        else:
            leases = await self._lease_best(token, count, budget, floor)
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
        count = len(self._job.partitions)
        shares = [head_shares(-(-head // count), hosts) for hosts in range(1, HEAD_HOSTS + 1)]
        replies = await self._job.run_all("sample", shares=shares, others=-(-others // count))
        return list(map(unpack_entry, chain.from_iterable(replies)))

    async def reprioritize(self, priorities: Mapping[str, float], bonuses: Mapping[str, float]) -> None:
        urls = self._job.divided(priorities, str)
        for partition in self._job.partitions:
            by_id = {id_of(url): priorities[url] for url in urls.get(partition, ())}
            own = {host: bonus for host, bonus in bonuses.items() if self._job.partition_of(host) == partition}
            if by_id or own:
                await self._job.run("reprioritize", partition=partition, priorities=by_id, bonuses=own)

    async def status(self, budget: int, floor: Floor | None = None) -> QueueStatus:
        if self._heartbeat and self._heartbeat.done():
            self._heartbeat.result()
        is_lone = len(self._job.partitions) == 1
        reports = await self._survey.reports(budget, floor=is_lone and floor_numbers(floor), ranks=not is_lone and 1)
        busy = [report for report in reports if report["ready_in"] is not None]
        free = [report for report in busy if report["uncollected"] < self._backlog_each]
        waiting_for = reports[0]["waiting_for"]
        ready_in = min((report["ready_in"] for report in free), default=PAUSE if busy else None)
        ranks = [rank for report in free for rank in report.get("ranks", ())]
        if ranks and (awaited := await self._survey.awaited(max(ranks), budget, floor)):
            waiting_for, ready_in = awaited[0], min(awaited[1], *(report["later_in"] for report in reports))
        return QueueStatus(
            waiting=total(reports, "waiting"),
            leased=total(reports, "leased"),
            spent=total(reports, "spent"),
            has_pages=total(reports, "read") > 0,
            ready_in=ready_in,
            revision=reports[0]["revision"],
            uncollected=total(reports, "uncollected"),
            paused=bool(busy) and not free,
            waiting_for=waiting_for,
        )

    async def leave(self) -> None:
        """Ends the heartbeat, and gives back the leases that are still held."""
        if self._heartbeat:
            self._heartbeat.cancel()
            await asyncio.gather(self._heartbeat, return_exceptions=True)
            with suppress(CrawlError):  # without Redis, the leases lapse by themselves
                await self._job.run_all("leave", **self._me)

    @property
    def _backlog_each(self) -> int:
        return -(-self._max_backlog // len(self._job.partitions))

    async def _lease_best(self, token: int, count: int, budget: int, floor: Floor | None) -> list[Lease]:
        """Leases from the partitions that have the best ready hosts, within a part of the budget that no other has."""
        reports = await self._survey.reports(budget, ranks=count)
        open_reports = [each if each["uncollected"] < self._backlog_each else each | {"ranks": []} for each in reports]
        if not (best := await self._survey.best(open_reports, count, budget, floor)):
            return []
        spending = [[report["turn"], report["spent"]] for report in reports]
        allot = partial(self._job.run, "allot", reports=spending, budget=budget, **self._me)
        allotted, deadline = await allot(count=count) if budget else (0, False)
        is_cut = len(best) < sum(len(report["ranks"]) for report in open_reports) or len(best) == count
        leases: list[Lease] = []
        shares = Counter(partition for _, partition in best)
        for place, (partition, share) in enumerate(shares.items()):
            # A host may take several requests at once, so the room that no other host needs is offered too.
            room = count - len(leases) - sum(list(shares.values())[place + 1 :])
            own = -(-allotted * share // sum(list(shares.values())[place:]))
            allotted -= own
            elsewhere = budget - spending[partition][1] - own  # so that a script that runs twice takes no more
            limit = {"budget": budget, "allotted": own, "elsewhere": elsewhere, "deadline": deadline}
            granted, spending[partition] = await self._lease(
                partition, token, count=room, least=is_cut and best[-1][0] - 1e-6, **limit
            )
            leases += granted
        if budget:
            await allot(count=0)
        return leases

    async def _lease(self, partition: int, token: int, **arguments: object) -> tuple[list[Lease], list[int]]:
        """The leases, and the partition's turn and spending after them."""
        granted, *spending = await self._job.run(
            "lease", partition=partition, token=token, max_backlog=self._backlog_each, **self._me, **arguments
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
        return leases, spending

    async def _add(self, partition: int, entries: Sequence[Entry]) -> None:
        for batch in _batches(entries):
            new = {entry.url: entry for entry in batch if entry.url in self._unknown}
            self._unknown.difference_update(new)
            is_inserted = new and await self._insert(partition, list(new.values()))
            if rest := [pack_entry(entry) for entry in batch if not (is_inserted and entry.url in new)]:
                await self._job.run("add", partition=partition, entries=rest)

    async def _insert(self, partition: int, entries: Sequence[Entry]) -> bool:
        """Adds URLs at a fraction of the usual cost to the server. False if another worker has just added any."""
        parents = list({entry.parent_url or "" for entry in entries})
        arrived, numbers = await self._job.run("reserve", partition=partition, count=len(entries), parents=parents)
        values, arguments = pack_new(entries, arrived, dict(zip(parents, numbers, strict=True)))
        return bool(await self._job.run("insert", *values, partition=partition, **arguments))

    def _claim(self, lease: Lease) -> dict[str, Any]:
        return {
            "id": id_of(lease.entry.url),
            "token": self._held[lease],
            "partition": self._job.partition_of(lease.host),
            **self._me,
        }

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._beat_seconds)
            held = {id_of(lease.entry.url): 1 for lease in self._held}
            await self._job.run_all("heartbeat", held=held, answered=self._calls, **self._me)
