"""Politeness: whether robots.txt allows a URL, how long its host then rests, and when a host is given up on."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from topiccrawl.frontier.protocol import Lease, Politeness
from topiccrawl.policy import robots
from topiccrawl.policy.fetch_failure import NO_RESPONSE, TRANSIENT, FetchFailure
from topiccrawl.policy.refusals import is_refusal
from topiccrawl.policy.retries import back_off
from topiccrawl.policy.robots import Robots
from topiccrawl.records import Reason
from topiccrawl.urls import host_of, origin_of

ROBOTS_TRIES = 3
FAILURES_TO_SET_ASIDE = 7  # with the back-offs between them, about half a minute of failures
# URLs that fail in every run would get their host set aside in every run, so they count only up to here.
MOST_OLD_FAILURES = 2
ROBOTS_MEMORY = 32_000_000  # bytes; past it, the oldest robots.txt files are forgotten, and fetched again if needed
_ORIGIN_BYTES = 500  # that remembering an origin takes, besides its file
LONGEST_REST = 600.0  # a host that asks for a longer pause is left for the next run
# This many requests in a row without a response, over this long, mean that the network is down.
# Only hosts that have given a page count: the others may just be dead.
OUTAGE_FAILURES = 50
OUTAGE_SECONDS = 30.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    """What the settings allow at one host."""

    delay: float
    concurrency: int
    throttled: bool = False  # AutoThrottle sets the delay, and counts it from one request's start to the next


def politeness_after(slot: Slot, *, failures: int = 0, least_rest: float = 0.0) -> Politeness:
    """A host's politeness state after a request. A host that must rest gets one request at a time."""
    rest = max(back_off(failures), least_rest)
    if slot.throttled and not rest:
        return Politeness(limit=slot.concurrency, interval=slot.delay)
    rest = max(rest, slot.delay)
    set_aside = failures >= FAILURES_TO_SET_ASIDE or least_rest > LONGEST_REST
    return Politeness(rest=rest, limit=1 if rest else slot.concurrency, failures=failures, set_aside=set_aside)


def _size(rules: Robots | FetchFailure) -> int:
    return _ORIGIN_BYTES + (len(rules.compressed) if isinstance(rules, Robots) else 0)


class PolitenessPolicy:
    """Remembers, for one run, each origin's robots.txt and which hosts respond."""

    def __init__(self, *, obey_robots: bool, jitter: float, clock: Callable[[], float], random: Random) -> None:
        self.set_aside: dict[str, FetchFailure] = {}
        self.last_failure: FetchFailure | None = None
        self._obey_robots = obey_robots
        self._jitter = jitter
        self._clock = clock
        self._random = random
        self._robots: dict[str, tuple[Robots | FetchFailure, float]] = {}  # by origin, with the time it expires
        self._robots_failures: Counter[str] = Counter()
        self._robots_bytes = 0
        self._responding: set[str] = set()
        self._lost: set[str] = set()  # hosts that once gave pages, and are set aside
        self._newly_failed: set[str] = set()  # URLs that failed for the first time in this run
        self._no_response_count = 0
        self._no_response_since = 0.0

    def needs_robots(self, url: str) -> bool:
        """Whether the origin's robots.txt must be fetched first."""
        return self._obey_robots and self._robots.get(origin_of(url), (None, -1.0))[1] <= self._clock()

    def refusal(self, url: str) -> FetchFailure | None:
        """Why the URL may not be requested: its robots.txt forbids it, or could not be fetched."""
        rules = self._rules(url)
        if isinstance(rules, Robots):
            return None if rules.allows(url) else FetchFailure(Reason.ROBOTS, "robots.txt forbids it")
        return rules

    def crawl_delay(self, url: str) -> float:
        """The Crawl-delay of the URL's origin, as far as it is known."""
        rules = self._rules(url)
        return rules.delay if isinstance(rules, Robots) else 0.0

    def after_robots(self, lease: Lease, result: Robots | FetchFailure, slot: Slot) -> Politeness:
        """Records a request for robots.txt. A host whose rules stay unknown is left for the next run."""
        origin = origin_of(lease.entry.url)
        slot = replace(slot, throttled=False)  # the first page waits, also if another worker requests it
        if isinstance(result, FetchFailure) and result.reason in TRANSIENT:
            self._robots_failures[origin] += 1
            if self._robots_failures[origin] < ROBOTS_TRIES:
                return self._politeness(lease, result, slot, lease.host_failures + 1)
            if lease.host not in self._responding:
                self._watch_for_outage(lease, result)
                return self._set_aside(lease, result)
        # A failure is kept if waiting will not help, or only one port is closed. The origin's URLs then end with it.
        self._remember(origin, result)
        self._robots_failures.pop(origin, None)
        if isinstance(result, Robots) and result.delay > LONGEST_REST:
            return self._set_aside(lease, FetchFailure(Reason.ROBOTS, f"its Crawl-delay is {result.delay:g} s"))
        return self._politeness(lease, None, slot, lease.host_failures)

    def after_page(self, lease: Lease, failure: FetchFailure | None, slot: Slot) -> Politeness:
        """Records a request for a page."""
        if failure and (failure.blames_host or is_refusal(failure)):
            if not lease.repeat:
                self._newly_failed.add(lease.entry.url)
            counts = lease.entry.url in self._newly_failed or lease.host_failures < MOST_OLD_FAILURES
            return self._politeness(lease, failure, slot, lease.host_failures + counts)
        self._responding.add(lease.host)
        return self._politeness(lease, None, slot, 0)

    @property
    def outage(self) -> bool:
        """Whether no host at all has responded for a while."""
        seconds = self._clock() - self._no_response_since
        return self._no_response_count >= OUTAGE_FAILURES and seconds >= OUTAGE_SECONDS

    @property
    def all_failing(self) -> bool:
        """Whether hosts that once gave pages were set aside, and none of the others that were tried responds."""
        return bool(self._lost) and not self._responding

    def _remember(self, origin: str, rules: Robots | FetchFailure) -> None:
        self._forget(origin)
        self._robots[origin] = rules, self._clock() + robots.LIFETIME
        self._robots_bytes += _size(rules)
        while self._robots_bytes > ROBOTS_MEMORY:
            self._forget(next(iter(self._robots)))

    def _forget(self, origin: str) -> None:
        if known := self._robots.pop(origin, None):
            self._robots_bytes -= _size(known[0])

    def _gave_pages(self, lease: Lease) -> bool:
        """Whether the host is known to have given a page, in this run or an earlier one."""
        parent = lease.entry.parent_url
        return lease.host in self._responding or bool(lease.entry.revisit or (parent and host_of(parent) == lease.host))

    def _rules(self, url: str) -> Robots | FetchFailure | None:
        return self._robots.get(origin_of(url), (None, 0.0))[0]

    def _politeness(self, lease: Lease, failure: FetchFailure | None, slot: Slot, failures: int) -> Politeness:
        self._watch_for_outage(lease, failure)
        if not slot.throttled:
            slot = replace(slot, delay=slot.delay * (1 + self._random.uniform(0, self._jitter)))
        least_rest = max(self.crawl_delay(lease.entry.url), failure.retry_after if failure else 0.0)
        politeness = politeness_after(slot, failures=failures, least_rest=least_rest)
        return self._set_aside(lease, failure) if failure and politeness.set_aside else politeness

    def _set_aside(self, lease: Lease, failure: FetchFailure) -> Politeness:
        self.set_aside[lease.host] = self.last_failure = failure
        if self._gave_pages(lease):
            self._lost.add(lease.host)
        self._responding.discard(lease.host)
        return Politeness(set_aside=True)

    def _watch_for_outage(self, lease: Lease, failure: FetchFailure | None) -> None:
        if failure is None or failure.reason not in NO_RESPONSE:
            self._no_response_count = 0
            return
        if not self._gave_pages(lease):
            return
        if not self._no_response_count:
            self._no_response_since = self._clock()
        self._no_response_count += 1
        self.last_failure = failure
