"""Tells a host's run of refusals from scattered ones, and has the URLs of a run tried again."""

from collections import Counter
from dataclasses import dataclass, field, replace

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.diversions import Diversions
from topiccrawl.crawling.visit import Redirect, Visit
from topiccrawl.job import JobState
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.refusals import is_refusal, refusal_by_redirect, warning_kind
from topiccrawl.policy.retries import RETRIED_NEXT_RUN
from topiccrawl.records import Reason
from topiccrawl.run_warnings import WarningKind
from topiccrawl.urls import host_of

RUN_LENGTH = 3  # refusals in a row; a healthy site may well have two private pages side by side
# Some hosts limit the rate with 403. So the first few that a host refuses are asked for again, this much later.
RATE_LIMIT_TRIALS, RATE_LIMIT_WAIT = 3, 3.0
_FORBIDDEN = 403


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
        self._diversions = Diversions()
        self._trials: Counter[str] = Counter()  # by host
        self._on_trial: set[str] = set()
        self._limiting: set[str] = set()  # hosts that gave a page which they had just refused
        self._login_refusals: dict[str, FetchFailure] = {}  # by URL, at hosts for which there are cookies

    def resume(self, state: JobState) -> None:
        """Takes over the URLs that earlier runs have listed."""
        self._listed = set(state.retry_urls)

    def refusing(self, least: int = RUN_LENGTH) -> dict[str, FetchFailure]:
        """The hosts that refused at least this many of their latest requests, each with its last refusal."""
        return {host: refusals.last for host, refusals in self._hosts.items() if refusals.in_a_row >= least}

    def logged_out(self) -> dict[str, FetchFailure]:
        """The hosts that asked for a login in spite of their cookies, each with its last such refusal."""
        return {host_of(url): failure for url, failure in self._login_refusals.items()}

    def after_response(self, visit: Visit, content: object) -> FetchFailure | None:
        """Records what a request gave. Returns its failure, which is `refused` if it was diverted or is in a run."""
        entry = visit.lease.entry
        if visit.url in self._listed or visit.url in self._changes:
            self._changes[visit.url] = False
        self._diversions.before_page(visit.url)
        self._login_refusals.pop(visit.url, None)
        if isinstance(content, Redirect):
            failure = self._diversions.after_redirect(visit.url, content.target)
            if self._diversions.is_on_trial(visit.url):  # the login may be out of scope, and never be requested
                self._changes[visit.url] = True
                self._with_login(visit.url, refusal_by_redirect(visit.url, content.target))
                return None
        else:
            failure = content if isinstance(content, FetchFailure) else None
            if entry.redirects and entry.parent_url and not (failure and failure.reason in RETRIED_NEXT_RUN):
                failure = refusal_by_redirect(entry.parent_url, visit.url) or failure
        diverted = self._diversions.after_failure(visit.url, failure) if failure else []
        self._changes |= dict.fromkeys(diverted, True)
        for url in diverted:
            self._with_login(url, failure)
        if not failure and visit.url in self._on_trial:
            self._limiting.add(visit.lease.host)
        # The login page itself is still one in the next run, and then says nothing of the cookies.
        is_destination = entry.redirects and failure and failure.reason is Reason.REFUSED
        failure = self._count(visit, failure)
        return failure if is_destination else self._with_login(visit.url, failure)

    def _with_login(self, url: str, failure: FetchFailure | None) -> FetchFailure | None:
        """Where the user has logged in, even a lone demand for a login is tried again, with the next run's cookies."""
        if not (failure and self._context.login_cookies.names_at(url)):
            return failure
        is_run_of_403 = failure.status == _FORBIDDEN and failure.reason is Reason.REFUSED
        if not (is_run_of_403 or warning_kind(failure) is WarningKind.LOGIN):
            return failure
        self._login_refusals[url] = failure
        return replace(failure, reason=Reason.REFUSED)

    def retry_delay(self, visit: Visit, failure: FetchFailure) -> float | None:
        """Seconds until a URL that got a lone 403 waits again, if its host may only be limiting the rate."""
        host, attempts = visit.lease.host, visit.lease.attempts
        is_lone = failure.status == _FORBIDDEN and 0 < self._in_a_row(host) < RUN_LENGTH
        if not is_lone or attempts >= self._context.rules.retries:
            return None
        if host not in self._limiting:
            if attempts or self._trials[host] >= RATE_LIMIT_TRIALS or not visit.lease.entry.parent_url:
                return None
            self._trials[host] += 1
            self._on_trial.add(visit.url)
        return RATE_LIMIT_WAIT

    def _in_a_row(self, host: str) -> int:
        return refusals.in_a_row if (refusals := self._hosts.get(host)) else 0

    def _count(self, visit: Visit, failure: FetchFailure | None) -> FetchFailure | None:
        host = visit.lease.host
        if not (failure and is_refusal(failure)):
            if host in self._hosts and not (failure and failure.blames_host):
                self._answered(visit)
            return failure
        is_plain = failure.reason is Reason.HTTP_ERROR
        if is_plain and visit.url in self._on_trial and host not in self._hosts:
            return failure  # a private page, which has been counted
        refusals = self._hosts.setdefault(host, _Refusals(failure))
        refusals.last, refusals.in_a_row = failure, refusals.in_a_row + 1
        # Other workers may have seen the rest of a run.
        if max(refusals.in_a_row, visit.lease.host_failures + 1) >= RUN_LENGTH or host in self._limiting:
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
            self._listed.update(changes)
            urls = dict.fromkeys((await job.load()).retry_urls, True) | changes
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
