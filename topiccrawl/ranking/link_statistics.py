"""Link statistics: how the fetched pages have scored, by word, host, folder and group of links."""

from collections import defaultdict
from zlib import crc32

import numpy as np

from topiccrawl.ranking.hashed_statistics import Floats, HashedStatistics, Slots

MOST_HOSTS = 50_000  # past this, the host that was fetched from longest ago counts as untried again
HOPE = 0.27  # the score expected of what is untried: above a poor host's, below a good one's
LEAST_USUAL = 0.2  # with nothing found yet, what has been tried must still compare badly with what has not
DOUBT = 2  # so many imagined usual results stand against the first real ones


class LinkStatistics:
    """Counts and sums of scores. All are additive, so they can be stored and shared between workers."""

    def __init__(self) -> None:
        self.words = HashedStatistics("word", 1 << 16, most_drained=192)  # by the words of the page
        self.anchors = HashedStatistics("anchor", 1 << 16, most_drained=64)  # by the words of the link to it
        self.groups = HashedStatistics("group", 1 << 20, most_drained=256)  # by its URL, host, folder and siblings
        self._hosts: dict[str, tuple[float, float]] = {}
        self._changed_hosts: set[str] = set()
        self._all = [0.0, 0.0]
        self._undrained: dict[str, float] = defaultdict(float)

    @property
    def usual(self) -> float:
        """The mean score, which words and groups are compared with."""
        return max(LEAST_USUAL, (self._all[1] + HOPE) / (self._all[0] + 1))

    def slots(self, keys: list[str]) -> Slots:
        """The keys' slots in `groups`."""
        return self.groups.slots(np.array([crc32(key.encode(errors="replace")) for key in keys], np.uint32))

    def host_means(self, slots: Slots) -> Floats:
        return self.groups.lift(slots, HOPE, DOUBT) + np.float32(HOPE)

    def add_page(self, host: str, score: float) -> None:
        for key, value in ((f"host:0:{host}", 1.0), (f"host:1:{host}", score), ("all:0", 1.0), ("all:1", score)):
            self._undrained[key] += value
            self.absorb(key, value)

    def host_features(self, host: str) -> tuple[float, float]:
        """How far the host's mean score is above the hope, and how well it is tried. Both are 0 for a new one."""
        count, total = self._hosts.get(host, (0.0, 0.0))
        return (total - count * HOPE) / (count + DOUBT), count / (count + 1)

    def take_changed_hosts(self, *, everyone: bool) -> list[str]:
        changed, self._changed_hosts = self._changed_hosts, set()
        return list(changed.union(self._hosts) if everyone else changed)

    def drain(self) -> dict[str, float]:
        increments = {key: value for key, value in self._undrained.items() if value}
        self._undrained.clear()
        for statistics in (self.words, self.anchors, self.groups):
            increments |= statistics.drain(self.usual)
        return increments

    def absorb(self, key: str, value: float) -> None:
        """Adds one counter. One of an unknown kind is left alone."""
        kind, _, rest = key.partition(":")
        if kind == "all":
            self._all[int(rest)] += value
        elif kind == "host":
            row, _, host = rest.partition(":")
            count, total = self._hosts.pop(host, (0.0, 0.0))
            self._hosts[host] = (count + value, total) if row == "0" else (count, total + value)
            self._changed_hosts.add(host)
            if len(self._hosts) > MOST_HOSTS:
                self._changed_hosts.add(oldest := next(iter(self._hosts)))
                del self._hosts[oldest]
        else:
            for statistics in (self.words, self.anchors, self.groups):
                if kind == statistics.name:
                    statistics.absorb(rest, value)
