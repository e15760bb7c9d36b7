"""Enqueueing: turns seeds, links and redirects into frontier entries, within the crawl's limits."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.frontier.priorities import ROLE_PRIORITY
from topiccrawl.job import JobState, Outdated
from topiccrawl.options import NAMED_SCOPES, Trait, arguments_with
from topiccrawl.policy import actions
from topiccrawl.policy.scope import GIVEN, LIMITS, Scope
from topiccrawl.ranking.evidence import PreviewScore
from topiccrawl.ranking.ranker import VERSION
from topiccrawl.records import (
    LINK_ROLES,
    SOURCE_ROLES,
    TITLE_ANCHOR_BYTES,
    Entry,
    Kind,
    Link,
    Page,
    Place,
    Reason,
    Role,
)
from topiccrawl.store.database import snapshot
from topiccrawl.store.url_history import scores_of
from topiccrawl.urls import host_of, is_picture, resolve, site_of

MAX_SITEMAPS = 100  # of one robots.txt
REMEMBERED_URLS = 100_000  # fetched URLs kept in memory, to spare a look-up for every menu link
_REVIVABLE = LIMITS | {None, Reason.NOFOLLOW, Reason.TRAP, Reason.ACTION}
_OF_KEPT_PAGE = {Place.PART: Role.PART, Place.ATTACHMENT: Role.ATTACHMENT}
_BACKLOG = SOURCE_ROLES | {Role.LINK}


def merged(old: Entry | None, new: Entry) -> Entry:
    """A URL met again keeps the best of both paths."""
    if old is None:
        return new
    path = new if new.depth < old.depth else old
    anchor = (path.anchor or old.anchor or new.anchor) if path.parent_url else path.anchor
    if actions.is_command(anchor):  # a button may link to the very article that it belongs to
        anchor = next((e.anchor for e in (old, new) if len(e.anchor.encode()) >= TITLE_ANCHOR_BYTES), anchor)
    return Entry(
        url=new.url,
        role=new.role if ROLE_PRIORITY[new.role] > ROLE_PRIORITY[old.role] else old.role,
        depth=path.depth,
        tunnel=min(old.tunnel, new.tunnel),
        redirects=min(old.redirects, new.redirects),
        parent_url=path.parent_url,
        anchor=anchor,
        evidence=new.evidence or old.evidence,
    )


class Enqueuer:
    """Every URL that enters the frontier passes through here."""

    def __init__(self, context: Context, order: LinkOrder) -> None:
        self.seed_hosts: frozenset[str] = frozenset()
        self._context = context
        self._frontier, self._job = context.backend.frontier, context.backend.job
        self._order = order
        self._scope = Scope(context.options)
        self._settled: set[str] = set()  # URLs that no further link can change

    def set_scope(self, state: JobState) -> None:
        """Follows the job's limits and seeds as they are now. Another worker may have changed them."""
        self._scope = Scope(self._context.options, state.homes, self._context.rules.depth_limit)
        self.seed_hosts = frozenset(state.seed_hosts)

    def within_limits(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those of the entries that may be fetched."""
        return [entry for entry in entries if not self._refusal(entry)]

    def acts(self, entry: Entry) -> bool:
        """Whether the entry is an action, by what is now known of the crawl's credentials."""
        return self._scope.acts(entry, logged_in=self._context.logged_in)

    async def apply_limits(self, *, revive_postponed: bool) -> None:
        """Checks and ranks the unfetched URLs again, if the limits or the ranker have changed, or to revive them."""
        state, depth_limit = await self._job.load(), self._context.rules.depth_limit
        limits = self._context.options.model_dump_json(include=set(arguments_with(Trait.LIMIT)))
        limits += f"{depth_limit or ''} {VERSION} {actions.VERSION} {self._context.logged_in}"
        revive, describe = revive_postponed and state.postponed, Outdated.EVIDENCE in state.outdated
        if revive or describe or state.limits not in (None, limits):
            again = LIMITS | {None, Reason.POSTPONED if revive else None}
            async for entries in self._frontier.unfetched():
                if describe:
                    entries = await self._describe_again(entries)  # noqa: PLW2901
                await self.revive([entry for entry in entries if entry.reason in again])
        done = JobState(limits=limits, postponed=state.postponed and not revive)
        await self._job.update(done.model_copy(update={"outdated": state.outdated - {Outdated.EVIDENCE}}))

    async def revive(self, entries: Sequence[Entry]) -> None:
        """Checks and ranks unfetched URLs again. Those that are within the limits wait."""
        await self._add(entries, {entry.url: entry for entry in entries})

    async def _describe_again(self, entries: Sequence[Entry]) -> list[Entry]:
        """Only the crawl's file has the parents' scores, so on Redis they count for a worker with `db`."""
        scores: dict[str, float] = {}
        if file := self._context.file:
            with snapshot(file) as connection:
                scores = scores_of(connection, {entry.parent_url or "" for entry in entries})
        in_scope = [entry for entry in entries if entry.reason is not Reason.OUT_OF_SCOPE]
        await self._frontier.add(described := self._order.described_again(in_scope, scores))
        return described + [entry for entry in entries if entry.reason is Reason.OUT_OF_SCOPE]

    async def postpone(self) -> None:
        """Sets aside the links that wait, so that a refresh spends its budget on what is new."""
        await self._job.update(JobState(postponed=True))
        async for entries in self._frontier.unfetched():
            old = [entry for entry in entries if not (entry.reason or entry.revisit) and entry.role in _BACKLOG]
            await self._frontier.add([entry._replace(reason=Reason.POSTPONED) for entry in old])
            self._context.counts.update(f"reason/{Reason.POSTPONED}" for _ in old)

    async def add_seeds(self, urls: Sequence[str], role: Role, titles: Mapping[str, str] | None = None) -> None:
        """Adds URLs that the user or a search engine gave."""
        if hosts := tuple(dict.fromkeys(map(host_of, urls))):
            if role is not Role.HIT:  # only what the user typed opens a class of inward addresses
                await self._job.add_hosts(JobState(seed_hosts=hosts))
                self.seed_hosts = self.seed_hosts.union(hosts)
            await self._widen_scope(hosts, role)
            await self._add_new([Entry(url=url, role=role, anchor=(titles or {}).get(url, "")) for url in urls])

    async def add_sitemaps(self, source: Entry, robots_url: str, hrefs: Sequence[str]) -> None:
        """Adds the sitemaps that a robots.txt names, as links of the URL that it was fetched for."""
        if urls := dict.fromkeys(filter(None, (resolve(href, robots_url) for href in hrefs[:MAX_SITEMAPS]))):
            links = tuple(Link(url, place=Place.FEED) for url in urls)
            await self.add_links(source, Page(robots_url, Kind.LIST, links=links, feed=True), 0.0, on_topic=False)

    async def add_requests(self, entries: Sequence[Entry]) -> int:
        """Adds requests to sources, unless they have been added before. Returns how many now wait."""
        known = await self._frontier.lookup([entry.url for entry in entries])
        new = [e for e in entries if e.url not in known or ((old := known[e.url]) and old.role in LINK_ROLES)]
        await self._add(new, {})
        return len(self.within_limits(new))

    async def add_redirect(self, source: Entry, target: str, *, with_cookie: bool = False) -> None:
        """A redirect is a link that adds no depth and no tunnel. With a cookie, it may lead back along its chain."""
        if source.role in SOURCE_ROLES:  # another site must not get the topic's words
            if site_of(host_of(target)) == site_of(host_of(source.url)):
                moved = source._replace(url=target, parent_url=source.url, redirects=source.redirects + 1, revisit="")
                await self.add_requests([moved])
            return
        if not self._scope.covers(target):
            await self._widen_scope([host_of(target)], source.role)
        moved = source._replace(url=target, parent_url=source.url, redirects=source.redirects + 1, revisit="")
        if source.revisit and source.role is Role.LINK:
            moved = moved._replace(role=Role.NEW)
        await self._add_new([moved])
        # A revisit starts its chain anew. One that has come back to a worker without its cookie goes round again.
        again = with_cookie or source.revisit or (self._context.shared and source.redirects > 1)
        if again and not self._refusal(moved):
            await self._frontier.requeue(moved._replace(priority=self._order.priorities([moved])[0]), Reason.REDIRECT)

    async def add_links(
        self,
        source: Entry,
        page: Page,
        score: float,
        *,
        on_topic: bool,
        trapped: bool = False,
        previews: Mapping[str, PreviewScore] | None = None,
    ) -> set[str]:
        """Records a page's links, and returns the new ones that now wait. Those of a page in a trap are skipped."""
        for link in page.links if on_topic and not source.revisit else ():
            if link.place is Place.ATTACHMENT:  # it may have been dropped before its page was found
                file = Entry(
                    link.url, None, Role.ATTACHMENT, source.depth + 1, parent_url=source.url, anchor=link.anchor
                )
                await self._frontier.requeue(file._replace(priority=ROLE_PRIORITY[file.role]), Reason.OFF_TOPIC)
        links = self.unsettled(page.links)
        known = await self._lookup([link.url for link in links])
        links = [link for link in links if link.url not in (known if trapped or link.acts else self._settled)]
        earlier = [entry.evidence if (entry := known.get(link.url)) else b"" for link in links]
        tunnel = 0 if on_topic or source.role in GIVEN else source.tunnel + (not page.feed)
        is_list = page.kind is Kind.LIST  # its further pages are no further from the topic than it is
        role = Role.NEW if self._context.refreshing and (source.revisit or source.role is not Role.LINK) else Role.LINK
        entries = []
        for link, evidence in zip(links, self._order.evidence(page, score, links, earlier, previews), strict=True):
            is_content = link.place is Place.EMBEDDED and source.role is not Role.PART  # a file leads to no further one
            own = _OF_KEPT_PAGE.get(link.place) if on_topic else None
            new = Entry(
                url=link.url,
                role=own
                or (Role.PART if is_content or (link.place is Place.ATTACHMENT and is_picture(link.url)) else role),
                depth=source.depth + 1,
                tunnel=min(tunnel, source.tunnel) if is_content or (is_list and link.place is Place.PAGER) else tunnel,
                parent_url=source.url,
                anchor=link.anchor,
                evidence=evidence,
            )
            entries.append(merged(known.get(link.url), new))
        skipped = {link.url: Reason.ACTION if link.acts else Reason.TRAP for link in links if trapped or link.acts}
        return {entry.url for entry in await self._add(entries, known, skipped) if entry.url not in known}

    def unsettled(self, links: Iterable[Link]) -> list[Link]:
        """The links whose URL may still be waiting."""
        return [link for link in links if link.url not in self._settled]

    async def add_unfollowed(self, source: Entry, page: Page) -> None:
        """Records the new links of a nofollow page as skipped. A link on another page revives them."""
        known = await self._lookup([link.url for link in page.links])
        path = Entry(url="", depth=source.depth + 1, tunnel=source.tunnel + 1, parent_url=source.url)
        entries = [path._replace(url=link.url, anchor=link.anchor) for link in page.links if link.url not in known]
        await self._frontier.add([entry._replace(reason=Reason.NOFOLLOW) for entry in entries])
        self._context.counts.update(f"reason/{Reason.NOFOLLOW}" for _ in entries)

    def _refusal(self, entry: Entry) -> Reason | None:
        return self._scope.refusal(entry, logged_in=self._context.logged_in)

    async def _widen_scope(self, hosts: Collection[str], role: Role) -> None:
        """Takes the hosts of given URLs, or of their redirects, into the scope.

        An example's host counts only if there is no seed, and a hit's only if the scope is not a list of domains.
        """
        options = self._context.options
        if {Role.SEED: True, Role.EXAMPLE: not options.seed, Role.HIT: options.scope in NAMED_SCOPES}.get(role):
            await self._job.add_hosts(JobState(homes=tuple(hosts)))
            self._scope.widen(hosts)

    async def _add_new(self, entries: Sequence[Entry]) -> None:
        known = await self._lookup([entry.url for entry in entries])
        await self._add([merged(known.get(new.url), new) for new in entries if new.url not in self._settled], known)

    async def _add(
        self, entries: Sequence[Entry], known: Mapping[str, Entry | None], skipped: Mapping[str, Reason] | None = None
    ) -> list[Entry]:
        """Gives each entry its priority, and its reason if it is to be skipped. Returns the changed ones that wait."""
        changed = []
        for entry, priority in zip(entries, self._order.priorities(entries), strict=True):
            reason, before = (skipped or {}).get(entry.url), known.get(entry.url)
            refusal = self._refusal(entry)
            # Wider limits revive a URL, so they must not hide what only the link's markup has told.
            if refusal and (reason is not Reason.ACTION or refusal is Reason.OUT_OF_SCOPE):
                reason = refusal
            if reason and not (before and before.reason is reason):
                self._context.counts[f"reason/{reason}"] += 1
            if (after := entry._replace(reason=reason, priority=priority)) != before:
                changed.append(after)
        await self._frontier.add(changed)
        return [entry for entry in changed if not entry.reason]

    async def _lookup(self, urls: Sequence[str]) -> dict[str, Entry | None]:
        known = await self._frontier.lookup(urls)
        if len(self._settled) > REMEMBERED_URLS:
            self._settled.clear()
        self._settled.update(
            url
            for url, entry in known.items()
            if entry is None or entry.revisit or entry.role in SOURCE_ROLES or entry.reason not in _REVIVABLE
        )
        return known
