"""A refresh: queues the pages to revisit, follows what they announce, and counts what it leaves unread."""

import asyncio
import logging
from collections import Counter
from pathlib import Path

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.errors import ArgumentError
from topiccrawl.frontier.priorities import REVISIT_ANNOUNCED, REVISIT_LIKELY
from topiccrawl.job import JobState
from topiccrawl.records import Entry, Kind, LastVisit, Page, Place, Reason, Role
from topiccrawl.store.database import snapshot
from topiccrawl.watching.revisits import Plan, plan_refresh

logger = logging.getLogger(__name__)

MOSTLY_NEW = 0.5  # of a list's rows; then more may have come than it shows, and its next pages are read too
NEXT_PAGES = 2
# A sitemap that calls more than this share of so many pages changed gives the time of its own making.
MOST_ANNOUNCED, FEW_ANNOUNCED = 0.5, 20


class Refresh:
    """The steps that only a refresh takes."""

    def __init__(self, context: Context, enqueuer: Enqueuer) -> None:
        self._context = context
        self._enqueuer = enqueuer
        self._frontier, self._job = context.backend.frontier, context.backend.job

    async def begin(self, *, postpone: bool) -> None:
        """Renews the budget. What to revisit is read from the crawl's file, so on Redis it needs `db`."""
        if (file := self._context.file) is None:
            advice = "give one worker the db that the job is collected into, and start the others after it"
            raise ArgumentError({"refresh": f"Redis does not hold what to revisit; {advice}"})
        if (await self._frontier.status(0)).uncollected:
            raise ArgumentError({"refresh": f"{file} lacks the job's last results; run `topiccrawl collect` first"})
        plan = await asyncio.to_thread(self._plan, file)
        if postpone:
            await self._enqueuer.postpone()
        await self._frontier.reopen(plan.entries)
        await self._job.update(JobState(unread=dict(plan.left_out)))
        logger.info("Refreshing: %d pages to revisit", len(plan.entries) + plan.left_out.total())

    async def follow(self, page: Page, new_links: set[str]) -> None:
        """Brings forward the revisits that a page speaks for."""
        dates = {link.url: link.modified for link in page.links if link.modified}
        known = await self._frontier.lookup(list(dates)) if dates else {}
        visits = [(entry, last) for entry in known.values() if entry and (last := LastVisit.of(entry))]
        announced = [entry for entry, last in visits if dates[entry.url] > last.fetched_at]
        if len(announced) <= max(FEW_ANNOUNCED, MOST_ANNOUNCED * len(visits)):
            await self._bring_forward(announced, REVISIT_ANNOUNCED)
        blocks = Counter(link.block for link in page.links if link.place is Place.LIST)
        new = Counter(link.block for link in page.links if link.place is Place.LIST and link.url in new_links)
        is_mostly_new = any(count >= max(2, MOSTLY_NEW * blocks[block]) for block, count in new.items())
        if page.kind is Kind.LIST and (is_mostly_new or new.total() >= max(2, MOSTLY_NEW * blocks.total() / 2)):
            pager = [link.url for link in page.links if link.place is Place.PAGER]
            known = await self._frontier.lookup(pager)
            following = [entry for url in pager if (entry := known.get(url))]
            await self._bring_forward(following[:NEXT_PAGES], REVISIT_LIKELY)

    async def follow_redirect(self, target: str) -> None:
        """What has become of a document shows only at its redirect's target."""
        if entry := (await self._frontier.lookup([target])).get(target):
            await self._bring_forward([entry], REVISIT_ANNOUNCED)

    async def end(self, *, is_spent: bool) -> None:
        """Counts what still waits. With the budget spent, the revisits end as they were; else their hosts fail."""
        unread = Counter((await self._job.load()).unread)
        async for entries in self._frontier.unfetched():
            waiting = [entry for entry in entries if not entry.reason]
            visits = {entry.url: last for entry in waiting if (last := LastVisit.of(entry))}
            unread.update(last.holding for last in visits.values())
            unread["links"] += sum(entry.role is not Role.LINK and not entry.revisit for entry in waiting)
            if is_spent:
                await self._frontier.settle({url: Reason(last.reason) for url, last in visits.items()})
        await self._job.update(JobState(unread=dict(+unread)))

    async def _bring_forward(self, entries: list[Entry], priority: float) -> None:
        await self._frontier.add(
            [e._replace(priority=priority) for e in entries if e.revisit and not e.reason and e.priority < priority]
        )
        await self._enqueuer.revive([e._replace(role=Role.NEW) for e in entries if e.reason is Reason.POSTPONED])

    def _plan(self, file: Path) -> Plan:
        budget, share = self._context.options.max_pages, self._context.rules.refresh_share
        with snapshot(file) as connection:
            return plan_refresh(connection, budget, share, lambda entry: bool(self._enqueuer.within_limits([entry])))
