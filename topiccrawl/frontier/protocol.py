"""The queue of URLs that both back ends provide. It stores and orders them; the caller decides what is added."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from topiccrawl.frontier.floor import Floor
from topiccrawl.records import Entry, Outcome, Reason

HEAD_HOSTS = 16  # the head of the queue is taken from this many hosts


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Lease:
    """One URL, handed to one worker until that worker finishes it or gives it back."""

    entry: Entry
    host: str
    attempts: int  # failed tries in this run
    host_failures: int  # the host's failures in a row
    repeat: bool  # it may have been requested before, so it stays in the budget whatever happens now
    rank: float = 0.0  # its priority plus its host's bonus


@dataclass(frozen=True, slots=True, kw_only=True)
class Politeness:
    """When a host may be asked again, and how many requests it may get at once."""

    rest: float = 0.0  # seconds from now
    limit: int = 1  # requests at once
    interval: float = 0.0  # seconds between the starts of requests, where they may overlap
    failures: int = 0  # in a row
    set_aside: bool = False  # for the rest of the run


@dataclass(frozen=True, slots=True, kw_only=True)
class QueueStatus:
    """How much work is left in the queue."""

    waiting: int
    leased: int
    spent: int
    has_pages: bool  # whether any page has been fetched and read, in any run
    ready_in: float | None  # seconds until it is worth asking for a lease again; None if time alone brings none
    revision: int = 0  # changes when another worker changes one of the job's values
    uncollected: int = 0  # results that the crawl's file lacks
    paused: bool = False  # nothing is leased until a collector catches up
    waiting_for: str = ""  # the host whose better links keep the ready ones below the floor

    @property
    def over(self) -> bool:
        """Nothing is leased, and nothing can be."""
        return not self.leased and self.ready_in is None


def head_shares(head: int, hosts: int) -> list[int]:
    """How much of the head each leading host gives. The first, which the next leases come from, gives half."""
    return [head] if hosts <= 1 else [head // 2 + 1, *[head // 2 // (hosts - 1) + 1] * (hosts - 1)]


class Frontier(Protocol):
    """The URLs of one crawl, and the politeness state of their hosts."""

    async def begin_run(self, retry: Collection[Reason], seeds: Sequence[str]) -> None:
        """Takes back the leases of a dead run. URLs that ended for these reasons wait again, as do unread seeds."""

    async def reopen(self, entries: Sequence[Entry]) -> None:
        """Renews the budget, and lets these known URLs wait again as given. It comes before `begin_run`."""

    async def requeue(self, entry: Entry, reason: Reason | None = None) -> None:
        """Lets a URL wait again as given, at no cost to the budget, if it has ended, and for this reason if given."""

    async def settle(self, reasons: Mapping[str, Reason]) -> None:
        """Ends waiting URLs with the reasons that they had before `reopen`, and with no new outcome."""

    async def demand(self, entries: Sequence[Entry]) -> None:
        """Lets those of the URLs that wait, or ended as off-topic, be fetched next, even on a spent budget."""

    async def lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        """Those of the URLs that are known: the entry if it waits or is skipped, otherwise None."""

    async def add(self, entries: Sequence[Entry]) -> None:
        """Inserts or replaces entries, except URLs that are leased, done or failed."""

    def unfetched(self) -> AsyncIterator[list[Entry]]:
        """All that waits or is skipped, in batches. `add` may be called between them."""

    async def lease(self, count: int, budget: int, floor: Floor | None = None) -> list[Lease]:
        """Up to `count` of the best URLs of ready hosts, keeping the URLs ever leased within `budget` (0: any).

        A host has one lease out until `release` says otherwise. With a budget, no link below the floor is leased.
        """

    async def release(self, lease: Lease, politeness: Politeness | None) -> None:
        """Frees the lease's place at its host. Call it once. None says that the host was not contacted."""

    async def give_back(self, lease: Lease, *, attempted: bool, delay: float = 0.0) -> None:
        """Lets a URL wait again, after `delay` seconds. One that was never requested returns to the budget."""

    async def finish(self, lease: Lease, outcome: Outcome) -> Outcome:
        """Ends a lease together with its document, and returns the outcome as stored."""

    async def sample(self, head: int, others: int) -> list[Entry]:
        """The best waiting entries, and some others, which over many calls are all."""

    async def reprioritize(self, priorities: Mapping[str, float], bonuses: Mapping[str, float]) -> None:
        """Sets the priorities of waiting URLs, and the bonuses that hosts add to all of theirs."""

    async def status(self, budget: int, floor: Floor | None = None) -> QueueStatus:
        """How much work is left within the budget."""
