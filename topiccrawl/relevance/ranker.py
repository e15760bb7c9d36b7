"""Ranks waiting links."""

import struct
from collections.abc import Mapping, Sequence

from topiccrawl.records import Link, Page
from topiccrawl.relevance.topic import Topic

RERANK_HEAD = 300
RERANK_SAMPLE = 700
_EVIDENCE = struct.Struct("<3e")


class Ranker:
    def __init__(self, topic: Topic, threshold: float) -> None:
        self._topic = topic

    def learn(self, url: str, evidence: bytes, page: Page | None, score: float) -> None:
        """Takes in a fetched URL's result."""

    def observe(self, page: Page, score: float, links: Sequence[Link], known: Sequence[bytes]) -> list[bytes]:
        found = []
        for link, earlier in zip(links, known, strict=True):
            new = score, min(1, self._topic.weigh(link.anchor)), min(1, self._topic.weigh(link.context))
            found.append(_EVIDENCE.pack(*(map(max, new, _EVIDENCE.unpack(earlier)) if earlier else new)))
        return found

    def rank(self, urls: Sequence[str], evidence: Sequence[bytes]) -> list[float]:
        return [sum(_EVIDENCE.unpack(each)) if each else 0.0 for each in evidence]

    def refit(self) -> bool:
        return False

    def host_bonuses(self) -> dict[str, float]:
        return {}

    def drain(self) -> dict[str, float]:
        return {}

    def absorb(self, counters: Mapping[str, float]) -> None:
        """Adds stored totals, or another worker's increments."""
