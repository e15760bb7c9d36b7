"""Runs the crawler's own rules and SQLite frontier on a virtual clock, with any function in place of the network.

The simulator measures focus with it, and the tests check the rules with it.
"""

import asyncio
import heapq
import itertools
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

from scrapy.settings import Settings

from topiccrawl.addon import DEFAULTS
from topiccrawl.crawling.lifecycle import Run
from topiccrawl.crawling.seeds import AskEngines
from topiccrawl.crawling.visit import FetchResult, Stage, Visit
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.reading import item_fields, page_fields, read_file, read_html
from topiccrawl.records import TIME_FORMAT, Document, Reason

LONGEST_WAIT = 0.5  # seconds between two steps, as in the scheduler
EPOCH = datetime(2026, 1, 1, tzinfo=UTC).timestamp()

# Gives a request's result, and the seconds that it takes.
Fetch = Callable[[Visit], Awaitable[tuple[FetchResult, float]]]


class Clock:
    """Time that passes only when it is told to."""

    def __init__(self) -> None:
        self.now = 0.0

    def __call__(self) -> float:
        return self.now

    def timestamp(self) -> str:
        return datetime.fromtimestamp(EPOCH + self.now, UTC).strftime(TIME_FORMAT)


def settings_of(given: dict[str, object]) -> Settings:
    """The settings that a real crawl would have."""
    settings = Settings(given)
    settings.setdict(DEFAULTS, "addon")
    return settings


async def crawl(run: Run, clock: Clock, fetch: Fetch, ask: AskEngines) -> None:
    """Does what Scrapy's components do for a run, until it is over."""
    changed = run.context.changed
    arrivals: list[tuple[float, int, Visit, FetchResult]] = []
    order = itertools.count()
    try:
        async with asyncio.TaskGroup() as tasks:
            await run.begin()
            await run.add_seeds(ask)
            while not run.is_over:
                changed.clear()
                for visit in await run.step() or ():
                    if visit.replay:
                        tasks.create_task(_deliver(run, visit, _replayed(run, visit)))
                        continue
                    if visit.stage is Stage.LEASED:
                        visit.stage, visit.fetched_at = Stage.FETCHING, clock.timestamp()
                    result, seconds = await fetch(visit)
                    heapq.heappush(arrivals, (clock.now + seconds, next(order), visit, result))
                await asyncio.sleep(0)
                if changed.is_set() or run.is_over:
                    continue
                wake_at = clock.now + max(min(run.wait_seconds or LONGEST_WAIT, LONGEST_WAIT), 1e-6)
                if arrivals and arrivals[0][0] <= wake_at:
                    clock.now, _, visit, result = heapq.heappop(arrivals)
                    tasks.create_task(_deliver(run, visit, result))
                    await asyncio.sleep(0)
                else:
                    clock.now = wake_at
    finally:
        await run.close("it was interrupted")


def _replayed(run: Run, visit: Visit) -> FetchResult:
    response = visit.replay.response
    found = format_of(response.media_type, response.body)
    reading = read_html(response) if found is Format.HTML else read_file(response, found, visit.lease.entry.anchor)
    return FetchResult(content=reading, slot=run.context.rules.slot, status=response.status, response=response)


async def _deliver(run: Run, visit: Visit, result: FetchResult) -> None:
    await run.report(visit, result)
    if visit.stage is not Stage.STORING:
        return
    fields = item_fields(visit.reading, run.judge.topic) | page_fields(visit.page)
    if fields["text"]:
        await run.keep(visit, Document(url=visit.url, score=visit.verdict.score, fetched_at=visit.fetched_at, **fields))
    else:
        await run.abandon(visit, Reason.NO_TEXT, "the page has no text")
