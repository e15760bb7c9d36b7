"""Turns seeds, links and redirects into frontier entries, and keeps those ranked."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from topiccrawl.frontier.protocol import Frontier
from topiccrawl.options import NAMED_SCOPES, Options, Strategy
from topiccrawl.policy.scope import GIVEN, LIMITS, Scope
from topiccrawl.ranking.ranker import RERANK_HEAD, RERANK_SAMPLE, Ranker
from topiccrawl.records import Entry, Kind, Link, Page, Place, Reason, Role
from topiccrawl.urls import host_of, resolve

# Above any link's priority. A role further up is also the one that a URL met twice keeps.
ROLE_PRIORITY = {Role.EXAMPLE: 3e6, Role.SEED: 2e6, Role.HIT: 1.5e6, Role.PART: 1e6, Role.LINK: 0.0}
MAX_SITEMAPS = 100  # of one robots.txt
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
        (path.anchor or old.anchor or new.anchor) if path.parent_url else path.anchor,
        evidence=new.evidence or old.evidence,
    )


class Enqueuer:
    """All that enters the frontier passes through here. `ranker` is set once the topic is known."""

    def __init__(self, frontier: Frontier, options: Options) -> None:
        self.ranker: Ranker | None = None
        self.seed_hosts: frozenset[str] = frozenset()
        self._frontier = frontier
        self._options = options
        self._scope = Scope(options)
        self._settled: set[str] = set()

    async def begin(self, *, revive: bool) -> None:
        """Adds the seeds, and judges what is unfetched again if the limits have changed or a refresh postponed it."""
        options = self._options
        await self.sow(options.examples, Role.EXAMPLE)
        await self.sow(options.seed, Role.SEED)
        await self.adopt(options)
        limits = options.model_dump_json(include={"seed", "scope", "allow", "deny", "max_depth", "tunnel", "strategy"})
        revive = revive and bool(await self._frontier.get("postponed"))
        if revive or await self._frontier.get("limits") not in (None, limits):
            again = LIMITS | {None, Reason.POSTPONED if revive else None}
            async for entries in self._frontier.unfetched():
                await self._frontier.add(self._judged([entry for entry in entries if entry.reason in again]))
        if revive:
            await self._frontier.put("postponed", "")
        await self._frontier.put("limits", limits)

    async def postpone(self) -> None:
        """Sets aside the links that wait, so that a refresh spends its budget on what is new."""
        await self._frontier.put("postponed", "yes")
        async for entries in self._frontier.unfetched():
            old = [entry for entry in entries if not (entry.reason or entry.revisit) and entry.role is Role.LINK]
            await self._frontier.add([entry._replace(reason=Reason.POSTPONED) for entry in old])

    def within_limits(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those of the entries that may be fetched."""
        return [entry for entry in entries if not self._scope.refusal(entry)]

    async def adopt(self, options: Options) -> None:
        """Follows the job's limits and seeds as they are now, which another worker may have changed."""
        self._options = options
        self._scope = Scope(options, await self._frontier.union("homes", ()))
        self.seed_hosts = frozenset(await self._frontier.union("seed_hosts", ()))

    async def sow(self, urls: Sequence[str], role: Role, titles: Mapping[str, str] | None = None) -> None:
        """Enters URLs that the user or a search engine gave."""
        if hosts := dict.fromkeys(map(host_of, urls)):
            if role is not Role.HIT:  # only what the user typed opens a class of inward addresses
                self.seed_hosts = frozenset(await self._frontier.union("seed_hosts", hosts))
            await self._make_home(hosts, role)
            await self._enter([Entry(url, role=role, anchor=(titles or {}).get(url, "")) for url in urls])

    async def name_sitemaps(self, source: Entry, robots_url: str, hrefs: Sequence[str]) -> None:
        """Enters the sitemaps that a robots.txt names, as links of the URL that it was fetched for."""
        urls = dict.fromkeys(filter(None, (resolve(href, robots_url) for href in hrefs[:MAX_SITEMAPS])))
        if urls:
            links = tuple(Link(url, place=Place.FEED) for url in urls)
            await self.follow(source, Page(robots_url, Kind.LIST, links=links, feed=True), 0.0, on_topic=False)

    async def redirect(self, source: Entry, target: str) -> None:
        """A redirect is a link that adds no depth and no tunnel."""
        if not self._scope.covers(target):
            await self._make_home([host_of(target)], source.role)
        moved = source._replace(url=target, parent_url=source.url, redirects=source.redirects + 1, revisit="")
        await self._enter([moved])

    async def follow(self, source: Entry, page: Page, score: float, *, on_topic: bool, trapped: bool = False) -> None:
        """Records a page's links. Those of a trapped page are noted, but do not wait."""
        links = [link for link in page.links if link.url not in self._settled]
        known = await self._lookup([link.url for link in links])
        links = [link for link in links if link.url not in (known if trapped else self._settled)]
        evidence = self._observe(page, score, links, known)
        tunnel = 0 if on_topic or source.role in GIVEN else source.tunnel + (not page.feed)
        entries = []
        for link, seen in zip(links, evidence, strict=True):
            role = Role.PART if on_topic and link.place is Place.PART else Role.LINK
            new = Entry(link.url, None, role, source.depth + 1, tunnel, 0, source.url, link.anchor, "", seen)
            entries.append(merged(known.get(link.url), new))
        entries = self._judged(entries, otherwise=Reason.TRAP if trapped else None)
        await self._frontier.add([entry for entry in entries if entry != known.get(entry.url)])

    async def learn(self, source: Entry, page: Page | None, score: float) -> None:
        """Shows the ranker what a link led to, and re-ranks a bounded part of what waits when it asks."""
        if not self.ranker or self._options.strategy is not Strategy.BEST or source.revisit:
            return
        self.ranker.learn(source.url, source.evidence, page, score)
        priorities = {}
        if self.ranker.refit():
            entries = await self._frontier.sample(RERANK_HEAD, RERANK_SAMPLE)
            priorities = dict(zip((entry.url for entry in entries), self._priorities(entries), strict=True))
        bonuses = self.ranker.host_bonuses()
        if priorities or bonuses:
            await self._frontier.reprioritize(priorities, bonuses)

    async def exchange(self) -> None:
        """Stores what the ranker has learned, and gives it what earlier runs or other workers have."""
        if not self.ranker or self._options.strategy is not Strategy.BEST:
            return
        if unseen := await self._frontier.exchange(self.ranker.drain()):
            self.ranker.absorb(unseen)
            await self._frontier.reprioritize({}, self.ranker.host_bonuses())

    async def _make_home(self, hosts: Collection[str], role: Role) -> None:
        """A seed's host, or its redirect's, is in scope. So is an example's if there is no seed, and a hit's
        unless the scope is a list of domains."""
        options = self._options
        if {Role.SEED: True, Role.EXAMPLE: not options.seed, Role.HIT: options.scope in NAMED_SCOPES}.get(role):
            self._scope.widen(await self._frontier.union("homes", hosts))

    async def _enter(self, entries: Sequence[Entry]) -> None:
        known = await self._lookup([entry.url for entry in entries])
        unsettled = [merged(known.get(entry.url), entry) for entry in entries if entry.url not in self._settled]
        await self._frontier.add(self._judged(unsettled))

    async def _lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        known = await self._frontier.lookup(urls)
        if len(self._settled) > REMEMBERED_URLS:
            self._settled.clear()
        self._settled.update(
            url for url, entry in known.items() if entry is None or entry.revisit or entry.reason not in _REVIVABLE
        )
        return known

    def _observe(self, page: Page, score: float, links: Sequence[Link], known: dict[str, Entry | None]) -> list[bytes]:
        if self.ranker is None:  # a robots.txt is read before the topic is inferred
            return [b""] * len(links)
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
        return [
            entry.priority if entry.revisit else ROLE_PRIORITY[entry.role] or rank
            for entry, rank in zip(entries, ranks, strict=True)
        ]
