"""Which host is ready and has the best URL, for a frontier in one process."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass

from topiccrawl.frontier.protocol import Politeness


@dataclass(slots=True)
class Host:
    """One host's place in the queue, and its politeness state. It lasts for a run."""

    best: float = -math.inf  # no less than the rank of its best waiting URL
    bonus: float = 0.0
    out: int = 0  # requests under way
    limit: int = 1
    interval: float = 0.0
    failures: int = 0
    ready_at: float = 0.0
    rest: float = 0.0  # the whole length of its last rest
    ticket: int = 0  # tells its valid item in the heap from its old ones


class HostQueue:
    """A heap of the ready hosts, by their best URL. A host that moves is pushed again, and its old item is ignored."""

    def __init__(self) -> None:
        self.hosts: defaultdict[str, Host] = defaultdict(Host)
        self._heap: list[tuple[float, int, str]] = []
        self._resting: set[str] = set()
        self._alarms: list[tuple[float, str]] = []
        self._tickets = 0

    def offer(self, name: str, rank: float) -> None:
        """The host has a waiting URL of this rank."""
        if rank > self.hosts[name].best:
            self.set_best(name, rank)

    def set_best(self, name: str, rank: float) -> None:
        """The host's best waiting URL has this rank; minus infinity if it has none."""
        self.hosts[name].best = rank
        self._requeue(name)

    def set_bonus(self, name: str, bonus: float) -> None:
        """All of the host's URLs count this much more."""
        self.hosts[name].bonus = bonus
        self._requeue(name)

    def take(self, name: str, next_rank: float, now: float) -> None:
        """One of the host's URLs is leased, and its best waiting URL now has this rank."""
        host = self.hosts[name]
        host.out += 1
        if host.interval:
            self._rest(name, now + host.interval)
        self.set_best(name, next_rank)

    def release(self, name: str, politeness: Politeness | None, now: float) -> None:
        """One of the host's requests is over."""
        host = self.hosts[name]
        host.out -= 1
        if politeness:
            host.limit, host.interval, host.failures = politeness.limit, politeness.interval, politeness.failures
            if politeness.rest or politeness.set_aside:
                self._rest(name, math.inf if politeness.set_aside else now + politeness.rest)
            host.rest = max(host.ready_at - now, host.interval)
        self._requeue(name)

    def first(self, now: float) -> str | None:
        """The ready host that claims the best URL."""
        while self._alarms and self._alarms[0][0] <= now:
            name = heapq.heappop(self._alarms)[1]
            if self.hosts[name].ready_at <= now:
                self._resting.discard(name)
                self._requeue(name)
        while self._heap and not self._valid(self._heap[0]):
            heapq.heappop(self._heap)
        return self._heap[0][2] if self._heap else None

    def leaders(self, count: int) -> list[str]:
        """The hosts with the best URLs, ready or not."""
        waiting = ((host.best + host.bonus, name) for name, host in self.hosts.items() if host.best > -math.inf)
        return [name for _, name in heapq.nlargest(count, waiting)]

    def unavailable(self, least_rank: float, active: Set[str], count: int) -> list[str]:
        """The leading hosts that claim a rank above this one, and are resting, or busy and among the `active`."""
        claims = (
            (host.best + host.bonus, name)
            for name in self._resting | active
            if (host := self.hosts[name]).best + host.bonus > least_rank
            and host.ready_at < math.inf
            and (host.out < host.limit or name in active)
        )
        return [name for _, name in heapq.nlargest(count, claims)]

    def wake_times(self, least_rank: float) -> Iterator[float]:
        """When each resting host with a URL above this rank will be ready."""
        for name in self._resting:
            host = self.hosts[name]
            if host.best > least_rank and host.ready_at < math.inf:
                yield host.ready_at

    def _rest(self, name: str, until: float) -> None:
        host = self.hosts[name]
        host.ready_at = max(host.ready_at, until)
        self._resting.add(name)
        heapq.heappush(self._alarms, (host.ready_at, name))

    def _valid(self, place: tuple[float, int, str]) -> bool:
        return self.hosts[place[2]].ticket == place[1]

    def _requeue(self, name: str) -> None:
        host = self.hosts[name]
        self._tickets += 1
        host.ticket = self._tickets
        if host.best > -math.inf and host.out < host.limit and name not in self._resting:
            heapq.heappush(self._heap, (-host.best - host.bonus, host.ticket, name))
        if len(self._heap) > 4 * len(self.hosts):
            self._heap = sorted(filter(self._valid, self._heap))
