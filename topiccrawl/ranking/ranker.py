"""Ranks waiting links by what they are expected to be worth, and learns from every fetched page."""

from collections.abc import Mapping, Sequence

import numpy as np

from topiccrawl.ranking.evidence import EvidenceReader, PreviewScore, Records, pack
from topiccrawl.ranking.hashed_statistics import Slots
from topiccrawl.ranking.link_statistics import DOCUMENTS, EVERY_HOST, LinkStatistics, hashes_of
from topiccrawl.ranking.link_value import LinkValues, host_bonuses
from topiccrawl.ranking.translations import Translations
from topiccrawl.records import Entry, Kind, Link, Page
from topiccrawl.relevance.topic import Topic
from topiccrawl.relevance.vocabulary import judged_text
from topiccrawl.text.hashing import code_points, hash_terms
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import host_of

VERSION = 3  # of ranks and evidence: links that another version left waiting are ranked again
REPRIORITIZE_HEAD, REPRIORITIZE_SAMPLE = 200, 400  # the best waiting links, and others
REPRIORITIZE_GROWTH = 1 / 16  # it is due when the run has grown by this share,
REPRIORITIZE_PAGES = (2, 250)  # within these bounds
LEARNED_BYTES = 12_000  # of a page's text
LEAST_PROMISE = 0.01  # so that many dull results count for something, however little was expected of them
PROMISING = 0.05  # only a chance above this adds to a list's yield: a hundred unrelated headlines add nothing
LIST_AS_LINK = 0.2  # a new link to a list counts as this share of one to a document
TRANSLATION = -8.0  # log-odds: even with the keywords in its anchor, it comes after the plain links of the original
MOST_NEW_LINKS, MOST_YIELD = 100, 5  # of one list, so that a single huge page does not speak for its pattern


class Ranker:
    """Pure and in memory, of bounded size. A URL's priority is its rank plus its host's bonus."""

    def __init__(self, topic: Topic) -> None:
        self._statistics = LinkStatistics()
        self._reader = EvidenceReader(topic, self._statistics)
        self._translations = Translations(topic.keywords, self._statistics.languages)
        self._pages = self._due_at = 0
        self.last_yield = 0.0  # the wanted pages that the new links of the last list promise

    def learn(self, url: str, evidence: bytes, page: Page | None, score: float, *, duplicate: bool = False) -> None:
        """Takes in a fetched URL's result: no page and a score of 0 for an error.

        A duplicate counts against its host and its siblings, and says nothing about words.
        """
        statistics, record = self._statistics, self._reader.unpack([url], [evidence])
        values, is_list = LinkValues(record, statistics), not page or page.kind is Kind.LIST
        promise = float(values.promise()[0]) + LEAST_PROMISE
        score = 0.0 if duplicate else score
        statistics.add_page(host_of(url), score)
        if not duplicate:
            statistics.anchors.add(record["terms"][0], score)
        statistics.siblings.add(statistics.siblings.slots(_keys(record, "host", "siblings")), score, weight=promise)
        statistics.lists.add(statistics.lists.slots(_keys(record, "pattern", "form")), is_list)
        statistics.lists.add(statistics.lists.slots(record["host"]), is_list, weight=float(values.looks_like_list()[0]))
        if not page:  # counted as a list that shows nothing
            statistics.novelty.add(statistics.novelty.slots(_keys(record, "host", "pattern")), 0.0)
        elif not duplicate:
            statistics.words.add(self._terms(page), score)
        self._pages += 1

    def observe(
        self,
        page: Page,
        score: float,
        links: Sequence[Link],
        known: Sequence[bytes],
        previews: Mapping[str, PreviewScore] | None = None,
    ) -> list[bytes]:
        """The evidence for each of these links of the page, merged with what was known (b"" if nothing)."""
        records = self._reader.unpack([link.url for link in links], known)
        new = records["in_links"] == 0
        self._translations.observe(page)
        if links:
            self._reader.add_links(records, page, score, links)
        for at, link in enumerate(links if previews else ()):
            if previews and (preview := previews.get(link.url)) and preview.trust >= records["preview"][at, 1] - 0.01:
                records["preview"][at] = preview
        if page.kind is Kind.LIST:
            self.last_yield = self._learn_list(page.url, records[new])
        elif page.text:
            novelty = self._statistics.novelty
            novelty.add(novelty.slots(DOCUMENTS), min(int(new.sum()), MOST_NEW_LINKS))
        return pack(records)

    def with_previews(self, entries: Sequence[Entry], previews: Mapping[str, PreviewScore]) -> list[bytes]:
        """The entries' evidence, with these scores of their previews."""
        records = self._reader.unpack([entry.url for entry in entries], [entry.evidence for entry in entries])
        records["preview"] = [previews[entry.url] for entry in entries]
        return pack(records)

    def rank(self, urls: Sequence[str], evidence: Sequence[bytes]) -> list[float]:
        """The priority of each URL, without its host's bonus."""
        if not urls:
            return []
        values = self.values_of(urls, evidence)
        ranks: list[float] = (values.ranks() + TRANSLATION * self._translations.are_late(urls)).tolist()
        return ranks

    def values_of(self, urls: Sequence[str], evidence: Sequence[bytes]) -> LinkValues:
        """The features and the chances of some links, as they are now."""
        return LinkValues(self._reader.unpack(urls, evidence), self._statistics)

    def take_due(self) -> bool:
        """Whether so much has been learned that what waits should be ranked again."""
        if self._pages < self._due_at:
            return False
        least, most = REPRIORITIZE_PAGES
        self._due_at = self._pages + min(max(least, int(self._pages * REPRIORITIZE_GROWTH)), most)
        return True

    def host_bonuses(self) -> dict[str, float]:
        """The bonuses of the hosts that had results since the last call. A host never reported has 0."""
        hosts = self._statistics.take_changed_hosts()
        return dict(zip(hosts, host_bonuses(hashes_of(hosts), self._statistics).tolist(), strict=True))

    def drain(self) -> dict[str, float]:
        """What has been learned since the last call, as increments of named counters."""
        return self._statistics.drain()

    def absorb(self, counters: Mapping[str, float]) -> None:
        """Adds stored totals, or another worker's increments."""
        for key, value in counters.items():
            self._statistics.absorb(key, value)

    def _learn_list(self, url: str, new_links: Records) -> float:
        """Counts how many new links a list showed. Returns how many wanted pages are expected among them."""
        statistics, values = self._statistics, LinkValues(new_links, self._statistics)
        is_list = values.is_list()
        count = min(float((1 - (1 - LIST_AS_LINK) * is_list).sum()), MOST_NEW_LINKS)
        promise = min(float(np.maximum((1 - is_list) * values.wanted() - PROMISING, 0).sum()), MOST_YIELD)
        keys = np.concatenate((EVERY_HOST, _keys(self._reader.unpack([url], [b""]), "host", "pattern")))
        statistics.novelty.add(statistics.novelty.slots(keys), count)
        statistics.yields.add(statistics.yields.slots(keys), promise, weight=count)
        return promise

    def _terms(self, page: Page) -> Slots:
        start = f"{page.title}\n{judged_text(page)[:LEARNED_BYTES]}".encode(errors="replace")[:LEARNED_BYTES]
        _, hashes = hash_terms(code_points(normalize(start.decode(errors="ignore"))))
        return self._statistics.words.slots(hashes)


def _keys(record: Records, *names: str) -> Slots:
    return np.concatenate([record[name] for name in names])
