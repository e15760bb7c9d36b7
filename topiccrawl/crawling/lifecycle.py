"""One run of a crawl: hands out visits, and takes each to its outcome."""

import asyncio
import json
import sqlite3
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from topiccrawl.crawling import ending
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.crawling.leases import Leases
from topiccrawl.crawling.pushed_seeds import pushed_url
from topiccrawl.crawling.reading import Reading
from topiccrawl.crawling.refresh import RETRIED_NEXT_RUN, AskEngines, Round
from topiccrawl.crawling.topic_source import TopicSource
from topiccrawl.crawling.visit import Visit
from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.frontier.protocol import Frontier, QueueStatus
from topiccrawl.options import Archiving, Options
from topiccrawl.policy import traps
from topiccrawl.policy.fetch_failure import TRANSIENT, FetchFailure, Slot
from topiccrawl.policy.politeness import PolitenessPolicy
from topiccrawl.policy.retries import back_off
from topiccrawl.policy.robots import Robots
from topiccrawl.policy.scope import GIVEN
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.records import PAGE_READ, Document, Kind, Outcome, Page, Reason, Role
from topiccrawl.relevance.scorers import Scorer, load_scorer
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.archive import warc_record
from topiccrawl.store.database import storage_error
from topiccrawl.urls import origin_of

POLL_SECONDS = 0.05

_UNREADABLE = {
    Kind.NOT_FOUND: FetchFailure(Reason.NOT_FOUND, "the page says that it does not exist"),
    Kind.NO_TEXT: FetchFailure(Reason.NO_TEXT, "the page has no text and no links"),
    Kind.NEEDS_JAVASCRIPT: FetchFailure(Reason.NEEDS_JAVASCRIPT, "the page seems to need JavaScript, which is not run"),
}

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Rules:
    """The settings that a run follows."""

    concurrency: int
    retries: int
    obey_robots: bool
    delay: float
    jitter: float
    refresh_share: float
    wait_for_seeds: bool


def _stops_the_run(
    step: Callable[Concatenate["Run", P], Awaitable[T]],
) -> Callable[Concatenate["Run", P], Coroutine[Any, Any, T | None]]:
    """After a fault of the storage nothing more is written, so the file stays as it was at the last commit."""

    @wraps(step)
    async def guarded(run: "Run", /, *args: P.args, **kwargs: P.kwargs) -> T | None:
        if run.error:
            return None
        try:
            return await step(run, *args, **kwargs)
        except (sqlite3.Error, OSError) as error:
            run.fail(storage_error(run.location, error))
        except CrawlError as error:
            run.fail(error)
        return None

    return guarded


class Run:
    """The crawl's rules, between the frontier and whatever fetches the pages."""

    def __init__(self, frontier: Frontier, options: Options, rules: Rules, location: Path | str) -> None:
        self.options = options
        self.location = location
        self.topic: Topic | None = None
        self.error: CrawlError | None = None
        self.stopped = ""  # why, once there is no more work
        self.backlog = QueueStatus(waiting=0, leased=0, spent=0, answered=False, ready_in=0.0)
        self.leases = Leases(frontier, rules.concurrency)
        self._frontier = frontier
        self._rules = rules
        self._manners = PolitenessPolicy(obey_robots=rules.obey_robots, jitter=rules.jitter)
        self._scorer: Scorer | None = None
        self._topic_settled = asyncio.Event()
        self._seed_troubles: dict[str, str] = {}
        self._begun = False

    @_stops_the_run
    async def begin(self, ask: AskEngines) -> None:
        """Creates the job or resumes it."""
        frontier = self._frontier
        can_start = self.options.has_start or self._rules.wait_for_seeds
        if not (can_start or await frontier.get("options") or await frontier.pushed_seeds(())):
            raise ArgumentError({"seed": f"there is no crawl to resume in {self.location}; give a start URL"})
        self.options = self.options.resuming(await frontier.setdefault("options", self.options.to_json()))
        self.links = Enqueuer(frontier, self.options)
        self._topics = TopicSource(frontier, self.options)
        await frontier.put("options", self.options.to_json())
        await frontier.put("pace", json.dumps({"concurrency": self._rules.concurrency, "delay": self._rules.delay}))
        await frontier.put("stopped", "")
        await frontier.put("failed", "")
        self._round = Round(frontier, self.options, self.links)
        file = self.location if isinstance(self.location, Path) else self.options.db
        await self._round.open(file, self._rules.refresh_share)
        if topic := await self._topics.known():
            await self._adopt(topic)
        try:
            await self._round.sow(ask)
        except CrawlError as failure:
            await self._record_stop(str(failure), failed=True)
            raise
        await self._take_pushed_seeds()
        await self.leases.commit()
        self.backlog = replace(await frontier.status(self.options.max_pages), revision=0)
        self._begun = True

    @_stops_the_run
    async def step(self, *, may_lease: bool, stuck: bool) -> list[Visit]:
        """Commits if it is time, and returns new visits. `stuck` says that no more pages can arrive just now."""
        if self.leases.commit_due:
            await self.links.exchange()
            await self.leases.commit()
            await self._take_pushed_seeds()
        visits = await self._lease() if may_lease and not self._manners.outage else []
        before, self.backlog = self.backlog, await self._frontier.status(self.options.max_pages)
        if self.backlog.revision != before.revision:
            await self._catch_up()
        elif self._topics.gathered:
            no_more = not self.leases.in_flight and (stuck or self.backlog.ready_in is None)
            if no_more or self._topics.has_enough:
                await self._adopt(await self._topics.infer())
        elif not self.leases.open and (self._manners.outage or await self._is_over()):
            await self._conclude()
        return visits

    @property
    def patience(self) -> float | None:
        """Seconds until time alone brings new work, if it does."""
        if self.leases.room(self._topics.gathered) <= 0:
            return None
        ready_in = self.backlog.ready_in
        if self._frontier.shared:  # other workers bring work, and take it, at any time
            return POLL_SECONDS if ready_in is None else min(max(ready_in, POLL_SECONDS / 10), 5 * POLL_SECONDS)
        return ready_in

    @_stops_the_run
    async def robots_fetched(self, visit: Visit, answer: Robots | FetchFailure, slot: Slot) -> None:
        """Ends the visit that held the host's turn for its robots.txt."""
        await self.leases.release(visit, self._manners.after_robots(visit.lease, answer, slot))
        if isinstance(answer, Robots):
            await self.links.name_sitemaps(visit.lease.entry, f"{origin_of(visit.url)}/robots.txt", answer.sitemaps)
        await self.leases.give_back(visit, attempted=False)

    @_stops_the_run
    async def troubled(self, visit: Visit, trouble: FetchFailure, slot: Slot) -> None:
        """A request gave no page. The URL is tried again if the cause may pass."""
        visit.status = trouble.status or visit.status
        pace = self._manners.after_page(visit.lease, trouble, slot)
        await self.leases.release(visit, pace)
        attempts = visit.lease.attempts + 1
        if trouble.reason in TRANSIENT and (pace.set_aside or attempts <= self._rules.retries):
            await self.leases.give_back(visit, attempted=True, delay=0.0 if pace.set_aside else back_off(attempts))
            return
        if trouble.reason not in RETRIED_NEXT_RUN and not visit.last_visit:
            await self._witness(visit.url, None)
            await self.links.learn(visit.lease.entry, None, 0.0)
        await self._finish(visit, trouble.reason, trouble.detail)

    @_stops_the_run
    async def redirected(self, visit: Visit, target: str, slot: Slot) -> None:
        """The answer was a redirect, by status or by a page that only leads on."""
        await self.leases.release(visit, self._manners.after_page(visit.lease, None, slot))
        await self.links.redirect(visit.lease.entry, target)
        await self._finish(visit, Reason.REDIRECT, target)

    @_stops_the_run
    async def unchanged(self, visit: Visit, slot: Slot) -> None:
        """The answer to a revisit says that the page is as it was."""
        await self.leases.release(visit, self._manners.after_page(visit.lease, None, slot))
        await self._finish(visit, Reason.UNCHANGED)

    @_stops_the_run
    async def arrived(self, visit: Visit, reading: Reading, slot: Slot) -> None:
        """A page was read. If it has text or links, it becomes `visit.page`, to be judged."""
        page = reading.page
        if page.kind is Kind.REDIRECT and page.redirect:
            await self.redirected(visit, page.redirect, slot)
        elif page.kind in (Kind.DOCUMENT, Kind.LIST):
            await self.leases.release(visit, self._manners.after_page(visit.lease, None, slot))
            visit.reading = reading
        else:
            await self.troubled(visit, _UNREADABLE.get(page.kind, _UNREADABLE[Kind.NO_TEXT]), slot)

    @_stops_the_run
    async def judge(self, visit: Visit, page: Page) -> bool:
        """Scores the page and records its links. Ends the visit, unless the page is to be kept."""
        entry, threshold = visit.lease.entry, self.options.threshold
        if self._scorer is None:
            self._topics.gather(entry.role, page)
            self.leases.land(visit)
            await self._topic_settled.wait()
            if self._scorer is None or self.error:
                return False
        visit.verdict = verdict = self._scorer.score(page)
        is_part = entry.role is Role.PART and page.series is not None
        visit.on_topic = not page.feed and (verdict.score >= threshold or is_part)
        stale_run = 0 if page.feed or entry.revisit else await self._witness(visit.url, page)
        trapped = stale_run >= traps.STALE_RUN and entry.role not in GIVEN
        # A feed teaches that feeds are no documents, so that a run of them does not eat the budget.
        await self.links.learn(entry, *((None, 0.0) if page.feed else (page, verdict.score)))
        if not (page.nofollow and self._rules.obey_robots):
            await self.links.follow(entry, page, verdict.score, on_topic=visit.on_topic, trapped=trapped)
        self.leases.land(visit)
        if page.feed:
            await self._finish(visit, Reason.FEED)
        elif entry.revisit and visit.fingerprint and visit.fingerprint == visit.last_visit["fingerprint"]:
            await self._finish(visit, Reason.UNCHANGED)
        elif page.kind is Kind.LIST and threshold > 0:
            await self._finish(visit, Reason.LIST)
        elif not visit.on_topic:
            await self._finish(visit, Reason.OFF_TOPIC)
        elif page.noindex and self._rules.obey_robots:
            await self._finish(visit, Reason.NOINDEX)
        return not visit.ending

    @_stops_the_run
    async def keep(self, visit: Visit, document: Document) -> Outcome:
        """Ends a visit with its document, and returns the outcome as stored."""
        return await self.leases.finish(visit, self._archived(visit, visit.outcome(Reason.KEPT, document=document)))

    @_stops_the_run
    async def abandon(self, visit: Visit, reason: Reason, detail: str, slot: Slot) -> None:
        """Ends a visit that some component has dropped or failed on, unless it has ended."""
        if not visit.ending:
            if not visit.released:
                await self.leases.release(visit, self._manners.after_page(visit.lease, None, slot))
            await self._finish(visit, reason, detail)

    def fail(self, error: CrawlError) -> None:
        """Stops the run for good."""
        self.error = self.error or error
        self._topic_settled.set()
        self.leases.changed.set()

    async def close(self, interruption: str) -> None:
        """Gives back what was not fetched, commits, and lets go of the storage."""
        if self._begun:
            await self._wind_up(interruption)
        await self._frontier.close()

    @_stops_the_run
    async def _wind_up(self, interruption: str) -> None:
        for visit in list(self.leases.open.values()):
            await self.leases.give_back(visit, attempted=visit.fetched_at is not None)
        self.stopped = self.stopped or interruption
        await self._record_stop(self.stopped)

    async def _catch_up(self) -> None:
        """Takes over the limits, the seeds and the topic that other workers have stored."""
        stored = Options.model_validate_json(await self._frontier.get("options") or "{}")
        self.options = stored.model_copy(update={"job": self.options.job, "db": self.options.db})
        await self.links.adopt(self.options)
        if self.topic is None and (topic := await self._topics.known()):
            await self._adopt(topic)

    async def _take_pushed_seeds(self) -> bool:
        entered: list[bytes] = []
        while pushed := await self._frontier.pushed_seeds(entered):
            await self.links.sow(list(dict.fromkeys(filter(None, map(pushed_url, pushed)))), Role.SEED)
            entered = pushed
        return bool(entered)

    async def _is_over(self) -> bool:
        if not self.backlog.over or await self._take_pushed_seeds():
            return False
        return not self._rules.wait_for_seeds or 0 < self.options.max_pages <= self.backlog.spent

    async def _conclude(self) -> None:
        if failure := ending.failure(self.backlog, self._manners, self._seed_troubles, self.options.max_pages):
            await self._record_stop(str(failure), failed=True)
            raise failure
        await self._round.end()
        self.stopped = ending.why_over(self.backlog, self._manners, self.options.max_pages)

    async def _record_stop(self, why: str, *, failed: bool = False) -> None:
        await self.links.exchange()
        await self._frontier.put("failed", "yes" * failed)
        await self._frontier.put("stopped", why)
        await self.leases.commit()

    async def _adopt(self, topic: Topic) -> None:
        self.topic = topic
        self._topics.forget()
        self.links.ranker = Ranker(topic, self.options.threshold)
        await self.links.exchange()
        self._scorer = load_scorer(self.options.scorer, topic)
        self._topic_settled.set()

    async def _lease(self) -> list[Visit]:
        room = self.leases.room(self._topics.gathered)
        leases = await self._frontier.lease(room, self.options.max_pages) if room > 0 else []
        patterns = {self.leases.take(lease): traps.pattern_of(lease.entry.url) for lease in leases}
        stale_counts = await self._frontier.stale_counts(set(patterns.values())) if patterns else {}
        for visit, pattern in patterns.items():
            entry = visit.lease.entry
            if (
                entry.role is Role.LINK
                and not entry.revisit
                and traps.is_cut_off(visit.url, stale_counts.get(pattern, 0))
            ):
                await self._finish(visit, Reason.TRAP, f"pages like {pattern} have stopped bringing new text")
            elif self._manners.needs_robots(visit.url):
                visit.for_robots = True
            elif refusal := self._manners.refusal(visit.url):
                await self._finish(visit, refusal.reason, refusal.detail)
        return [visit for visit in patterns if not visit.ending]

    async def _witness(self, url: str, page: Page | None) -> int:
        fingerprints = traps.fingerprints_of(page)
        return await self._frontier.record_content(traps.pattern_of(url), fingerprints, traps.least_new(fingerprints))

    def _archived(self, visit: Visit, outcome: Outcome) -> Outcome:
        wanted = self.options.archive is Archiving.ALL or (self.options.archive is Archiving.KEPT and outcome.document)
        if not (wanted and visit.answer and visit.fetched_at) or outcome.reason is Reason.UNCHANGED:
            return outcome
        return replace(outcome, warc=warc_record(visit.answer, visit.fetched_at))

    async def _finish(self, visit: Visit, reason: Reason, detail: str = "") -> None:
        outcome = await self.leases.finish(visit, self._archived(visit, visit.outcome(reason, detail)))
        if visit.lease.entry.role in GIVEN and reason not in PAGE_READ:
            cause = f"redirects to {detail}" if reason is Reason.REDIRECT else outcome.detail or reason
            self._seed_troubles[visit.url] = cause
