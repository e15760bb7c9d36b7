"""Ranks waiting links by their expected score, and learns from every fetched page."""

from collections.abc import Mapping, Sequence

import numpy as np

from topiccrawl.ranking.evidence import EvidenceReader, Records, pack
from topiccrawl.ranking.features import HOST_PRIOR, LINK_PRIOR, WHEN_LOST, link_features, sibling_slots
from topiccrawl.ranking.hashed_statistics import Floats, Slots
from topiccrawl.ranking.learner import Learner
from topiccrawl.ranking.link_statistics import DOUBT, LinkStatistics
from topiccrawl.records import Link, Page
from topiccrawl.relevance.topic import Topic
from topiccrawl.relevance.vocabulary import judged_text
from topiccrawl.text.hashing import code_points, hash_terms
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import host_of

REPRIORITIZE_HEAD = 200
REPRIORITIZE_SAMPLE = 400
REFIT_GROWTH = 1 / 16  # a refit is due when the run has grown by this share,
REFIT_PAGES = (2, 250)  # within these bounds
LEARNED_BYTES = 9000  # of a page's text
FOUND, LOSING = 0.3, 0.15  # how fast on-topic pages end the state of being lost, and others bring it on
LIKENESS = 4.0  # a page whose words lift the score by a quarter counts as on topic
TRACE_POWER = 0.7  # a faint trace of the topic is a better sign than its score says
REMEMBERED_HUBS = 2000
NO_TERMS = np.zeros(0, np.uint32)
MOST_PRIORITY = 100.0
LEAST_BONUS_CHANGE = 0.005


class Ranker:
    """Pure and in memory, of bounded size. A URL's priority is its rank plus its host's bonus."""

    def __init__(self, topic: Topic, threshold: float) -> None:
        self._threshold = threshold or 0.5  # keeping every page does not put every page on topic
        self._link_statistics = LinkStatistics()
        self._reader = EvidenceReader(topic, self._link_statistics)
        self._learner = Learner(LINK_PRIOR | HOST_PRIOR)
        self._when_lost = np.array([WHEN_LOST.get(name, 0.0) for name in LINK_PRIOR | HOST_PRIOR])
        self._hubs: dict[int, Records] = {}  # dull pages by their slot, until a child earns them credit
        self._lost = 1.0
        self._refitted = False
        self._pages = self._refit_at = 0
        self._bonuses: dict[str, float] = {}
        self._fit()

    def learn(self, url: str, evidence: bytes, page: Page | None, score: float) -> None:
        """Takes in a fetched URL's result: no page and a score of 0 for an error."""
        link_statistics, host = self._link_statistics, host_of(url)
        record, slot = self._reader.unpack([url], [evidence]), link_statistics.slots([url])
        terms = self._terms(page) if page else NO_TERMS
        score = self._worth(score, terms)
        if record["in_links"][0]:
            features = np.append(self._features(record), link_statistics.host_features(host))
            self._learner.add(features, score)
        link_statistics.add_page(host, score)
        link_statistics.groups.add(
            np.concatenate((slot, record["homes"][0], sibling_slots(record, link_statistics))), score
        )
        link_statistics.anchors.add(record["terms"][0], score)
        link_statistics.words.add(terms, score)
        self._credit_hub(record, int(slot[0]), score)
        self._lost += -FOUND * self._lost if score >= self._threshold else LOSING * (1 - self._lost)
        self._pages += 1

    def observe(self, page: Page, score: float, links: Sequence[Link], known: Sequence[bytes]) -> list[bytes]:
        """The evidence for each of these links of the page, merged with what was known (b"" if nothing)."""
        if not links:
            return []
        records = self._reader.unpack([link.url for link in links], known)
        self._reader.add_links(records, page, score, links)
        return pack(records)

    def rank(self, urls: Sequence[str], evidence: Sequence[bytes]) -> list[float]:
        """The priority of each URL, without its host's bonus."""
        if not urls:
            return []
        ranks = self._features(self._reader.unpack(urls, evidence)) @ self._weights[: len(LINK_PRIOR)]
        priorities: list[float] = ranks.clip(-MOST_PRIORITY, MOST_PRIORITY).tolist()
        return priorities

    def refit(self) -> bool:
        """Fits the weights again if that is due, and then says that what waits should be ranked again."""
        if self._pages < self._refit_at:
            return False
        least, most = REFIT_PAGES
        self._refit_at = self._pages + min(max(least, int(self._pages * REFIT_GROWTH)), most)
        self._fit()
        return True

    def host_bonuses(self) -> dict[str, float]:
        """The bonuses that have changed since the last call. A host never reported has 0."""
        mean_weight, tried_weight = self._weights[len(LINK_PRIOR) :].tolist()
        changed = {}
        for host in self._link_statistics.take_changed_hosts(everyone=self._refitted):
            lift, tried = self._link_statistics.host_features(host)
            bonus = mean_weight * lift + tried_weight * tried
            if abs(bonus - self._bonuses.get(host, np.inf)) >= LEAST_BONUS_CHANGE:
                changed[host] = self._bonuses[host] = bonus
            if not tried:
                self._bonuses.pop(host, None)
        self._refitted = False
        return changed

    def drain(self) -> dict[str, float]:
        """What has been learned since the last call, as increments of named counters."""
        return self._link_statistics.drain() | self._learner.drain()

    def absorb(self, counters: Mapping[str, float]) -> None:
        """Adds stored totals, or another worker's increments."""
        for key, value in counters.items():
            self._link_statistics.absorb(key, value)
            self._learner.absorb(key, value)
        self._fit()

    def _worth(self, score: float, terms: Slots) -> float:
        """A page without the keywords is still a good sign if its words are those of on-topic pages."""
        if len(terms):
            lift = float(self._link_statistics.words.lift(terms, self._link_statistics.usual, DOUBT).mean())
            score += (1 - score) * min(max(LIKENESS * lift, 0.0), 1.0)
        return float(score**TRACE_POWER)

    def _credit_hub(self, record: Records, slot: int, worth: float) -> None:
        """A dull page that has led to a better one lifts the folder, the family and the anchor words that it had."""
        if worth < self._threshold:
            self._hubs[slot] = record
            if len(self._hubs) > REMEMBERED_HUBS:
                del self._hubs[next(iter(self._hubs))]
        elif (hub := self._hubs.pop(int(record["parent"][0]), None)) is not None:
            self._link_statistics.groups.add(hub["homes"][0][1:], worth)
            self._link_statistics.anchors.add(hub["terms"][0], worth)

    def _fit(self) -> None:
        self._weights = self._learner.fit() + self._lost * self._when_lost
        self._refitted = True

    def _features(self, records: Records) -> Floats:
        return link_features(records, self._link_statistics)

    def _terms(self, page: Page) -> Slots:
        start = f"{page.title}\n{judged_text(page)}".encode(errors="replace")[:LEARNED_BYTES]
        _, hashes = hash_terms(code_points(normalize(start.decode(errors="ignore"))))
        return self._link_statistics.words.slots(hashes)
