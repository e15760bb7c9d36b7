"""Tells a host's run of refusals from scattered ones, and has the URLs of a run tried again."""

from dataclasses import dataclass, field, replace

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.visit import Visit
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.refusals import is_refusal
from topiccrawl.records import Reason
from topiccrawl.store.job_state import JobState

RUN_LENGTH = 3  # refusals in a row; a healthy site may well have two private pages side by side


@dataclass(slots=True)
class _Refusals:
    """A host's latest refusals."""

    last: FetchFailure
    in_a_row: int = 0
    undecided: dict[str, float] = field(default_factory=dict)  # URLs that may begin a run, and when each was refused


class RefusalRuns:
    """The first refusals of a run look like plain errors, and end as such.

    So each is listed in the job's `retry_urls`, until its host answers a later request.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._hosts: dict[str, _Refusals] = {}
        self._listed: set[str] = set()
        self._changes: dict[str, bool] = {}  # whether each URL is to be listed

    def resume(self, state: JobState) -> None:
        """Takes over the URLs that earlier runs have listed."""
        self._listed = set(state.retry_urls or ())

    def refusing(self, least: int = RUN_LENGTH) -> dict[str, FetchFailure]:
        """The hosts that refused at least this many of their latest requests, each with its last refusal."""
        return {host: refusals.last for host, refusals in self._hosts.items() if refusals.in_a_row >= least}

    def after_page(self, visit: Visit, failure: FetchFailure | None) -> FetchFailure | None:
        """Records a request's result. Returns its failure, as `refused` if it is a plain error in a run."""
        host = visit.lease.host
        if visit.url in self._listed:
            self._changes[visit.url] = False
        if not (failure and is_refusal(failure)):
            if host in self._hosts and not (failure and failure.blames_host):
                self._answered(visit)
            return failure
        refusals = self._hosts.setdefault(host, _Refusals(failure))
        refusals.last, refusals.in_a_row = failure, refusals.in_a_row + 1
        is_plain = failure.reason is Reason.HTTP_ERROR
        if max(refusals.in_a_row, visit.lease.host_failures + 1) >= RUN_LENGTH:  # other workers may have seen the rest
            refusals.undecided.clear()
            return replace(failure, reason=Reason.REFUSED) if is_plain else failure
        if is_plain:
            refusals.undecided[visit.url] = self._context.clock()
            self._changes[visit.url] = True
        return failure

    async def store(self) -> None:
        """Brings the job's list up to date. Other workers may have added to it."""
        if changes := self._changes:
            self._changes, job = {}, self._context.backend.job
            urls = dict.fromkeys((await job.load()).retry_urls or (), True) | changes
            await job.update(JobState(retry_urls=tuple(url for url, is_listed in urls.items() if is_listed)))

    def _answered(self, visit: Visit) -> None:
        """An answer to a request that was already under way says nothing of a refusal that came meanwhile."""
        refusals = self._hosts[visit.lease.host]
        refusals.in_a_row = 0
        for url in [url for url, refused_at in refusals.undecided.items() if refused_at <= visit.leased_at]:
            del refusals.undecided[url]
            self._changes[url] = visit.lease.host_failures >= RUN_LENGTH
        if not refusals.undecided:
            del self._hosts[visit.lease.host]
