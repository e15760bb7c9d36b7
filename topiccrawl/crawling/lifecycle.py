"""Lifecycle: begins or resumes a crawl, keeps it going, and ends it."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from topiccrawl.crawling import ending
from topiccrawl.crawling.asking import Asking
from topiccrawl.crawling.context import Context
from topiccrawl.crawling.coverage import CoverageMeter
from topiccrawl.crawling.dispatch import Dispatcher
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.crawling.joining import refuse_lower_limits
from topiccrawl.crawling.judging import Judge, with_series
from topiccrawl.crawling.leases import Leases
from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.crawling.progress import ProgressMeter
from topiccrawl.crawling.refresh import Refresh
from topiccrawl.crawling.replaying import Replayer
from topiccrawl.crawling.seeds import AskEngines, add_hits, add_pushed_seeds
from topiccrawl.crawling.steering import Steering
from topiccrawl.crawling.trouble import Trouble
from topiccrawl.crawling.visit import IN_FLIGHT, FetchResult, Stage, Visit
from topiccrawl.errors import ArgumentError, Code, CrawlError, Message, as_message
from topiccrawl.extraction.files.ocr import can_read_scans
from topiccrawl.frontier.protocol import QueueStatus
from topiccrawl.job import JobState, Outdated, Progress, Round, RunSettings
from topiccrawl.options import Rendering, Trait, arguments_with
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.login_cookies import LoginCookies
from topiccrawl.policy.politeness import PolitenessPolicy
from topiccrawl.policy.proxy_outage import ProxyOutage
from topiccrawl.policy.retries import RETRIED_NEXT_RUN, back_off
from topiccrawl.records import Document, Outcome, Reason, Role
from topiccrawl.relevance.encoder import chosen_model, encoder_of
from topiccrawl.run_warnings import RunWarning
from topiccrawl.store.database import storage_error

POLL_SECONDS = 0.05
PROGRESS_SECONDS = 3.0  # between two writes of the progress, which `status` and the web page read

P = ParamSpec("P")
T = TypeVar("T")


def _stops_the_run_on_error(
    method: Callable[Concatenate["Run", P], Awaitable[T]],
) -> Callable[Concatenate["Run", P], Coroutine[Any, Any, T | None]]:
    """After a storage error nothing more is written, so the file stays as it was at the last commit."""

    @wraps(method)
    async def guarded(run: "Run", /, *args: P.args, **kwargs: P.kwargs) -> T | None:
        if run.error:
            return None
        try:
            return await method(run, *args, **kwargs)
        except (sqlite3.Error, OSError) as error:
            run.fail(storage_error(str(run.context.backend), error))
        except CrawlError as error:
            run.fail(error)
        return None

    return guarded


class Run:
    """One run of a crawl, with no Scrapy in it.

    Its caller calls `begin` and `add_seeds`, and then `step` until `is_over`. It fetches each visit that it gets, or
    reads the response in its `replay`, and calls `report`. A visit that is then at `Stage.STORING` ends with `keep` or
    `abandon`. Last comes `close`.
    """

    def __init__(self, context: Context) -> None:
        rules, order = context.rules, LinkOrder(context)
        self.context = context
        self.error: CrawlError | None = None
        self.stopped = ""  # why, once there is no more work
        self.status = QueueStatus(waiting=0, leased=0, spent=0, has_pages=False, ready_in=0.0)
        self.meter = ProgressMeter()
        self.coverage = CoverageMeter(context)
        self.leases = Leases(context)
        self.enqueuer = Enqueuer(context, order)
        self.politeness = PolitenessPolicy(
            obey_robots=rules.obey_robots, jitter=rules.jitter, clock=context.clock, random=context.random
        )
        self._asking = Asking(context, leases=self.leases, enqueuer=self.enqueuer)
        self.judge = Judge(context, leases=self.leases, enqueuer=self.enqueuer, order=order, asking=self._asking)
        self._dispatcher = Dispatcher(
            context,
            leases=self.leases,
            politeness=self.politeness,
            enqueuer=self.enqueuer,
            judge=self.judge,
            order=order,
        )
        self._refusals = self._dispatcher.refusals
        self._lapses, self._refresh = self._dispatcher.lapses, Refresh(context, self.enqueuer)
        self._replayer = Replayer(context, leases=self.leases, judge=self.judge)
        self._steering = Steering(context, judge=self.judge, order=order)
        self.order = order
        self._proxy_outage = ProxyOutage(context.clock)
        self._progress_stored_at = context.clock()
        self._begun = self._new_refresh = False
        self._trouble = Trouble(context, leases=self.leases, politeness=self.politeness, dispatcher=self._dispatcher)

    @property
    def is_over(self) -> bool:
        """Whether the run has failed, or has no more work."""
        return bool(self.error or self.stopped)

    @property
    def warnings(self) -> list[RunWarning]:
        """What has gone badly in this run."""
        return self._trouble.warnings(self.status, is_complete=bool(self.stopped and not self.error))

    @property
    def wait_seconds(self) -> float | None:
        """How long until the next `step` is worthwhile. None if only a change, and not time, can bring work."""
        if self.leases.room <= 0:
            return None
        ready_in = min((s for s in (self.status.ready_in, self._dispatcher.rested_in) if s is not None), default=None)
        if self.coverage.is_reached and self.leases:  # what is ready in the queue is not wanted
            return self._dispatcher.rested_in
        if self.context.shared:  # other workers add and take work at any time
            return POLL_SECONDS if ready_in is None else min(max(ready_in, POLL_SECONDS / 10), 5 * POLL_SECONDS)
        return ready_in

    @_stops_the_run_on_error
    async def begin(self) -> None:
        """Creates the job or resumes it, and takes back the leases of a run that was killed."""
        context, backend, rules = self.context, self.context.backend, self.context.rules
        can_start = context.options.has_start or rules.wait_for_seeds
        if not (can_start or (await backend.job.load()).options or await backend.pushed_seeds(())):
            raise ArgumentError({"seed": f"there is no crawl to resume in {backend}; give a start URL"})
        await backend.job.update(JobState(options=context.options), overwrite=False)
        await self._steering.take_edits()
        state = await backend.job.load()
        options = context.options = context.options.resuming(state.options or context.options)
        if options.render is Rendering.ALWAYS and rules.missing_browser:
            raise ArgumentError(
                {"render": Message(f"always needs a browser, but {rules.missing_browser}", Code.NO_BROWSER)}
            )
        if options.scorer == "semantic":
            await asyncio.to_thread(encoder_of, model := state.model or chosen_model(rules.model))
            await backend.job.update(JobState(model=model), overwrite=False)
        self.coverage.coverage = state.coverage
        context.login_cookies = LoginCookies(options.read_cookies())
        context.logged_in |= bool(options.cookies_file)
        if state.options and await backend.job.has_workers():
            refuse_lower_limits(
                options, state.options, own_depth_limit=rules.depth_limit, job_depth_limit=state.depth_limit
            )
        else:
            await backend.job.update(JobState(depth_limit=rules.depth_limit))
        pace = RunSettings(concurrency=rules.concurrency, delay=rules.slot.delay)
        fresh = JobState(stopped=Message(""), failed=False, progress=Progress(), warnings=())
        await backend.job.update(
            fresh.model_copy(update={"options": options, "pace": pace, "obeys_robots": rules.obey_robots})
        )
        self._refusals.resume(state)
        self._asking.follow(state)
        self.enqueuer.set_scope(state)
        self._new_refresh = options.refresh and state.round not in (Round.REFRESH, None)
        if self._new_refresh or (state.round is Round.REFRESH and Outdated.PLAN in state.outdated and context.file):
            await self._refresh.begin(postpone=state.round is Round.NONE)
            await backend.job.update(JobState(outdated=state.outdated - {Outdated.PLAN}))
        retried = RETRIED_NEXT_RUN if context.no_rendering else RETRIED_NEXT_RUN | {Reason.NEEDS_JAVASCRIPT}
        retried |= {Reason.SCANNED} if can_read_scans() else set()
        await backend.frontier.begin_run(retried, options.seed + options.examples + state.retry_urls)
        current = Round.REFRESH if options.refresh else state.round or Round.CRAWL
        context.refreshing = current is Round.REFRESH and (self._new_refresh or state.refreshed is not None)
        if current is not state.round:
            if context.timestamp() == state.ended:  # times are whole seconds, and that run's pages must count as older
                await asyncio.sleep(1)
            now = context.timestamp()
            refreshed = now if self._new_refresh else state.refreshed
            refreshes = state.refreshes + self._new_refresh
            await backend.job.update(JobState(round=current, began=now, refreshed=refreshed, refreshes=refreshes))
        await self._forget_outdated_statistics()
        if topic := await self.judge.topic_source.known():
            await self.judge.set_topic(topic)
        await self._steering.follow(state.lessons)
        await self.enqueuer.add_seeds(options.examples, Role.EXAMPLE)
        await self.enqueuer.add_seeds(options.seed, Role.SEED)
        if current is Round.CRAWL:
            await self._dispatcher.trap_retries.begin(state)
        await self.enqueuer.apply_limits(revive_postponed=current is Round.CRAWL)
        await self.leases.commit()
        self.status = replace(await backend.frontier.status(options.max_pages), revision=0)
        self._begun, self._trouble.at_start = True, self.status

    @_stops_the_run_on_error
    async def add_seeds(self, ask: AskEngines) -> None:
        """Adds the search engines' hits and the pushed seeds."""
        try:
            await add_hits(self.context, self.enqueuer, ask, again=self._new_refresh)
        except CrawlError as error:
            await self._record_stop(error.message, failed=True)
            raise
        await add_pushed_seeds(self.context, self.enqueuer)
        await self.leases.commit()

    @_stops_the_run_on_error
    async def step(self, *, may_lease: bool = True, blocked: bool = False) -> list[Visit]:
        """Commits if it is time, and returns new visits. `blocked` says that no more pages can arrive just now."""
        if self.leases.commit_due:
            await self.order.exchange()
            await self._trouble.store(self.warnings)
            await self._dispatcher.trap_retries.note()
            await self.leases.commit()
            await add_pushed_seeds(self.context, self.enqueuer)
        if self.coverage.is_due(self.status.spent):
            await self.leases.commit()
            await self.coverage.measure(self.status.spent)
        await self._steering.poll()
        await self._asking.step(self.judge.topic, self.judge.profile)
        await self.judge.judge_previews_again()
        visits = await self._replayer.step() if may_lease else []
        if may_lease and not self.politeness.outage:
            visits += await self._dispatcher.lease(only_rested=self.coverage.is_reached)
        frontier, budget = self.context.backend.frontier, self.context.options.max_pages
        before, self.status = self.status, await frontier.status(budget, self._dispatcher.floor)
        await self._measure_progress()
        topics = self.judge.topic_source
        if self.status.revision != before.revision:
            await self._follow_other_workers()
        elif topics.sample_size:
            no_more = not self.leases.at(IN_FLIGHT | {Stage.RESTING}) and (blocked or self.status.ready_in is None)
            if no_more or topics.has_enough:
                await self.judge.set_topic(await topics.infer())
        elif not self.leases and await self._has_no_work():
            await self._conclude()
        return visits

    @_stops_the_run_on_error
    async def report(self, visit: Visit, result: FetchResult) -> None:
        """See `Dispatcher.report` and `Replayer.report`."""
        if isinstance(result.content, FetchFailure) and result.content.blames_proxy:
            await self._after_proxy_failure(visit, result.content)
            return
        self._proxy_outage.record(proxy_failed=False)
        await (self._replayer if visit.replay else self._dispatcher).report(
            visit, with_series(visit.lease.entry, result)
        )

    def visit_to_store(self, url: str) -> Visit | None:
        """The visit that waits for this URL's document, if there is one."""
        visit = self.leases.get(url)
        return visit if visit and visit.stage is Stage.STORING else None

    @_stops_the_run_on_error
    async def keep(self, visit: Visit, document: Document) -> Outcome:
        """Ends a visit with its document, and returns the outcome as stored."""
        return await self.leases.finish(visit, Reason.KEPT, document=document)

    @_stops_the_run_on_error
    async def abandon(self, visit: Visit, reason: Reason, detail: str) -> None:
        """See `Dispatcher.abandon`."""
        await self._dispatcher.abandon(visit, reason, detail)

    def fail(self, error: CrawlError) -> None:
        """Stops the run for good."""
        self.error = self.error or error
        self.judge.stop()
        self.context.changed.set()

    async def close(self, interruption: str) -> None:
        """Gives back the open leases, commits, and closes the storage. `interruption` is why, if work is left."""
        if self._begun:
            await self._give_back_all(interruption)
        await self.context.backend.close()

    @_stops_the_run_on_error
    async def _give_back_all(self, interruption: str) -> None:
        for visit in self.leases.at(tuple(Stage)):
            await self.leases.give_back(visit)
        self.stopped = self.stopped or interruption
        await self._record_stop(self.stopped)

    async def _after_proxy_failure(self, visit: Visit, failure: FetchFailure) -> None:
        """The URL waits again as if it had never been requested, and its host's state stays as it is."""
        self._proxy_outage.record(proxy_failed=True)
        visit.fetched_at = None
        if not self._proxy_outage.is_lasting:
            await self.leases.give_back(visit, delay=back_off(1))
            return
        error = CrawlError(
            Message(f"{failure}. Check the proxy; the URLs wait for the next run of the same command", Code.PROXY)
        )
        for other in self.leases.at((Stage.FETCHING, Stage.FETCHING_ROBOTS)):
            other.fetched_at = None
            await self.leases.give_back(other)
        if not self.context.shared:  # the job itself goes on
            await self._record_stop(error.message, failed=True)
        raise error

    async def _measure_progress(self) -> None:
        context, now = self.context, self.context.clock()
        waiting_for = self.status.waiting_for if self.leases.room > 0 else ""
        budget = 0 if self.status.over else context.options.max_pages  # a worker that waits for seeds has no pace
        self.meter.update(now, spent=self.status.spent, budget=budget, waiting_for=waiting_for)
        if context.options.max_pages and now >= self._progress_stored_at + PROGRESS_SECONDS:
            self._progress_stored_at = now
            await context.backend.job.update(JobState(progress=self.meter.progress))

    async def _follow_other_workers(self) -> None:
        """Takes over the limits, the seeds, the topic, the profile and the lessons that other workers have stored."""
        context, state = self.context, await self.context.backend.job.load()
        if state.options:
            context.options = state.options.taking(context.options, arguments_with(Trait.UNSTORED))
        self.enqueuer.set_scope(state)
        if state.topic and (self.judge.topic is None or state.topic_version != self.judge.topic_version):
            await self._forget_outdated_statistics()
            await self.judge.set_topic(state.topic)
            if Outdated.EVIDENCE in state.outdated:
                await self.enqueuer.apply_limits(revive_postponed=False)
        self.coverage.coverage = state.coverage
        self.judge.follow(state.profile)
        self._asking.follow(state)
        await self._steering.follow(state.lessons)

    async def _forget_outdated_statistics(self) -> None:
        backend = self.context.backend
        if Outdated.STATISTICS in (outdated := (await backend.job.load()).outdated):
            await backend.counters.forget()
            await backend.job.update(JobState(outdated=outdated - {Outdated.STATISTICS}))

    async def _has_no_work(self) -> bool:
        if self.coverage.is_reached:
            await self.leases.commit()
            await self.coverage.measure(self.status.spent)  # with the pages that were under way
            return self.coverage.is_reached
        if not (self.status.over or self.politeness.outage):
            return False
        await self.judge.revise()
        if self._replayer.has_work_left():
            return False
        if self.politeness.outage:
            return True
        if await add_pushed_seeds(self.context, self.enqueuer):
            return False
        if await self._asking.step(self.judge.topic, self.judge.profile):
            return False
        if await self._lapses.decide() or await self._dispatcher.trap_retries.revive_recovered(self.status.spent):
            return False
        return not self.context.rules.wait_for_seeds or 0 < self.context.options.max_pages <= self.status.spent

    async def _conclude(self) -> None:
        budget = self.context.options.max_pages
        if error := ending.failure(self.status, self.politeness, self.leases.seed_failures, budget):
            await self._record_stop(error.message, failed=True)
            raise error
        if self.context.refreshing and (await self.context.backend.job.load()).round is Round.REFRESH:
            await self.context.backend.job.update(JobState(round=Round.NONE))  # first, so that one worker does the rest
            await self._refresh.end(is_spent=0 < budget <= self.status.spent)
        await self.context.backend.job.update(JobState(round=Round.NONE))
        if (
            self.context.options.refresh
            and not self.leases.has_read
            and (hosts := self._trouble.failing_hosts(self.status))
        ):
            error = ending.failed_refresh(hosts)  # its round has ended, so the next refresh revisits everything
            await self._record_stop(error.message, failed=True)
            raise error
        self.stopped = ending.why_over(
            self.status, self._trouble.failing_hosts(self.status), budget, refresh=self.context.refreshing
        )
        if self.coverage.is_reached and self.status.waiting:
            self.stopped = ending.found_enough(self.context.options.until_found or 0, self.status)

    async def _record_stop(self, why: str, *, failed: bool = False) -> None:
        await self.order.exchange()
        await self.judge.revise()
        await self._steering.poll(now=True)
        await self._trouble.store(self.warnings)
        await self._dispatcher.trap_retries.note()
        if self.status.has_pages:
            await self.leases.commit()
            await self.coverage.measure(self.status.spent)
        await self.context.backend.job.update(
            JobState(stopped=as_message(why), ended=self.context.timestamp(), failed=failed)
        )
        await self.leases.commit()
