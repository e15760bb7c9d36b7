"""A round is a crawl or a refresh, from its start until it has no more work, over however many runs that takes."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from pathlib import Path

from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.crawling.visit import now
from topiccrawl.discovery.engines import EngineResult
from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.frontier.protocol import Frontier
from topiccrawl.options import Options
from topiccrawl.policy.fetch_failure import TRANSIENT
from topiccrawl.records import Entry, Reason, Role
from topiccrawl.store.database import open_readonly
from topiccrawl.store.revisits import plan_refresh

logger = logging.getLogger(__name__)

# Trying these again costs no budget, and their cause may have gone.
RETRIED_NEXT_RUN = TRANSIENT | {Reason.CERTIFICATE, Reason.ERROR, Reason.ROBOTS, Reason.INWARD_ADDRESS}
CRAWL, REFRESH = "crawl", "refresh"  # the job's value `round`, which is empty between rounds

AskEngines = Callable[[Options], Awaitable[Sequence[EngineResult]]]


class Round:
    """Starts a round, or joins the one that is unfinished."""

    def __init__(self, frontier: Frontier, options: Options, links: Enqueuer) -> None:
        self._frontier = frontier
        self._options = options
        self._links = links
        self._kind = ""
        self._new_refresh = False

    async def open(self, file: Path | None, share: float) -> None:
        """Takes back a dead run's leases. A new refresh reads what to revisit from the crawl's file."""
        frontier, options = self._frontier, self._options
        unfinished = await frontier.get("round")
        self._kind = REFRESH if options.refresh else unfinished or CRAWL
        self._new_refresh = options.refresh and unfinished not in (REFRESH, None)
        if self._new_refresh:
            revisits = await asyncio.to_thread(_plan, file, options.max_pages, share)
            if not unfinished:
                await self._links.postpone()
            await self._links.adopt(options)
            await frontier.reopen(self._links.within_limits(revisits))
            logger.info("Refreshing: %d pages to revisit", len(revisits))
        await frontier.begin_run(RETRIED_NEXT_RUN, options.seed + options.examples)
        if self._kind != unfinished:
            await frontier.put("began", now())
            await frontier.put("round", self._kind)

    async def sow(self, ask: AskEngines) -> None:
        """Enters the seeds, and the query's hits unless they are in already."""
        frontier, options = self._frontier, self._options
        await self._links.begin(revive=self._kind == CRAWL)
        question = json.dumps([options.query, options.search_url])
        asked = await frontier.get("question")
        if not options.query or (asked == question and not self._new_refresh):
            return
        try:
            hits = await ask(options)
        except CrawlError as error:
            if not (asked or options.seed) or isinstance(error, ArgumentError):
                raise
            logger.warning("Going on without new hits: %s", error)
            return
        logger.info("The query has %d hits", len(hits))
        await self._links.sow([hit.url for hit in hits], Role.HIT, {hit.url: hit.title for hit in hits})
        await frontier.put("hits", json.dumps(hits))
        await frontier.put("question", question)

    async def end(self) -> None:
        """The round has no more work."""
        await self._frontier.put("round", "")


def _plan(file: Path | None, budget: int, share: float) -> list[Entry]:
    if file is None:
        advice = "give one worker the db that the job is collected into, and start the others after it"
        raise ArgumentError({"refresh": f"Redis does not hold what to revisit; {advice}"})
    with closing(open_readonly(file)) as connection:
        return plan_refresh(connection, budget, share)
