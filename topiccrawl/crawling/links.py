"""Turns seeds, links and redirects into frontier entries, and keeps those ranked."""

from collections.abc import Collection, Sequence

from topiccrawl.frontier.protocol import Frontier
from topiccrawl.frontier.scope import GIVEN, LIMITS, Scope
from topiccrawl.options import Options, Strategy
from topiccrawl.records import Entry, Link, Page, Place, Reason, Role
from topiccrawl.relevance.ranker import RERANK_HEAD, RERANK_SAMPLE, Ranker
from topiccrawl.urls import host_of

# Above any link's priority. A role further up is also the one that a URL met twice keeps.
ROLE_PRIORITY = {Role.EXAMPLE: 3e6, Role.SEED: 2e6, Role.PART: 1e6, Role.LINK: 0.0}
REMEMBERED_URLS = 100_000  # fetched URLs kept in memory, to spare a look-up for every menu link

_REVIVABLE = LIMITS | {None, Reason.TRAP}


def merged(old: Entry | None, new: Entry) -> Entry:
    """A URL met again keeps the best of both paths."""
    if old is None:
        return new
    path = new if new.depth < old.depth else old
    return Entry(
        new.url,
        None,
        new.role if ROLE_PRIORITY[new.role] > ROLE_PRIORITY[old.role] else old.role,
        path.depth,
        min(old.tunnel, new.tunnel),
        min(old.redirects, new.redirects),
        path.parent_url,
        path.anchor or old.anchor or new.anchor,
        new.evidence or old.evidence,
    )


class Links:
    """All that enters the frontier passes through here. `ranker` is set once the topic is known."""

    def __init__(self, frontier: Frontier, options: Options) -> None:
        self.ranker: Ranker | None = None
        self.seed_hosts: frozenset[str] = frozenset()
        self._frontier = frontier
        self._options = options
        self._scope = Scope(options)
        self._settled: set[str] = set()

    async def begin(self) -> None:
        """Adds the seeds, and judges what is unfetched again if the limits have changed."""
        options = self._options
        await self.sow(options.examples, Role.EXAMPLE)
        await self.sow(options.seed, Role.SEED)
        await self.adopt(options)
        limits = options.model_dump_json(include={"seed", "scope", "allow", "deny", "max_depth", "tunnel", "strategy"})
        if await self._frontier.get("limits") not in (None, limits):
            async for entries in self._frontier.unfetched():
                await self._frontier.add(self._judged([e for e in entries if e.reason is None or e.reason in LIMITS]))
        await self._frontier.put("limits", limits)

    async def adopt(self, options: Options) -> None:
        """Follows the job's limits and seeds as they are now, which another worker may have changed."""
        self._options = options
        self._scope = Scope(options, await self._frontier.union("homes", ()))
        self.seed_hosts = frozenset(await self._frontier.union("seed_hosts", ()))

    async def sow(self, urls: Sequence[str], role: Role) -> None:
        """Enters URLs that the user gave."""
        if hosts := dict.fromkeys(map(host_of, urls)):
            self.seed_hosts = frozenset(await self._frontier.union("seed_hosts", hosts))
            await self._make_home(hosts, role)
            await self._enter([Entry(url, role=role) for url in urls])

    async def redirect(self, source: Entry, target: str) -> None:
        """A redirect is a link that adds no depth and no tunnel."""
        if not self._scope.covers(target):
            await self._make_home([host_of(target)], source.role)
        await self._enter([source._replace(url=target, parent_url=source.url, redirects=source.redirects + 1)])

    async def follow(self, source: Entry, page: Page, score: float, *, on_topic: bool, trapped: bool) -> None:
        """Records a page's links. Those of a trapped page are noted, but do not wait."""
        links = [link for link in page.links if link.url not in self._settled]
        known = await self._lookup([link.url for link in links])
        links = [link for link in links if link.url not in (known if trapped else self._settled)]
        evidence = self._observe(page, score, links, known)
        tunnel = 0 if on_topic or source.role in GIVEN else source.tunnel + 1
        entries = []
        for link, seen in zip(links, evidence, strict=True):
            role = Role.PART if on_topic and link.place is Place.PART else Role.LINK
            new = Entry(link.url, None, role, source.depth + 1, tunnel, 0, source.url, link.anchor, seen)
            entries.append(merged(known.get(link.url), new))
        entries = self._judged(entries, otherwise=Reason.TRAP if trapped else None)
        await self._frontier.add([entry for entry in entries if entry != known.get(entry.url)])

    async def learn(self, source: Entry, page: Page | None, score: float) -> None:
        """Shows the ranker what a link led to, and re-ranks a bounded part of what waits when it asks."""
        if not self.ranker or self._options.strategy is not Strategy.BEST:
            return
        self.ranker.learn(source.url, source.evidence, page, score)
        priorities = {}
        if self.ranker.refit():
            entries = await self._frontier.sample(RERANK_HEAD, RERANK_SAMPLE)
            priorities = dict(zip((entry.url for entry in entries), self._priorities(entries), strict=True))
        bonuses = self.ranker.host_bonuses()
        if priorities or bonuses:
            await self._frontier.rerank(priorities, bonuses)

    async def exchange(self) -> None:
        """Stores what the ranker has learned, and gives it what earlier runs or other workers have."""
        if not self.ranker or self._options.strategy is not Strategy.BEST:
            return
        if unseen := await self._frontier.exchange(self.ranker.drain()):
            self.ranker.absorb(unseen)
            await self._frontier.rerank({}, self.ranker.host_bonuses())

    async def _make_home(self, hosts: Collection[str], role: Role) -> None:
        """A seed's host, or its redirect's, is in scope. So is an example's if there is no seed."""
        if role is Role.SEED or (role is Role.EXAMPLE and not self._options.seed):
            self._scope.widen(await self._frontier.union("homes", hosts))

    async def _enter(self, entries: Sequence[Entry]) -> None:
        known = await self._lookup([entry.url for entry in entries])
        unsettled = [merged(known.get(entry.url), entry) for entry in entries if entry.url not in self._settled]
        await self._frontier.add(self._judged(unsettled))

    async def _lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        known = await self._frontier.lookup(urls)
        if len(self._settled) > REMEMBERED_URLS:
            self._settled.clear()
        self._settled.update(url for url, entry in known.items() if entry is None or entry.reason not in _REVIVABLE)
        return known

    def _observe(self, page: Page, score: float, links: Sequence[Link], known: dict[str, Entry | None]) -> list[bytes]:
        assert self.ranker
        earlier = [entry.evidence if (entry := known.get(link.url)) else b"" for link in links]
        return self.ranker.observe(page, score, links, earlier)

    def _judged(self, entries: Sequence[Entry], otherwise: Reason | None = None) -> list[Entry]:
        return [
            Entry(entry.url, self._scope.refusal(entry) or otherwise, *entry[2:-1], priority)
            for entry, priority in zip(entries, self._priorities(entries), strict=True)
        ]

    def _priorities(self, entries: Sequence[Entry]) -> list[float]:
        if self.ranker and entries and self._options.strategy is Strategy.BEST:
            ranks = self.ranker.rank([entry.url for entry in entries], [entry.evidence for entry in entries])
        else:
            sign = 1.0 if self._options.strategy is Strategy.DFS else -1.0
            ranks = [sign * entry.depth for entry in entries]
        return [ROLE_PRIORITY[entry.role] or rank for entry, rank in zip(entries, ranks, strict=True)]
