"""The frontier of a crawl in one process, in the same file and transaction as its documents."""

import heapq
import json
import math
import sqlite3
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from typing import Any

from topiccrawl.frontier.floor import Floor
from topiccrawl.frontier.priorities import CHARGED_FIRST
from topiccrawl.frontier.protocol import HEAD_HOSTS, Lease, Politeness, QueueStatus, head_shares
from topiccrawl.frontier.sqlite.host_queue import HostQueue
from topiccrawl.frontier.sqlite.journal import Journal
from topiccrawl.records import PAGE_READ, Entry, Outcome, Reason, state_after
from topiccrawl.store.writer import ENTRY_COLUMNS, Writer, entry_of
from topiccrawl.urls import host_of

BATCH = 5000

_QUEUE = "FROM frontier WHERE state = 'waiting' AND host = ? ORDER BY charged DESC, priority DESC, id LIMIT ?"
_COUNT_BETTER = """SELECT count(*) FROM (
SELECT 1 FROM frontier WHERE state = 'waiting' AND host = ? AND charged = 0 AND priority > ? LIMIT ?)"""
EACH = "(SELECT value FROM json_each(?))"


def _urls(entries: Sequence[Entry]) -> str:
    return json.dumps([entry.url for entry in entries])


class SqliteFrontier:
    """See `Frontier`. It never commits."""

    def __init__(self, connection: sqlite3.Connection, journal: Journal, clock: Callable[[], float]) -> None:
        self._db = connection
        self._journal = journal
        self._clock = clock
        self._writer = Writer(connection)
        self._hosts = HostQueue()
        self._retries: list[tuple[float, str]] = []  # their rows stay active until they are due
        self._leased: dict[Lease, float] = {}  # with the time of each
        self._waiting = self._spent = self._sampled_to = 0
        self._has_pages = False

    async def begin_run(self, retry: Collection[Reason], seeds: Sequence[str]) -> None:
        again = "UPDATE frontier SET state = 'waiting', reason = NULL, attempts = 0 WHERE"
        self._db.execute(f"{again} state = 'active'")
        self._db.execute(f"{again} id IN (SELECT url_id FROM outcomes) AND reason IN {EACH}", (json.dumps([*retry]),))
        self._db.execute(
            f"{again} url IN {EACH} AND id IN (SELECT url_id FROM outcomes) AND reason NOT IN {EACH}",
            (json.dumps(seeds), json.dumps([*PAGE_READ])),
        )
        self._db.execute(
            """DELETE FROM outcomes WHERE read_as IS NULL
            AND (SELECT state = 'waiting' AND revisit = '' FROM frontier WHERE id = url_id)"""
        )
        self._waiting, self._hosts = 0, HostQueue()
        for host, count, rank in self._db.execute(
            "SELECT host, count(*), max(priority + charged * ?) FROM frontier WHERE state = 'waiting' GROUP BY host",
            (CHARGED_FIRST,),
        ):
            self._waiting += count
            self._hosts.offer(host, rank)
        self._spent, self._has_pages = self._db.execute(
            "SELECT count(*), EXISTS (SELECT 1 FROM outcomes WHERE read_as IS NOT NULL) FROM frontier WHERE charged"
        ).fetchone()

    async def reopen(self, entries: Sequence[Entry]) -> None:
        self._db.execute("UPDATE frontier SET charged = 0 WHERE charged")
        self._db.executemany(
            "UPDATE frontier SET state = 'waiting', attempts = 0 WHERE url = ?", ((entry.url,) for entry in entries)
        )
        self._writer.add(entries)

    async def requeue(self, entry: Entry, reason: Reason | None = None) -> None:
        again = """UPDATE frontier SET state = 'waiting', attempts = 0
            WHERE url = ? AND state IN ('done', 'failed') AND reason = coalesce(?, reason)"""
        if self._db.execute(again, (entry.url, reason)).rowcount:
            self._waiting += 1
            await self.add([entry])

    async def settle(self, reasons: Mapping[str, Reason]) -> None:
        self._waiting -= self._db.executemany(
            "UPDATE frontier SET state = ?, reason = ? WHERE url = ? AND state = 'waiting'",
            [(state_after(reason), reason, url) for url, reason in reasons.items()],
        ).rowcount

    async def demand(self, entries: Sequence[Entry]) -> None:
        for url, state, charged in self._db.execute(
            f"SELECT url, state, charged FROM frontier WHERE url IN {EACH} AND (state = 'waiting' OR reason = ?)",
            (_urls(entries), Reason.OFF_TOPIC),
        ).fetchall():
            self._db.execute(
                "UPDATE frontier SET reason = NULL, revisit = '', attempts = 0, charged = 1 WHERE url = ?", (url,)
            )
            self._waiting += state != "waiting"
            self._spent += not charged
            self._wait_again(url)

    async def lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        rows = self._db.execute(
            f"SELECT {ENTRY_COLUMNS}, state IN ('waiting', 'skipped') FROM frontier WHERE url IN {EACH}",
            (json.dumps(urls),),
        )
        return {row[0]: entry_of(row) if row[-1] else None for row in rows}

    async def add(self, entries: Sequence[Entry]) -> None:
        rows = self._db.execute(f"SELECT url, state, charged FROM frontier WHERE url IN {EACH}", (_urls(entries),))
        before = {url: (state, charged) for url, state, charged in rows}
        self._writer.add(entries)
        for entry in entries:
            state, charged = before.get(entry.url, ("skipped", 0))
            if state in ("waiting", "skipped"):
                self._waiting += (entry.reason is None) - (state == "waiting")
                if entry.reason is None:
                    self._hosts.offer(host_of(entry.url), entry.priority + charged * CHARGED_FIRST)

    async def unfetched(self) -> AsyncIterator[list[Entry]]:
        last = 0
        while rows := self._rows_after(last, "'waiting', 'skipped'", BATCH):
            last = rows[-1][-1]
            yield [entry_of(row) for row in rows]

    async def lease(self, count: int, budget: int, floor: Floor | None = None) -> list[Lease]:
        now = self._clock()
        while self._retries and self._retries[0][0] <= now:
            self._wait_again(heapq.heappop(self._retries)[1])
        leases: list[Lease] = []
        while len(leases) < count and (name := self._hosts.first(now)) is not None:
            host = self._hosts.hosts[name]
            if host.best <= self._least_rank(budget):
                break
            rows = self._db.execute(f"SELECT {ENTRY_COLUMNS}, attempts, charged, id {_QUEUE}", (name, 2)).fetchall()
            best, second = [*(row[-4] + row[-2] * CHARGED_FIRST for row in rows), -math.inf, -math.inf][:2]
            if best < host.best:
                self._hosts.set_best(name, best)
                continue
            if floor and self._awaited(name, budget, floor, now):
                break
            attempts, charged, row_id = rows[0][-3:]
            self._db.execute("UPDATE frontier SET state = 'active', charged = 1 WHERE id = ?", (row_id,))
            entry = entry_of(rows[0])
            leases.append(
                Lease(
                    entry=entry,
                    host=name,
                    attempts=attempts,
                    host_failures=host.failures,
                    repeat=bool(charged),
                    rank=entry.priority + host.bonus,
                )
            )
            self._leased[leases[-1]] = now
            self._journal.charge(entry)
            self._hosts.take(name, second, now)
            self._spent += not charged
        self._waiting -= len(leases)
        return leases

    async def release(self, lease: Lease, politeness: Politeness | None) -> None:
        self._hosts.release(lease.host, politeness, self._clock())

    async def give_back(self, lease: Lease, *, attempted: bool, delay: float = 0.0) -> None:
        charged = attempted or lease.repeat
        self._db.execute(
            "UPDATE frontier SET charged = ?, attempts = attempts + ? WHERE url = ?",
            (charged, attempted, lease.entry.url),
        )
        self._end(lease, charged=charged)
        self._waiting += 1
        if delay:
            heapq.heappush(self._retries, (self._clock() + delay, lease.entry.url))
        else:
            self._wait_again(lease.entry.url)

    async def finish(self, lease: Lease, outcome: Outcome) -> Outcome:
        charged = lease.repeat or outcome.fetched_at is not None
        stored = self._writer.finish(outcome, charged=charged)
        self._end(lease, charged=charged)
        self._has_pages |= bool(outcome.read_as)
        return stored

    async def sample(self, head: int, others: int) -> list[Entry]:
        hosts = self._hosts.leaders(HEAD_HOSTS)
        rows = self._rows_after(self._sampled_to, "'waiting'", others)
        self._sampled_to = rows[-1][-1] if rows and len(rows) == others else 0
        for host, share in zip(hosts, head_shares(head, len(hosts)), strict=False):
            rows += self._db.execute(f"SELECT {ENTRY_COLUMNS} {_QUEUE}", (host, share))
        return list({row[0]: entry_of(row) for row in rows}.values())

    async def reprioritize(self, priorities: Mapping[str, float], bonuses: Mapping[str, float]) -> None:
        self._db.executemany("UPDATE frontier SET priority = ?2 WHERE url = ?1", priorities.items())
        for url, priority in priorities.items():
            self._hosts.offer(host_of(url), priority)
        for host, bonus in bonuses.items():
            self._hosts.set_bonus(host, bonus)

    async def status(self, budget: int, floor: Floor | None = None) -> QueueStatus:
        now, least_rank = self._clock(), self._least_rank(budget)
        name = self._hosts.first(now)
        awaited = self._awaited(name, budget, floor, now) if floor and name is not None else ""
        if name is not None and self._hosts.hosts[name].best > least_rank and not awaited:
            times = [now]
        else:
            times = [*self._hosts.wake_times(least_rank), *(due for due, _ in self._retries[:1])]
            if floor and awaited:
                times += self._in_flight(floor, now).values()
        return QueueStatus(
            waiting=self._waiting,
            leased=len(self._leased),
            spent=self._spent,
            has_pages=bool(self._has_pages),
            ready_in=max(min(times) - now, 0.0) if times else None,
            waiting_for=awaited,
        )

    def _awaited(self, ready: str, budget: int, floor: Floor, now: float) -> str:
        """The host that this ready host's best link waits for. Empty if that link is above the floor."""
        hosts = self._hosts.hosts
        rank, needed = hosts[ready].best + hosts[ready].bonus, floor.links_needed(budget - self._spent)
        least_rank = floor.rank_to_wait_for(rank)
        if not 0 < needed <= self._waiting + len(self._leased) or least_rank == math.inf:
            return ""

        def least_priority(name: str) -> float:
            host = hosts[name]
            return floor.rank_to_wait_for(rank, rest=host.rest, failures=host.failures) - host.bonus

        in_flight = self._in_flight(floor, now)
        better = [lease.host for lease in in_flight if lease.entry.priority > least_priority(lease.host)]
        found, leader = len(better), ""
        for name in self._hosts.unavailable(least_rank, {lease.host for lease in in_flight}, floor.most_hosts):
            if count := self._db.execute(
                _COUNT_BETTER, (name, least_priority(name), max(needed - found, 1))
            ).fetchone()[0]:
                found, leader = found + count, leader or name
            if found >= needed:
                break
        return (leader or better[0]) if found >= needed else ""

    def _in_flight(self, floor: Floor, now: float) -> dict[Lease, float]:
        """The leases that are young enough to wait for, and until when."""
        return {lease: until for lease, at in self._leased.items() if (until := at + floor.longest_request) > now}

    def _end(self, lease: Lease, *, charged: bool) -> None:
        del self._leased[lease]
        if not charged:
            self._spent -= 1
            self._journal.refund(lease.entry.url)

    def recover_leases(self) -> None:
        """Puts what a killed run had requested back in the budget, also URLs that it had not yet committed."""
        lost = self._journal.charged()
        known = {url for (url,) in self._db.execute(f"SELECT url FROM frontier WHERE url IN {EACH}", (_urls(lost),))}
        self._writer.add(entry for entry in lost if entry.url not in known)
        self._db.execute(
            f"UPDATE frontier SET charged = 1 WHERE state IN ('waiting', 'skipped') AND url IN {EACH}", (_urls(lost),)
        )

    def _least_rank(self, budget: int) -> float:
        """On a spent budget, only URLs that have their place in it can be leased."""
        return CHARGED_FIRST / 2 if 0 < budget <= self._spent else -math.inf

    def _wait_again(self, url: str) -> None:
        host, rank = self._db.execute(
            "UPDATE frontier SET state = 'waiting' WHERE url = ? RETURNING host, priority + charged * ?",
            (url, CHARGED_FIRST),
        ).fetchone()
        self._hosts.offer(host, rank)

    def _rows_after(self, row_id: int, states: str, count: int) -> list[Any]:
        return self._db.execute(
            f"SELECT {ENTRY_COLUMNS}, id FROM frontier WHERE id > ? AND +state IN ({states}) ORDER BY id LIMIT ?",
            (row_id, count),
        ).fetchall()
