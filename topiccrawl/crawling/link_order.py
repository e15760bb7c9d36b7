"""Link order: gives each waiting URL its priority, by its role and the crawl's strategy, and keeps that up to date."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from topiccrawl.crawling.context import Context
from topiccrawl.options import Strategy
from topiccrawl.ranking.evidence import is_outdated
from topiccrawl.ranking.ranker import REPRIORITIZE_HEAD, REPRIORITIZE_SAMPLE, Ranker
from topiccrawl.records import Entry, Kind, Link, Page, Role
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.relevance.terms import terms_in
from topiccrawl.relevance.topic import Topic
from topiccrawl.urls import host_of

# Above any link's priority. A URL that is met in two roles keeps the higher one.
ROLE_PRIORITY = {Role.EXAMPLE: 3e6, Role.SEED: 2e6, Role.HIT: 1.5e6, Role.PART: 1e6, Role.LINK: 0.0}
# A redirect within a host is followed next: its page was chosen already, or it shows that the host diverts every page.
REDIRECT_PRIORITY = 5e5
# In log odds: what marks add for an anchor's likeness, which is faint beside a page's, and for a marked page's links.
ANCHOR_WORTH, PARENT_WORTH = 2.0, 1.0
TAUGHT_SAMPLE = 5000  # waiting links that are ranked again as soon as the marks change; the others follow in turn


def _fixed_priority(entry: Entry) -> float:
    is_moved = entry.redirects and entry.parent_url and host_of(entry.parent_url) == host_of(entry.url)
    return ROLE_PRIORITY[entry.role] or (REDIRECT_PRIORITY if is_moved else 0.0)


class LinkOrder:
    """Connects the ranker to the frontier and the shared counters. There is no ranker until the topic is known."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._ranker: Ranker | None = None
        self._lessons = Lessons()

    async def set_topic(self, topic: Topic) -> None:
        """Starts the ranker, with what earlier runs have learned."""
        self._ranker = Ranker(topic)
        await self.exchange()

    async def teach(self, lessons: Lessons) -> None:
        """Follows the user's marks. What they add to a rank is not learned, so it goes when they do."""
        self._lessons = lessons
        if self._ranker_in_use:
            await self._context.backend.frontier.reprioritize(await self._ranked_sample(TAUGHT_SAMPLE), {})

    def evidence(self, page: Page, score: float, links: Sequence[Link], earlier: Sequence[bytes]) -> list[bytes]:
        """The evidence on each link's URL: what this page tells, added to what was known."""
        return self._ranker.observe(page, score, links, earlier) if self._ranker else list(earlier)

    def with_current_evidence(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries. Evidence that an earlier format stored is replaced by what the link's anchor tells."""
        current: list[Entry] = []
        for (outdated, parent), group in groupby(
            entries, lambda entry: (is_outdated(entry.evidence), entry.parent_url)
        ):
            siblings = list(group)
            if outdated and parent:
                links = [Link(entry.url, entry.anchor) for entry in siblings]
                evidence = self.evidence(
                    Page(parent, Kind.DOCUMENT), 0.0, links, [entry.evidence for entry in siblings]
                )
                siblings = [entry._replace(evidence=each) for entry, each in zip(siblings, evidence, strict=True)]
            current += siblings
        return current

    def priorities(self, entries: Sequence[Entry]) -> list[float]:
        """Each entry's priority. A revisit keeps the one that its refresh gave it."""
        if ranker := self._ranker_in_use:
            ranks = ranker.rank([entry.url for entry in entries], [entry.evidence for entry in entries])
            if self._lessons.verdicts:
                ranks = [rank + self._taught(entry) for entry, rank in zip(entries, ranks, strict=True)]
        else:
            sign = 1.0 if self._context.options.strategy is Strategy.DFS else -1.0
            ranks = [sign * entry.depth for entry in entries]
        return [
            entry.priority if entry.revisit else _fixed_priority(entry) or rank
            for entry, rank in zip(entries, ranks, strict=True)
        ]

    async def learn(self, source: Entry, page: Page | None, score: float, *, duplicate: bool = False) -> None:
        """Shows the ranker what a link led to. Now and then, a bounded part of what waits is ranked again."""
        ranker, frontier = self._ranker_in_use, self._context.backend.frontier
        if not ranker or source.revisit:
            return
        ranker.learn(source.url, source.evidence, page, score, duplicate=duplicate)
        priorities = await self._ranked_sample(REPRIORITIZE_SAMPLE) if ranker.take_due() else {}
        bonuses = ranker.host_bonuses()
        if priorities or bonuses:
            await frontier.reprioritize(priorities, bonuses)

    async def exchange(self) -> None:
        """Stores what the ranker has learned, and gives it what earlier runs or other workers have learned."""
        ranker, backend = self._ranker_in_use, self._context.backend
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
    def _ranker_in_use(self) -> Ranker | None:
        return self._ranker if self._context.options.strategy is Strategy.BEST else None
