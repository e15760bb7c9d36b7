"""Dispatch: leases the URLs that may be requested, and acts on what each request gave."""

from collections import deque
from dataclasses import replace

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.crawling.judging import Judge
from topiccrawl.crawling.lapses import LAPSE, STUB, Lapses
from topiccrawl.crawling.leases import Leases
from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.crawling.refresh import Refresh
from topiccrawl.crawling.refusal_runs import RefusalRuns
from topiccrawl.crawling.trap_retries import TrapRetries
from topiccrawl.crawling.visit import HOLDS_HOST, FetchResult, NotModified, Redirect, Stage, Visit
from topiccrawl.extraction.files.ocr import can_read_scans
from topiccrawl.frontier.floor import GROUP, Floor, good_rank
from topiccrawl.frontier.protocol import Politeness
from topiccrawl.options import Strategy
from topiccrawl.policy import traps
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.politeness import LONGEST_REST, PolitenessPolicy
from topiccrawl.policy.refusals import is_refusal, login_form_in, refusal_in
from topiccrawl.policy.retries import RETRIED_NEXT_RUN, retry_delay
from topiccrawl.policy.robots import Robots
from topiccrawl.reading import Reading
from topiccrawl.records import LINK_ROLES, Kind, Reason
from topiccrawl.urls import origin_of

LONGEST_HELD_REST = 5.0  # seconds, or twice the delay; a slower host's URL returns to the frontier after robots.txt
LONG_CRAWL = 500  # pages; a shorter one ends soon even if it waits for every slightly better link
RECENT_RESULTS = 10 * GROUP
_NOT_A_PAGE = {
    Kind.NOT_FOUND: FetchFailure(Reason.NOT_FOUND, "the page says that it does not exist"),
    Kind.NO_TEXT: FetchFailure(Reason.NO_TEXT, "the page has no text and no links"),
}


class Dispatcher:
    """Stands between the frontier and whatever fetches the pages."""

    def __init__(
        self,
        context: Context,
        *,
        leases: Leases,
        politeness: PolitenessPolicy,
        enqueuer: Enqueuer,
        judge: Judge,
        order: LinkOrder,
    ) -> None:
        self.lapses = Lapses(context)
        self._refresh = Refresh(context, enqueuer)
        self.refusals = RefusalRuns(context)
        self.trap_retries = TrapRetries(context, enqueuer)
        self._context = context
        self._order = order
        self._resting: dict[Visit, float] = {}  # with the time at which each may be requested
        self._leases = leases
        self._politeness = politeness
        self._enqueuer = enqueuer
        self._judge = judge
        self._floor = Floor(delay=context.rules.slot.delay)
        self._results: deque[tuple[float, bool]] = deque(maxlen=RECENT_RESULTS)
        self._noted = 0

    @property
    def floor(self) -> Floor | None:
        """The floor, if the priorities say what a link is worth: they do so only in a best-first crawl with a topic."""
        return self._floor if self._context.options.strategy is Strategy.BEST and self._judge.topic else None

    @property
    def rested_in(self) -> float | None:
        """Seconds until a visit that is resting may be requested."""
        return max(min(self._resting.values()) - self._context.clock(), 0.0) if self._resting else None

    async def lease(self, *, only_rested: bool = False) -> list[Visit]:
        """New visits, each for a page or for its origin's robots.txt. Those that may not be requested are ended."""
        now = self._context.clock()
        rested = [visit for visit, until in self._resting.items() if until <= now][: max(self._leases.room, 0)]
        for visit in rested:
            del self._resting[visit]
            visit.stage = Stage.LEASED
        return rested if only_rested else rested + await self._lease_new()

    async def _lease_new(self) -> list[Visit]:
        backend, room = self._context.backend, self._leases.room
        leases = await backend.frontier.lease(room, self._context.options.max_pages, self.floor) if room > 0 else []
        patterns = {self._leases.open(lease): traps.pattern_of(lease.entry.url) for lease in leases}
        stale = await backend.counters.stale_counts(set(patterns.values())) if patterns else {}
        for visit, pattern in patterns.items():
            entry = visit.lease.entry
            is_exempt = entry.role not in LINK_ROLES or entry.revisit or visit.url in self.trap_retries.probes
            if not is_exempt and traps.is_cut_off(visit.url, stale.get(pattern, 0)):
                await self._leases.finish(visit, Reason.TRAP, f"pages like {pattern} have stopped bringing new text")
            elif self._context.logged_in and self._enqueuer.acts(entry):  # it was added before that was known
                await self._leases.finish(visit, Reason.ACTION)
            elif visit.wants_picture and not can_read_scans():
                await self._leases.finish(visit, Reason.SCANNED, "it is a picture, and was not requested")
            elif self._politeness.needs_robots(visit.url):
                visit.stage = Stage.FETCHING_ROBOTS
            elif refusal := self._politeness.refusal(visit.url):
                await self._leases.finish(visit, refusal.reason, refusal.detail)
        return [visit for visit in patterns if visit.stage is not Stage.ENDED]

    async def report(self, visit: Visit, result: FetchResult) -> None:
        """Acts on a request's result. Afterwards the visit has ended, unless its page is to be stored."""
        content = _content_of(result.content, result) if isinstance(result.content, Reading) else result.content
        if visit.stage is Stage.FETCHING_ROBOTS:
            assert isinstance(content, Robots | FetchFailure)
            await self._after_robots(visit, content, result)
            return
        visit.result, last = result, visit.last_visit
        if last and isinstance(content, Reading) and content.page.noindex and len(content.page.text) < STUB * last.size:
            content = _NOT_A_PAGE[Kind.NOT_FOUND]  # a wiki's empty page, in any language
        if (
            isinstance(result.content, Reading)
            and result.response
            and not visit.source
            and self._context.login_cookies.names_at(visit.url)
        ):
            content = login_form_in(result.content.page, result.response.body) or content
        failure = self.refusals.after_response(visit, content)
        rest = min(content.retry_after, LONGEST_REST) if isinstance(content, Redirect) else 0.0
        slot = replace(result.slot, delay=max(result.slot.delay, rest), throttled=False) if rest else result.slot
        politeness = self._politeness.after_page(visit.lease, failure, slot)
        await self._leases.advance(visit, Stage.JUDGING, _unless_cached(politeness, result))
        if await self.lapses.holds_back(visit, failure or content):
            await self._leases.finish(visit, LAPSE.reason, LAPSE.detail)
            return
        match failure or content:
            case FetchFailure() as failure:
                await self._after_failure(visit, failure, politeness)
            case Redirect(target, with_cookie):
                await self._enqueuer.add_redirect(visit.lease.entry, target, with_cookie=with_cookie)
                if visit.is_news:
                    await self._refresh.follow_redirect(target)
                await self._leases.finish(visit, Reason.REDIRECT, target)
            case NotModified():
                await self._leases.finish(visit, Reason.UNCHANGED)
            case Reading(page):
                await self._judge.judge(visit, page)
        if not (isinstance(content, Redirect | NotModified) or visit.source):
            self._note_result(visit)

    async def abandon(self, visit: Visit, reason: Reason, detail: str) -> None:
        """Ends a visit that a component has dropped or failed on, unless it has ended."""
        if visit.stage in HOLDS_HOST:
            politeness = self._politeness.after_page(visit.lease, None, self._context.rules.slot)
            await self._leases.advance(visit, Stage.JUDGING, politeness)
        await self._leases.finish(visit, reason, detail)

    def _note_result(self, visit: Visit) -> None:
        if self._context.options.max_pages >= LONG_CRAWL and abs(visit.lease.rank) < self._floor.link_ranks:
            self._results.append((visit.lease.rank, visit.on_topic))
            self._noted += 1
            if self._noted % GROUP == 0:
                self._floor = replace(self._floor, good_rank=good_rank(self._results))

    async def _after_robots(self, visit: Visit, rules: Robots | FetchFailure, result: FetchResult) -> None:
        politeness = self._politeness.after_robots(visit.lease, rules, result.slot)
        if isinstance(rules, Robots):
            await self._enqueuer.add_sitemaps(visit.lease.entry, f"{origin_of(visit.url)}/robots.txt", rules.sitemaps)
        rest = 0.0 if result.cached else politeness.rest
        is_brief = rest <= max(LONGEST_HELD_REST, 2 * result.slot.delay) and not politeness.set_aside
        if self._context.options.max_pages and is_brief and isinstance(rules, Robots) and rules.allows(visit.url):
            # Given back, its place in the budget would go to the next host, which needs its robots.txt too.
            self._resting[visit] = self._context.clock() + rest
            await self._leases.advance(visit, Stage.RESTING)
        else:
            await self._leases.give_back(visit, _unless_cached(politeness, result))

    async def _after_failure(self, visit: Visit, failure: FetchFailure, politeness: Politeness) -> None:
        attempts, retries = visit.lease.attempts + 1, self._context.rules.retries
        delay = retry_delay(failure, attempts=attempts, retries=retries, host=politeness)
        if delay is None:
            delay = self.refusals.retry_delay(visit, failure)
        if delay is not None:
            self._context.counts["retries"] += 1
            await self._leases.give_back(visit, delay=delay)
            return
        if is_refusal(failure) and failure.reason is not Reason.SERVER_ERROR:
            # No sign of a trap. But links unlike it go first, and show whether the host refuses those too.
            await self._order.learn(visit.lease.entry, None, 0.0)
        elif failure.reason not in RETRIED_NEXT_RUN | {Reason.ACTION} and not visit.last_visit:
            await self._judge.record_dead_link(visit)
        await self._leases.finish(visit, failure.reason, failure.detail)


def _content_of(reading: Reading, result: FetchResult) -> Reading | Redirect | FetchFailure:
    """A page without main text or links is a redirect, or a failure. So is a login or verification page."""
    page = reading.page
    if reading.listing:
        return reading
    if refusal := refusal_in(page):
        return refusal
    if page.kind is Kind.REDIRECT:
        return Redirect(page.redirect) if page.redirect else _NOT_A_PAGE[Kind.NO_TEXT]
    if page.kind is Kind.NEEDS_JAVASCRIPT:
        if result.response and result.response.is_rendered:
            return _NOT_A_PAGE[Kind.NO_TEXT]
        return FetchFailure(Reason.NEEDS_JAVASCRIPT, result.unrendered or "the page seems to need JavaScript")
    return _NOT_A_PAGE.get(page.kind, reading)


def _unless_cached(politeness: Politeness, result: FetchResult) -> Politeness | None:
    """A host need not rest after a response that came from the cache."""
    return None if result.cached and not politeness.set_aside else politeness
