"""Adds the seeds that are not among the arguments: search engines' hits, and seeds pushed to a shared job."""

import json
import logging
from collections.abc import Awaitable, Callable, Sequence

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.credentials import without_keys, without_login
from topiccrawl.discovery.engines import EngineResult
from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.job import JobState
from topiccrawl.options import Options
from topiccrawl.policy.fetch_failure import one_line
from topiccrawl.records import Role
from topiccrawl.typed_urls import logins_in, typed_url

logger = logging.getLogger(__name__)

AskEngines = Callable[[Options], Awaitable[Sequence[EngineResult]]]


async def add_hits(context: Context, enqueuer: Enqueuer, ask: AskEngines, *, again: bool) -> None:
    """Asks the search engines, unless the job has their hits for this query and `again` is false."""
    options, job = context.options, context.backend.job
    question, asked = (
        json.dumps([options.query, list(map(without_keys, options.search_url))]),
        (await job.load()).question,
    )
    if not options.query or (asked == question and not again):
        return
    try:
        hits = await ask(options)
    except CrawlError as error:
        if not (asked or options.seed) or isinstance(error, ArgumentError):
            raise
        logger.warning("Going on without new hits: %s", error)
        context.counts["failed_queries"] += 1
        return
    logger.info("The query has %d hits", len(hits))
    await enqueuer.add_seeds([hit.url for hit in hits], Role.HIT, {hit.url: hit.title for hit in hits})
    await job.update(JobState(hits=tuple(hits), question=question))


async def add_pushed_seeds(context: Context, enqueuer: Enqueuer) -> bool:
    """Adds all seeds that were pushed in scrapy-redis's way. Returns whether there were any."""
    added: list[bytes] = []
    while pushed := await context.backend.pushed_seeds(added):
        await enqueuer.add_seeds(list(dict.fromkeys(filter(None, map(pushed_url, pushed)))), Role.SEED)
        added = pushed
    return bool(added)


def pushed_url(pushed: bytes) -> str | None:
    """The URL in a plain URL, or in JSON like {"url": ...}. Anything else is logged and dropped."""
    try:
        text = pushed.decode("utf-8-sig").strip()
        message = json.loads(text) if text.startswith("{") else {"url": text}
        if not isinstance(message.get("url"), str) or str(message.get("method", "GET")).upper() != "GET":
            raise ValueError("it needs a url, and no method but GET")
        if logins_in(message["url"]):
            raise ValueError("a pushed seed cannot carry a password; give the workers TOPICCRAWL_HOST_HEADERS")
        return typed_url(message["url"].strip())
    except (ValueError, RecursionError) as error:
        shown = without_login(pushed[:1000].decode(errors="replace"))[:200]
        logger.warning("Dropped the pushed seed %r: %s", shown, one_line(str(error)))
        return None
