"""Judging: scores each page, records its links, and decides whether it is kept."""

import asyncio
import logging

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.crawling.leases import Leases
from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.crawling.topic_source import TopicSource
from topiccrawl.crawling.visit import Stage, Visit
from topiccrawl.policy import traps
from topiccrawl.policy.scope import GIVEN
from topiccrawl.records import Kind, Page, Reason, Role, Verdict
from topiccrawl.relevance.fate import PageFacts, decide_fate
from topiccrawl.relevance.scorers import Scorer, ScorerError, load_scorer
from topiccrawl.relevance.topic import Topic

logger = logging.getLogger(__name__)


class Judge:
    """Judges pages once the topic is known. Pages that arrive earlier wait, and the topic is inferred from them."""

    def __init__(self, context: Context, *, leases: Leases, enqueuer: Enqueuer, order: LinkOrder) -> None:
        self.topic: Topic | None = None
        self.revision = 0  # grows whenever the scorer would judge differently
        self.topic_source = TopicSource(context)
        self._context = context
        self._leases = leases
        self._enqueuer = enqueuer
        self._order = order
        self._scorer: Scorer | None = None
        self._topic_known = asyncio.Event()

    async def set_topic(self, topic: Topic) -> None:
        """Starts judging, with the pages that have waited."""
        self.topic = topic
        self.topic_source.clear()
        await self._order.set_topic(topic)
        self._scorer = load_scorer(self._context.options.scorer, topic)
        self.revision += 1
        self._topic_known.set()

    def verdict(self, page: Page) -> Verdict:
        """What the scorer now says of a page. Nothing is learned from it. The topic must be known."""
        assert self._scorer
        return self._scorer.score(page)

    def stop(self) -> None:
        """The run has failed, so no page waits for the topic any longer."""
        self._scorer = None
        self._topic_known.set()

    async def judge(self, visit: Visit, page: Page) -> None:
        """Ends the visit, or moves it on to `Stage.STORING` if the page is to be kept."""
        entry, obey_robots = visit.lease.entry, self._context.rules.obey_robots
        if not (scorer := self._scorer or await self._await_topic(visit, page)):
            return
        try:
            visit.verdict = scorer.score(page)
        except ScorerError as error:
            logger.error("%s", error, exc_info=error.__cause__)
            await self._leases.finish(visit, Reason.ERROR, str(error))
            return
        score = visit.verdict.score
        facts = PageFacts(
            score=score,
            is_list=page.kind is Kind.LIST,
            is_feed=page.feed,
            noindex=page.noindex and obey_robots,
            continues_article=entry.role is Role.PART and page.series is not None,
        )
        fate = decide_fate(facts, self._context.options.threshold)
        visit.on_topic = fate.on_topic
        stale_count = 0 if page.feed or entry.revisit else await self._record_content(visit.url, page)
        # A feed counts as a link that led to nothing, so that a long row of feeds does not use up the budget.
        await self._order.learn(entry, *((None, 0.0) if page.feed else (page, score)))
        if not (page.nofollow and obey_robots):
            trapped = stale_count >= traps.STALE_COUNT and entry.role not in GIVEN
            await self._enqueuer.add_links(entry, page, score, on_topic=fate.on_topic, trapped=trapped)
        if entry.revisit and visit.fingerprint and visit.fingerprint == visit.last_visit["fingerprint"]:
            await self._leases.finish(visit, Reason.UNCHANGED)
        elif fate.reason is Reason.KEPT:
            await self._leases.advance(visit, Stage.STORING)
        else:
            await self._leases.finish(visit, fate.reason)

    async def record_dead_link(self, visit: Visit) -> None:
        """Tells the trap detection and the ranker that a URL has no page."""
        await self._record_content(visit.url, None)
        await self._order.learn(visit.lease.entry, None, 0.0)

    async def _await_topic(self, visit: Visit, page: Page) -> Scorer | None:
        self.topic_source.add_sample(visit.lease.entry.role, page)
        await self._leases.advance(visit, Stage.AWAITING_TOPIC)
        await self._topic_known.wait()
        await self._leases.advance(visit, Stage.JUDGING)
        return self._scorer

    async def _record_content(self, url: str, page: Page | None) -> int:
        fingerprints = traps.fingerprints_of(page)
        counters = self._context.backend.counters
        return await counters.record_content(traps.pattern_of(url), fingerprints, traps.least_new(fingerprints))
