"""Begins a refresh: sets the waiting links aside, and queues the pages to revisit."""

import asyncio
import logging
from contextlib import closing
from pathlib import Path

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.errors import ArgumentError
from topiccrawl.records import Entry
from topiccrawl.store.database import open_readonly
from topiccrawl.watching.revisits import plan_refresh

logger = logging.getLogger(__name__)


async def begin_refresh(context: Context, enqueuer: Enqueuer, *, postpone: bool) -> None:
    """Renews the budget. What to revisit is read from the crawl's file, so on Redis it needs `db`."""
    if (file := context.file) is None:
        advice = "give one worker the db that the job is collected into, and start the others after it"
        raise ArgumentError({"refresh": f"Redis does not hold what to revisit; {advice}"})
    revisits = await asyncio.to_thread(_plan, file, context.options.max_pages, context.rules.refresh_share)
    if postpone:
        await enqueuer.postpone()
    await context.backend.frontier.reopen(enqueuer.within_limits(revisits))
    logger.info("Refreshing: %d pages to revisit", len(revisits))


def _plan(file: Path, budget: int, share: float | None) -> list[Entry]:
    with closing(open_readonly(file)) as connection:
        return plan_refresh(connection, budget, share)
