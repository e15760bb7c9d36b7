"""Gathers what has gone badly in a run from its parts, and stores that as the job's warnings."""

from topiccrawl.crawling import advice
from topiccrawl.crawling.context import Context
from topiccrawl.crawling.dispatch import Dispatcher
from topiccrawl.crawling.leases import Leases
from topiccrawl.frontier.protocol import QueueStatus
from topiccrawl.job import JobState
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.politeness import PolitenessPolicy
from topiccrawl.run_warnings import RunWarning
from topiccrawl.urls import host_of

FRUITLESS_PAGES = 100  # a run that keeps none of so many says why, and goes on


class Trouble:
    """Each method is given the queue's present status."""

    def __init__(
        self, context: Context, *, leases: Leases, politeness: PolitenessPolicy, dispatcher: Dispatcher
    ) -> None:
        self.at_start = QueueStatus(waiting=0, leased=0, spent=0, has_pages=False, ready_in=0.0)
        self._context = context
        self._leases = leases
        self._politeness = politeness
        self._refusals, self._lapses = dispatcher.refusals, dispatcher.lapses
        self._stored: list[RunWarning] = []

    def warnings(self, status: QueueStatus, *, is_complete: bool) -> list[RunWarning]:
        """A host that one warning names is left out of those about single URLs."""
        context, leases = self._context, self._leases
        if self._is_fruitless(status, is_complete=is_complete):
            found = advice.why_nothing_kept(context.counts, self._refusals.refusing(1) | self._politeness.set_aside)
        else:
            found = advice.host_warnings(self.failing_hosts(status)) + advice.rendering_warnings(context.counts)
        lapsed = self._refusals.logged_out() | (self._lapses.hosts if context.logged_in else {})
        found = advice.with_lapsed_logins(found, lapsed)
        named = {host for warning in found for host in warning.hosts}
        lists, seeds = (
            {url: code for url, code in failed.items() if host_of(url) not in named}
            for failed in (leases.unchecked, leases.dead_seeds if leases.has_read else {})
        )
        failed_queries = context.counts["failed_queries"] * context.refreshing
        return found + advice.unchecked(lists, failed_queries) + advice.failed_seeds(seeds)

    def failing_hosts(self, status: QueueStatus) -> dict[str, FetchFailure]:
        """With nothing else to show, a single refusal is worth a warning, unless other workers may have had pages."""
        has_pages = self._leases.has_read or not self._is_alone(status)
        refusing = self._refusals.refusing() if has_pages else self._refusals.refusing(1)
        return refusing | ({} if self._context.logged_in else self._lapses.hosts) | self._politeness.set_aside

    async def store(self, warnings: list[RunWarning]) -> None:
        """Stores the URLs to retry, and the warnings, beside those of other workers."""
        await self._refusals.store()
        if warnings != self._stored:
            job, ours = self._context.backend.job, {warning.kind for warning in (*warnings, *self._stored)}
            others = [warning for warning in (await job.load()).warnings if warning.kind not in ours]
            await job.update(JobState(warnings=(*warnings, *others)))
            self._stored = warnings

    def _is_fruitless(self, status: QueueStatus, *, is_complete: bool) -> bool:
        counts = self._context.counts
        if self.at_start.has_pages or counts["kept"] or not self._is_alone(status):
            return False
        return not counts["on_topic"] if is_complete else counts["fetched"] >= FRUITLESS_PAGES

    def _is_alone(self, status: QueueStatus) -> bool:
        """Whether no other worker has spent any of the budget since this run began."""
        return not self._context.shared or status.spent <= self.at_start.spent + self._context.counts["fetched"]
