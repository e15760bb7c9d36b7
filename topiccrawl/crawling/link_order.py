"""Link order: gives each waiting URL its priority, by its role and the crawl's strategy, and keeps that up to date."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from topiccrawl.crawling.context import Context
from topiccrawl.frontier.priorities import REDIRECT, ROLE_PRIORITY
from topiccrawl.options import Strategy
from topiccrawl.ranking.evidence import PreviewScore
from topiccrawl.ranking.ranker import REPRIORITIZE_HEAD, REPRIORITIZE_SAMPLE, Ranker
from topiccrawl.records import SOURCE_ROLES, Entry, Kind, Link, Page
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.relevance.terms import terms_in
from topiccrawl.relevance.topic import Topic
from topiccrawl.urls import host_of

# In log odds: what marks add for an anchor's likeness, which is faint beside a page's, and for a marked page's links.
ANCHOR_WORTH, PARENT_WORTH = 2.0, 1.0
TAUGHT_SAMPLE = 5000  # waiting links that are ranked again as soon as the marks change; the others follow in turn


def _fixed_priority(entry: Entry) -> float:
    is_moved = entry.redirects and entry.parent_url and host_of(entry.parent_url) == host_of(entry.url)
    return ROLE_PRIORITY[entry.role] or (REDIRECT if is_moved else 0.0)


class LinkOrder:
    """Connects the ranker to the frontier and the shared counters. There is no ranker until the topic is known."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._ranker: Ranker | None = None
        self._lessons = Lessons()

    async def set_topic(self, topic: Topic) -> None:
        """Starts the ranker, with what earlier runs have learned."""
        self._ranker = Ranker(topic)
        if self.ranker:
            self._ranker.absorb(await self._context.backend.counters.learned())
            await self._context.backend.frontier.reprioritize({}, self._ranker.host_bonuses())

    async def teach(self, lessons: Lessons) -> None:
        """Follows the user's marks. What they add to a rank is not learned, so it goes when they do."""
        self._lessons = lessons
        if self.ranker:
            await self._context.backend.frontier.reprioritize(await self._ranked_sample(TAUGHT_SAMPLE), {})

    def evidence(
        self,
        page: Page,
        score: float,
        links: Sequence[Link],
        earlier: Sequence[bytes],
        previews: Mapping[str, PreviewScore] | None = None,
    ) -> list[bytes]:
        """The evidence on each link's URL: what this page tells, added to what was known."""
        return self._ranker.observe(page, score, links, earlier, previews or {}) if self._ranker else list(earlier)

    @property
    def last_yield(self) -> float:
        """The wanted pages that are expected among the new links of the list that was last given to `evidence`."""
        return self._ranker.last_yield if self._ranker else 0.0

    def described_again(self, entries: Iterable[Entry], scores: Mapping[str, float]) -> list[Entry]:
        """The entries with new evidence, from their anchors and from the `scores` of their parents."""
        described: list[Entry] = []
        for parent, group in groupby(sorted(entries, key=lambda e: e.parent_url or ""), lambda e: e.parent_url):
            siblings = list(group)
            links, evidence = [Link(entry.url, entry.anchor) for entry in siblings], [b""] * len(siblings)
            if parent:
                evidence = self.evidence(Page(parent, Kind.DOCUMENT), scores.get(parent, 0.0), links, evidence)
            described += (entry._replace(evidence=each) for entry, each in zip(siblings, evidence, strict=True))
        return described

    async def replace_previews(self, previews: Mapping[str, PreviewScore]) -> list[str]:
        """Ranks waiting URLs by their previews' new scores. Returns the URLs that no longer wait."""
        frontier = self._context.backend.frontier
        known = await frontier.lookup(list(previews))
        if (ranker := self.ranker) and (entries := [entry for entry in known.values() if entry]):
            evidence = ranker.with_previews(entries, previews)
            entries = [entry._replace(evidence=each) for entry, each in zip(entries, evidence, strict=True)]
            ranked = zip(entries, self.priorities(entries), strict=True)
            await frontier.add([entry._replace(priority=priority) for entry, priority in ranked])
        return [url for url, entry in known.items() if entry is None]

    def priorities(self, entries: Sequence[Entry]) -> list[float]:
        """Each entry's priority. A revisit and a request to a source keep the one that they were given."""
        if ranker := self.ranker:
            ranks = ranker.rank([entry.url for entry in entries], [entry.evidence for entry in entries])
            if self._lessons.verdicts:
                ranks = [rank + self._taught(entry) for entry, rank in zip(entries, ranks, strict=True)]
        else:
            sign = 1.0 if self._context.options.strategy is Strategy.DFS else -1.0
            ranks = [sign * entry.depth for entry in entries]
        return [
            entry.priority if entry.revisit or entry.role in SOURCE_ROLES else _fixed_priority(entry) or rank
            for entry, rank in zip(entries, ranks, strict=True)
        ]

    async def learn(self, source: Entry, page: Page | None, score: float, *, duplicate: bool = False) -> None:
        """Shows the ranker what a link led to. Now and then, a bounded part of what waits is ranked again."""
        ranker, frontier = self.ranker, self._context.backend.frontier
        if not ranker or source.revisit or source.role in SOURCE_ROLES:
            return
        ranker.learn(source.url, source.evidence, page, score, duplicate=duplicate)
        priorities = await self._ranked_sample(REPRIORITIZE_SAMPLE) if ranker.take_due() else {}
        bonuses = ranker.host_bonuses()
        if priorities or bonuses:
            await frontier.reprioritize(priorities, bonuses)

    async def exchange(self) -> None:
        """Stores what the ranker has learned, and gives it what earlier runs or other workers have learned."""
        ranker, backend = self.ranker, self._context.backend
        if ranker and (unseen := await backend.counters.exchange(ranker.drain())):
            ranker.absorb(unseen)
            await backend.frontier.reprioritize({}, ranker.host_bonuses())

    async def _ranked_sample(self, others: int) -> dict[str, float]:
        entries = await self._context.backend.frontier.sample(REPRIORITIZE_HEAD, others)
        return dict(zip((entry.url for entry in entries), self.priorities(entries), strict=True))

    def _taught(self, entry: Entry) -> float:
        parent = {True: PARENT_WORTH, False: -PARENT_WORTH, None: 0.0}[
            self._lessons.verdicts.get(entry.parent_url or "")
        ]
        return parent + ANCHOR_WORTH * self._lessons.likeness(terms_in([entry.anchor]))

    @property
    def ranker(self) -> Ranker | None:
        """The ranker, if it decides the order."""
        return self._ranker if self._context.options.strategy is Strategy.BEST else None
