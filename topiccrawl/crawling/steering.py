"""Steering: makes a run follow the user's marks."""

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.judging import Judge
from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.records import Entry
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.store.job_state import job_in

POLL_SECONDS = 0.2


class Steering:
    """Marks are applied to the crawl's file by its writer: this run, or on Redis the collector."""

    def __init__(self, context: Context, *, judge: Judge, order: LinkOrder) -> None:
        self._context = context
        self._judge = judge
        self._order = order
        self._polled_at = context.clock()

    async def take_edits(self) -> None:
        """Takes up the marks and rescores since the last run. On Redis, a run may end before its collector has."""
        await self._apply_waiting()
        if self._context.shared and (file := self._context.file):
            job, stored = await self._context.backend.job.load(), job_in(file)
            if job.database and job.database.id == stored.stamp:
                await self._context.backend.job.update(stored.edits_for(job))

    async def poll(self, *, now: bool = False) -> None:
        """Applies the marks that wait, if it is time to look."""
        if now or self._context.clock() >= self._polled_at + POLL_SECONDS:
            if await self._apply_waiting():
                await self.follow((await self._context.backend.job.load()).lessons)
            self._polled_at = self._context.clock()

    async def follow(self, lessons: Lessons) -> None:
        """Judges pages and orders links by these lessons from now on."""
        if lessons != self._judge.lessons:
            self._judge.teach(lessons)
            await self._order.teach(lessons)
            unsaved = [Entry(url=url, depth=depth) for url, depth in lessons.unsaved.items()]
            await self._context.backend.frontier.demand(unsaved)
            self._context.changed.set()

    async def _apply_waiting(self) -> bool:
        apply = self._context.apply_marks
        return apply is not None and await self._context.backend.amend(apply)
