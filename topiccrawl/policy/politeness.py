"""What a run knows about its hosts: their robots.txt, their pace, and whether any of them answers."""

import random
import time
from collections import Counter

from topiccrawl.frontier.protocol import Lease, Politeness
from topiccrawl.policy import robots
from topiccrawl.policy.fetch_failure import NO_ANSWER, TRANSIENT, FetchFailure, Slot
from topiccrawl.policy.retries import LONGEST_REST, politeness_after
from topiccrawl.policy.robots import Robots
from topiccrawl.records import Reason
from topiccrawl.urls import origin_of

ROBOTS_TRIES = 3
# This many requests in a row without an answer, over this long, mean that the network is down.
OUTAGE_FAILURES = 50
OUTAGE_SECONDS = 30.0


class PolitenessPolicy:
    """Decides whether a URL may be requested, and how long its host then rests."""

    def __init__(self, *, obey_robots: bool, jitter: float) -> None:
        self.set_aside: dict[str, FetchFailure] = {}
        self._obey_robots = obey_robots
        self._jitter = jitter
        self._robots: dict[str, tuple[Robots | FetchFailure, float]] = {}  # by origin, with the time it lapses
        self._robots_failures: Counter[str] = Counter()
        self._answering: set[str] = set()
        self._unanswered = 0
        self._unanswered_since = 0.0
        self.last_trouble: FetchFailure | None = None

    def needs_robots(self, url: str) -> bool:
        """Whether the origin's robots.txt must be fetched first."""
        return self._obey_robots and self._robots.get(origin_of(url), (None, 0.0))[1] <= time.monotonic()

    def refusal(self, url: str) -> FetchFailure | None:
        """Why the URL may not be requested, as far as its origin's robots.txt goes."""
        rules = self._rules(url)
        if isinstance(rules, Robots):
            return None if rules.allows(url) else FetchFailure(Reason.ROBOTS, "robots.txt forbids it")
        return rules

    def after_robots(self, lease: Lease, answer: Robots | FetchFailure, slot: Slot) -> Politeness:
        """Takes in an attempt at robots.txt. A host whose rules stay unknown is left for the next run."""
        origin = origin_of(lease.entry.url)
        lapses = time.monotonic() + robots.LIFETIME
        if isinstance(answer, Robots):
            self._robots[origin] = answer, lapses
            self._robots_failures.pop(origin, None)
            if answer.delay > LONGEST_REST:
                return self._put_aside(lease, FetchFailure(Reason.ROBOTS, f"its Crawl-delay is {answer.delay:g} s"))
            return self._pace(lease, None, slot, lease.host_failures)
        self._robots_failures[origin] += 1
        if answer.reason in TRANSIENT and self._robots_failures[origin] < ROBOTS_TRIES:
            return self._pace(lease, answer, slot, lease.host_failures + 1)
        if answer.reason in TRANSIENT and lease.host not in self._answering:
            self._count_silence(answer)
            return self._put_aside(lease, answer)
        # Waiting will not help, or only one of the host's ports is closed: this origin's URLs end with the cause.
        self._robots[origin] = answer, lapses
        return self._pace(lease, None, slot, lease.host_failures)

    def after_page(self, lease: Lease, trouble: FetchFailure | None, slot: Slot) -> Politeness:
        """Takes in an answer to a page's request, or the lack of one."""
        if trouble and trouble.blames_host:
            return self._pace(lease, trouble, slot, lease.host_failures + 1)
        self._answering.add(lease.host)
        return self._pace(lease, None, slot, 0)

    @property
    def outage(self) -> bool:
        """Whether nothing at all has answered for a while."""
        return self._unanswered >= OUTAGE_FAILURES and time.monotonic() - self._unanswered_since >= OUTAGE_SECONDS

    @property
    def all_failing(self) -> bool:
        """Whether hosts were given up on, and none that was tried still answers."""
        return bool(self.set_aside) and not self._answering

    def _rules(self, url: str) -> Robots | FetchFailure | None:
        return self._robots.get(origin_of(url), (None, 0.0))[0]

    def _pace(self, lease: Lease, trouble: FetchFailure | None, slot: Slot, failures: int) -> Politeness:
        self._count_silence(trouble)
        rules = self._rules(lease.entry.url)
        delay = slot.delay * (1 + random.uniform(0, self._jitter))
        pace = politeness_after(
            delay=max(delay, rules.delay if isinstance(rules, Robots) else 0.0),
            concurrency=slot.concurrency,
            failures=failures,
            retry_after=trouble.retry_after if trouble else 0.0,
        )
        return self._put_aside(lease, trouble) if trouble and pace.set_aside else pace

    def _put_aside(self, lease: Lease, trouble: FetchFailure) -> Politeness:
        self.set_aside[lease.host] = self.last_trouble = trouble
        self._answering.discard(lease.host)
        return Politeness(set_aside=True)

    def _count_silence(self, trouble: FetchFailure | None) -> None:
        if trouble is None or trouble.reason not in NO_ANSWER:
            self._unanswered = 0
            return
        if not self._unanswered:
            self._unanswered_since = time.monotonic()
        self._unanswered += 1
        self.last_trouble = trouble
