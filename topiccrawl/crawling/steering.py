"""Steering: makes a run follow the user's marks."""

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.judging import Judge
from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.records import Entry
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.store.database import snapshot
from topiccrawl.store.job_state import JobState, read_job

POLL_SECONDS = 0.2


class Steering:
    """Marks are applied to the crawl's file by its writer: this run, or on Redis the collector."""

    def __init__(self, context: Context, *, judge: Judge, order: LinkOrder) -> None:
        self._context = context
        self._judge = judge
        self._order = order
        self._polled_at = context.clock()

    async def begin(self) -> None:
        """Takes up the marks that were given since the last run."""
        context, job = self._context, self._context.backend.job
        await self._apply_waiting()
        collected, file = (await job.load()).database, context.options.db
        if collected and file and file.exists():  # the run may be over before its collector has passed them on
            with snapshot(file) as connection:
                stored = read_job(connection)
            if stored.stamp == collected.id:
                await job.update(JobState(lessons=stored.lessons))
        await self.follow((await job.load()).lessons)

    async def poll(self, *, now: bool = False) -> None:
        """Applies the marks that wait, if it is time to look."""
        if now or self._context.clock() >= self._polled_at + POLL_SECONDS:
            if await self._apply_waiting():
                await self.follow((await self._context.backend.job.load()).lessons)
            self._polled_at = self._context.clock()

    async def follow(self, lessons: Lessons | None) -> None:
        """Judges pages and orders links by these lessons from now on."""
        if lessons and lessons != self._judge.lessons:
            self._judge.teach(lessons)
            await self._order.teach(lessons)
            unsaved = [Entry(url=url, depth=depth) for url, depth in lessons.unsaved.items()]
            await self._context.backend.frontier.demand(unsaved)
            self._context.changed.set()

    async def _apply_waiting(self) -> bool:
        apply = self._context.apply_marks
        return apply is not None and await self._context.backend.amend(apply)
