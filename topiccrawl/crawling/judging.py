"""Judging: scores each page, records its links, and decides whether it is kept."""

import asyncio
import logging
from dataclasses import replace

from cachetools import LRUCache

from topiccrawl.crawling.asking import Asking
from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.crawling.leases import Leases
from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.crawling.previews import Previews
from topiccrawl.crawling.refresh import Refresh
from topiccrawl.crawling.topic_source import TopicSource
from topiccrawl.crawling.visit import FetchResult, Stage, Visit
from topiccrawl.discovery.sources import Listing
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.extraction.html.series import as_further_page, is_one_headline, split_part
from topiccrawl.job import JobState
from topiccrawl.judging.fate import Standard, decide_fate
from topiccrawl.judging.near_misses import near_miss_of
from topiccrawl.options import Strategy
from topiccrawl.policy import traps
from topiccrawl.policy.scope import GIVEN
from topiccrawl.ranking.evidence import PreviewScore
from topiccrawl.reading import Reading
from topiccrawl.records import Entry, Gap, Kind, Page, Reason, Role, Verdict
from topiccrawl.relevance.default import opening_terms
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.scorers import ScorerError
from topiccrawl.relevance.scoring import Scoring
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.fingerprints import fingerprint

logger = logging.getLogger(__name__)

# The profile is revised when the run's pages have grown by this share, within these numbers of pages.
REVISION_SHARE, FEWEST_PAGES, MOST_PAGES = 0.15, 3, 250
TOPICAL_LISTS = 1000  # remembered lists whose title has a keyword


def with_series(entry: Entry, result: FetchResult) -> FetchResult:
    """The result, with its page placed in the article whose pager led to it, unless a redirect has left that."""
    if entry.role is not Role.PART or not isinstance(reading := result.content, Reading):
        return result
    if entry.redirects and split_part(entry.url)[1] != split_part(entry.parent_url or "")[1]:
        return result
    return replace(result, content=reading._replace(page=as_further_page(reading.page)))


class Judge:
    """Judges pages once the topic is known. Pages that arrive earlier wait, and the topic is inferred from them."""

    def __init__(
        self, context: Context, *, leases: Leases, enqueuer: Enqueuer, order: LinkOrder, asking: Asking
    ) -> None:
        self.topic: Topic | None = None
        self.topic_version = 0
        self.revision = 0  # grows whenever the scorer would judge differently
        self.lessons = Lessons()
        self.topic_source = TopicSource(context)
        self._context = context
        self._leases = leases
        self._enqueuer = enqueuer
        self._order = order
        self._asking = asking
        self._refresh = Refresh(context, enqueuer)
        self._previews: Previews | None = None
        self._previews_revision = 0
        self._topical_lists: LRUCache[str, str] = LRUCache(TOPICAL_LISTS)  # their titles, by URL
        self._headlines: LRUCache[str, str] = LRUCache(TOPICAL_LISTS)  # of pages with a pager
        self._scorer: Scoring | None = None
        self._observed = self._revised_at = 0  # in pages of this run
        self._topic_known = asyncio.Event()

    async def set_topic(self, topic: Topic) -> None:
        """Starts judging, with the pages that have waited, or goes on with the topic of a rescore."""
        state = await self._context.backend.job.load()
        self.topic, self.topic_version = topic, state.topic_version
        self.topic_source.clear()
        await self._order.set_topic(topic)
        self._scorer = Scoring(self._context.options.scorer, topic, state.model)
        self._previews = Previews(self._scorer, self._order)
        self.follow(state.profile)
        self.revision += 1
        self._topic_known.set()

    def verdict(self, page: Page) -> Verdict:
        """What the scorer now says of a page. Nothing is learned from it. The topic must be known."""
        assert self._scorer
        return self._corrected(page, self._scorer.score(page))

    def teach(self, lessons: Lessons) -> None:
        """Follows the user's marks from now on."""
        self.lessons = lessons
        self.revision += 1

    @property
    def profile(self) -> Profile:
        """What the scorer has learned."""
        return self._scorer.profile if self._scorer else Profile()

    async def judge_previews_again(self) -> None:
        """Ranks the previewed links anew, if the scorer has changed since the last time."""
        if self._previews and self._previews_revision != self.revision:
            self._previews_revision = self.revision
            await self._previews.judge_again(self.lessons)

    @property
    def standard(self) -> Standard:
        """What pages are now judged by. The topic must be known."""
        assert self.topic
        options, obeys_robots = self._context.options, self._context.rules.obey_robots
        return Standard.of(self.topic, options, self.lessons.verdicts, obeys_robots=obeys_robots)

    def follow(self, stored: Profile | None) -> None:
        """Takes over what an earlier run or another worker has learned."""
        if self._scorer and stored and stored != self._scorer.profile:
            self.revision += stored.scores_otherwise(self._scorer.profile)
            self._scorer.adopt(stored)

    async def revise(self) -> None:
        """Learns from the pages that were judged since the last time, and stores the profile with the job."""
        scorer, job = self._scorer, self._context.backend.job
        if not (scorer and scorer.learns) or self._observed == self._revised_at:
            return
        self._revised_at = self._observed
        if self._context.shared:
            if (state := await job.load()).topic_version != self.topic_version:
                return
            self.follow(state.profile)
        before = scorer.profile
        scorer.revise()
        self.revision += scorer.profile.scores_otherwise(before)
        if scorer.profile != before:
            await job.update(JobState(profile=scorer.profile))

    def stop(self) -> None:
        """The run has failed, so no page waits for the topic any longer."""
        self._scorer = None
        self._topic_known.set()

    async def judge(self, visit: Visit, page: Page) -> None:
        """Ends the visit, or moves it on to `Stage.STORING` if the page is to be kept. A replay teaches nothing."""
        entry = visit.lease.entry
        if not (scorer := self._scorer or await self._await_topic(visit, page)):
            return
        await self._revise_if_due()
        if visit.reading and visit.reading.listing:
            await self._take_listing(visit, page, visit.reading.listing)
            return
        if not visit.replay:
            await self._asking.look_at(visit)
            page = self._in_context(visit, page)
        await scorer.read_ahead(page)
        # A shell says nothing of the topic or of a trap.
        is_shell = page.gap is Gap.SHELL and bool(visit.result and visit.result.unrendered)
        is_new = not (page.feed or entry.revisit or is_shell or visit.replay)
        self._observed += is_new
        try:
            visit.verdict = self._corrected(page, scorer.score_and_observe(page) if is_new else scorer.score(page))
        except ScorerError as error:
            logger.error("%s", error, exc_info=error.__cause__)
            await self._leases.finish(visit, Reason.ERROR, str(error))
            return
        standard = self.standard
        last = visit.last_visit
        is_file = entry.role is Role.ATTACHMENT and not (visit.reading and isinstance(visit.reading.source, Markup))
        belongs = is_file or (last is not None and last.size > 0)
        headline = self._headlines.get(entry.parent_url or "", page.title)
        is_part = entry.role is Role.PART and is_one_headline(headline, page.title)
        fate = decide_fate(page, visit.verdict, standard, is_part=is_part, belongs=belongs)
        if page.series:
            self._headlines[page.url] = page.title
        visit.on_topic, visit.topic_version = fate.on_topic, self.topic_version
        stale_count = await self._record_content(visit.url, page) if is_new else 0
        if not visit.replay:
            # A feed counts as a link that led to nothing, so that a long row of feeds does not use up the budget.
            duplicate = stale_count > 0 and page.kind is Kind.DOCUMENT  # it has no text that the crawl has not seen
            await self._order.learn(entry, *((None, 0.0) if page.feed else (page, fate.worth)), duplicate=duplicate)
        if not fate.follows_links:
            await self._enqueuer.add_unfollowed(entry, page)
        elif fate.on_topic or not visit.replay:
            previews = await self._judge_previews(page)
            trapped = stale_count >= traps.STALE_COUNT and entry.role not in GIVEN
            new_links = await self._enqueuer.add_links(
                entry, page, fate.worth, on_topic=fate.on_topic, trapped=trapped, previews=previews
            )
            await self._note_news(visit, page, new_links)
        same_text = last and last.fingerprint and visit.fingerprint == last.fingerprint
        # An own field, such as a price, may change while the text does not.
        if same_text and not (self._context.options.fields and fate.reason is Reason.KEPT):
            await self._leases.finish(visit, Reason.UNCHANGED)
        elif fate.reason is Reason.KEPT:
            await self._leases.advance(visit, Stage.STORING)
        elif visit.result and visit.result.unrendered:
            await self._leases.finish(visit, Reason.NEEDS_JAVASCRIPT, visit.result.unrendered)
        else:
            if fate.reason is Reason.OFF_TOPIC and visit.response and self._context.rules.near_misses:
                visit.near_miss = near_miss_of(page, visit.response, visit.verdict.score, standard)
            await self._leases.finish(visit, fate.reason)

    async def record_dead_link(self, visit: Visit) -> None:
        """Tells the ranker that a URL has no page. That says nothing of the text of others, so it makes no trap."""
        await self._order.learn(visit.lease.entry, None, 0.0)

    async def _revise_if_due(self) -> None:
        if self._observed - self._revised_at >= min(max(REVISION_SHARE * self._observed, FEWEST_PAGES), MOST_PAGES):
            await self.revise()

    async def _take_listing(self, visit: Visit, page: Page, listing: Listing) -> None:
        """The crawler has asked for these links, so they are candidates whatever the page says of robots."""
        previews = await self._judge_previews(page)
        new_links = await self._enqueuer.add_links(visit.lease.entry, page, 0.0, on_topic=True, previews=previews)
        await self._note_news(visit, page, new_links)
        await self._asking.after_listing(visit, page, listing, self._order.last_yield)
        await self._leases.finish(visit, Reason.SOURCE, f"{len(page.links)} found")

    async def _note_news(self, visit: Visit, page: Page, new_links: set[str]) -> None:
        if visit.is_news and self._context.refreshing and page.kind is Kind.LIST:
            visit.showed_news = bool(new_links)
            await self._refresh.follow(page, new_links)

    async def _judge_previews(self, page: Page) -> dict[str, PreviewScore]:
        if not self._previews or self._context.options.strategy is not Strategy.BEST:
            return {}
        links = self._enqueuer.unsettled(page.links) if page.kind is Kind.LIST or self._previews.reads_anchors else []
        if previews := [link.preview for link in links if link.preview and page.kind is Kind.LIST]:
            taught = await self._previews.read(previews)
            self._observed += taught
            await self._revise_if_due()
        return await self._previews.anchor_scores(links, self.lessons) | self._previews.scores(previews, self.lessons)

    def _in_context(self, visit: Visit, page: Page) -> Page:
        """The page with what the crawl knows of it: that it shows hits, was a document, or is in a topical list."""
        assert self.topic
        changed = page
        if self._asking.is_search(page.url):
            changed = replace(page, kind=Kind.LIST)
        elif page.kind is Kind.LIST and (last := visit.last_visit) and last.title == fingerprint(page.title):
            changed = replace(page, kind=Kind.DOCUMENT) if self._context.options.threshold > 0 else page
        elif page.kind is Kind.LIST and self.topic.weigh(page.title):
            self._topical_lists[page.url] = page.title
        elif page.kind is Kind.DOCUMENT and (title := self._topical_lists.get(visit.lease.entry.parent_url or "")):
            changed = replace(page, section=page.section or title)
        if changed is not page and visit.result and visit.reading:
            visit.result = replace(visit.result, content=visit.reading._replace(page=changed))
        return changed

    def _corrected(self, page: Page, verdict: Verdict) -> Verdict:
        """Marks teach about documents, so a list keeps its score."""
        if not self.lessons.hashes or page.kind is Kind.LIST:
            return verdict
        return self.lessons.corrected(verdict, opening_terms(page))

    async def _await_topic(self, visit: Visit, page: Page) -> Scoring | None:
        self.topic_source.add_sample(visit.lease.entry.role, page)
        await self._leases.advance(visit, Stage.AWAITING_TOPIC)
        await self._topic_known.wait()
        await self._leases.advance(visit, Stage.JUDGING)
        return self._scorer

    async def _record_content(self, url: str, page: Page) -> int:
        fingerprints = traps.fingerprints_of(page)
        counters = self._context.backend.counters
        return await counters.record_content(
            traps.pattern_of(url), fingerprints, traps.least_new(fingerprints), fingerprint(f"url {url}")
        )
