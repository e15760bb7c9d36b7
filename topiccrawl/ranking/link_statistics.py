"""Link statistics: what the crawl has seen and fetched so far, by word, host, URL pattern and group of links."""

from collections import defaultdict
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from topiccrawl.ranking.hashed_statistics import HashedStatistics, Slots

HOPE = 0.27  # the score expected before anything is fetched
LEAST_USUAL = 0.2  # with nothing found yet, what has been tried must still compare badly with what has not
DOUBT = 2  # so many imagined usual results stand against the first real ones
SLOTS, MANY_SLOTS = 1 << 16, 1 << 18


def hashes_of(keys: Sequence[str]) -> Slots:
    return np.array([crc32(key.encode(errors="replace")) for key in keys], np.uint32)


EVERY_HOST = hashes_of(["*"])  # the key under which a table counts the whole crawl
DOCUMENTS = hashes_of(["documents"])  # and that under which it counts the pages that were no lists


class LinkStatistics:
    """Counts and sums. All are additive, so they can be stored and shared between workers."""

    def __init__(self) -> None:
        # The scores of fetched pages: by their words, and by the words of the links to them.
        self.words = HashedStatistics("word", SLOTS, most_drained=192)
        self.anchors = HashedStatistics("anchor", SLOTS, most_drained=64)
        # Their scores against what their links promised: by host, and by the block of links that they were in.
        self.siblings = HashedStatistics("sibling", MANY_SLOTS, most_drained=128)
        # By host and URL pattern: whether pages were lists, how many new links the lists showed, and how promising.
        self.lists = HashedStatistics("list", SLOTS, most_drained=64)
        self.novelty = HashedStatistics("novelty", SLOTS, most_drained=64)
        self.yields = HashedStatistics("yield", SLOTS, most_drained=64)
        # Whether links had keywords, fetched or not: by the words of their anchors, and by their host.
        self.seen_words = HashedStatistics("seen-word", SLOTS, most_drained=128)
        self.seen_hosts = HashedStatistics("seen-host", SLOTS, most_drained=64)
        # By site and language: whether it is a translation that comes late.
        self.languages = HashedStatistics("language", MANY_SLOTS, most_drained=128)
        self._tables = {table.name: table for table in vars(self).values()}
        # The scores by host. These are stored under the host's name, since the frontier takes a bonus by name.
        self.hosts = HashedStatistics("host", MANY_SLOTS, most_drained=0)
        self._changed_hosts: set[str] = set()
        self._all = [0.0, 0.0]  # pages, and the sum of their scores
        self._undrained: dict[str, float] = defaultdict(float)

    @property
    def usual(self) -> float:
        """The mean score, which words are compared with."""
        pages, scores = self._all
        return max(LEAST_USUAL, (scores + HOPE) / (pages + 1))

    def add_page(self, host: str, score: float) -> None:
        for key, value in ((f"host:0:{host}", 1.0), (f"host:1:{host}", score), ("all:0", 1.0), ("all:1", score)):
            self._undrained[key] += value
            self.absorb(key, value)

    def take_changed_hosts(self) -> list[str]:
        changed, self._changed_hosts = self._changed_hosts, set()
        return sorted(changed)

    def drain(self) -> dict[str, float]:
        increments = {key: value for key, value in self._undrained.items() if value}
        self._undrained.clear()
        for table in self._tables.values():
            increments |= table.drain(self.usual)
        return increments

    def absorb(self, key: str, value: float) -> None:
        """Adds one counter. One of an unknown kind is left alone."""
        kind, _, rest = key.partition(":")
        if kind == "all":
            self._all[int(rest)] += value
        elif kind == "host":
            row, _, host = rest.partition(":")
            self.hosts.absorb(f"{row}:{self.hosts.slots(hashes_of([host]))[0]}", value)
            self._changed_hosts.add(host)
        elif kind in self._tables:
            self._tables[kind].absorb(rest, value)
