"""Keeps the books on a run's leases: how many may be out, that each ends once, and when to commit."""

import asyncio
import time
from collections import Counter

from topiccrawl.crawling.visit import Visit
from topiccrawl.frontier.protocol import Frontier, Lease, Politeness
from topiccrawl.records import Outcome, Reason

MAX_UNCOMMITTED = 64  # what a kill can cost in repeated requests
COMMIT_PAGES = 24
SHARED_COMMIT_PAGES = 4  # there a commit only passes on what was learned, and others should hear of it soon
COMMIT_SECONDS = 1.0


class Leases:
    """The visits that this process holds."""

    def __init__(self, frontier: Frontier, concurrency: int) -> None:
        self.open: dict[str, Visit] = {}
        self.in_flight: set[Visit] = set()  # leased, and their links not yet recorded
        self.changed = asyncio.Event()
        self.tally: Counter[str] = Counter()  # of this run: fetched, on_topic, kept
        self._frontier = frontier
        self._concurrency = concurrency
        self._uncommitted = 0
        self._committed_at = time.monotonic()

    def room(self, parked: int) -> int:
        """How many more may be leased, with `parked` pages waiting for the topic. A slow writer leaves none."""
        at_risk = len(self.open) - parked + self._uncommitted
        most = max(MAX_UNCOMMITTED, self._concurrency + COMMIT_PAGES)
        return min(self._concurrency - len(self.in_flight), most - at_risk)

    def take(self, lease: Lease) -> Visit:
        """Opens a visit."""
        visit = self.open[lease.entry.url] = Visit(lease)
        self.in_flight.add(visit)
        return visit

    async def release(self, visit: Visit, pace: Politeness | None) -> None:
        """Ends the visit's turn at its host, unless that has happened."""
        if not visit.released:
            visit.released = True
            await self._frontier.release(visit.lease, pace)
            self.changed.set()

    def land(self, visit: Visit) -> None:
        """Takes the visit out of the in-flight limit."""
        self.in_flight.discard(visit)
        self.changed.set()

    async def give_back(self, visit: Visit, *, attempted: bool, delay: float = 0.0) -> None:
        """Ends a visit with its URL waiting again."""
        if not visit.ending:
            visit.ending = True
            await self.release(visit, None)
            await self._frontier.give_back(visit.lease, attempted=attempted, delay=delay)
            self._close(visit)

    async def finish(self, visit: Visit, outcome: Outcome) -> Outcome:
        """Ends a visit for good, and returns the outcome as stored."""
        if not visit.ending:
            visit.ending = True
            await self.release(visit, None)
            try:
                outcome = await self._frontier.finish(visit.lease, outcome)
            except Exception:
                visit.ending = False  # a document that cannot be written leaves the visit to end as an error
                raise
            self._close(visit)
            self._uncommitted += 1
            self.tally["fetched"] += outcome.fetched_at is not None
            self.tally["on_topic"] += outcome.on_topic
            self.tally["kept"] += outcome.reason is Reason.KEPT
        return outcome

    @property
    def commit_due(self) -> bool:
        """Whether enough pages or time have gone by."""
        pages = SHARED_COMMIT_PAGES if self._frontier.shared else COMMIT_PAGES
        return self._uncommitted >= pages or time.monotonic() - self._committed_at >= COMMIT_SECONDS

    async def commit(self) -> None:
        """Makes what has ended survive a kill."""
        self._uncommitted, self._committed_at = 0, time.monotonic()
        await self._frontier.commit()

    def _close(self, visit: Visit) -> None:
        if self.open.get(visit.url) is visit:
            del self.open[visit.url]
        self.land(visit)
