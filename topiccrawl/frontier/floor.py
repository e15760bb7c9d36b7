"""The floor: a ready link waits while the budget is better spent on links that will be available soon.

A link's rank, its priority plus its host's bonus, is the log-odds that its request is worth making. Its value is that
chance. `redis/lua/floor.lua` makes the same steps with the numbers that are given here.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from topiccrawl.frontier.priorities import LINK_RANKS

GROUP, GOOD_SHARE = 20, 0.9  # links of like rank, and how many of them must have been wanted
STEP_DOWN = 0.5  # log-odds: where every group was good, somewhat lower ranks are tried too


@dataclass(frozen=True, slots=True, kw_only=True)
class Floor:
    """When the best ready link waits for better ones, which are in flight or on a resting or busy host."""

    delay: float = 0.0  # the crawl's own rest between two requests to a host
    ratio: float = 0.7  # a link is clearly worse than another if its value is below this share of the other's,
    gain: float = 0.004  # and lower by this much
    large_budget: int = 500_000  # from here on, only as many better links as the budget has left would make one wait
    most_links: int = 5000  # a budget that needs more better links than this has no floor: counting them costs too much
    most_hosts: int = 128  # that are looked at, best first
    usual_rest: float = 2.0  # seconds, or twice the delay; a slower host must be better by more
    longest_rest: float = 30.0  # seconds, or twice the delay; a slower host is not waited for
    most_failures: int = 2  # in a row, of a host that is still waited for,
    longest_back_off: float = 5.0  # if it rests for no more seconds than this
    longest_request: float = 5.0  # seconds; an older one may hang, so neither it nor its host is waited for
    link_ranks: float = LINK_RANKS  # a rank further from 0 never waits
    good_rank: float = LINK_RANKS  # nor does a link from this rank up, as such links have nearly all been wanted

    def links_needed(self, remaining: int) -> int:
        """How many clearly better links make a link wait, with this much budget left. 0 if no number does."""
        needed = math.ceil(remaining * min(1.0, remaining / self.large_budget))
        return needed if remaining > 0 and needed <= self.most_links else 0

    def rank_to_wait_for(self, rank: float, *, rest: float = 0.0, failures: int = 0) -> float:
        """Links above the result are clearly better than one of `rank`, on a host with this rest and these failures."""
        longest = self.longest_back_off if failures else max(self.longest_rest, 2 * self.delay)
        if not -self.link_ranks <= rank < self.good_rank or failures > self.most_failures or rest > longest:
            return math.inf
        slowness = max(1.0, rest / max(self.usual_rest, 2 * self.delay))
        value = (1 + math.tanh(rank / 2)) / 2  # the logistic function, in a form that cannot overflow
        better = max(value * math.sqrt(slowness) / self.ratio, value + self.gain * slowness)
        return math.log(better / (1 - better)) if better < 1 else math.inf


def good_rank(results: Iterable[tuple[float, bool]]) -> float:
    """The rank down to which waiting gains next to nothing, by recent links' ranks and whether each was wanted."""
    ordered, good = sorted(results, reverse=True), Floor().good_rank
    for end in range(GROUP, len(ordered) + 1, GROUP):
        if sum(wanted for _, wanted in ordered[end - GROUP : end]) < GOOD_SHARE * GROUP:
            return good
        good = ordered[end - 1][0]
    return good - STEP_DOWN
