"""Estimates the share of a subject that has been found. docs/ranking.md says where the constants come from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topiccrawl.relevance.keywords import log_odds_of

Floats = NDArray[np.float64]

# Constant and slope, in log odds: the chance that a page is wanted by its score, and that a link is by its priority.
BY_SCORE, BY_PRIORITY = (-1.1, 1.1), (-1.3, 1.16)
HIGHEST_PRIORITY, FLAT_PRIORITY = 3.0, -2.0
RECENT, DOUBT = 20, 3.0  # the last documents correct the links' chances, against a prior worth so many wanted pages
# Wanted pages that no known link leads to, for each known one: always, and while the crawl still reads lists.
UNSEEN, UNSEEN_IN_LISTS = 0.02, 2.5
# That count is too sure of itself, so its log odds are corrected. benchmarks/fit_coverage.py fits these weights.
CORRECTION = {
    "constant": -0.89,
    "counted": 0.5,  # the log of the found pages against the missing ones
    "previewed": 1.12,  # the share of the waiting links whose whole text has been judged, and so hides nothing
    "last_priority": -0.34,  # the mean of the last documents: it is low once the promising links have run out
}
LOWEST_PRIORITY = -6.0
SPREAD = 1.2  # of the odds' logarithm, each way, beside the noise of small counts
FEW_DOCUMENTS = 20  # with no more than these read, the interval is much wider
MOST_SHIFT = 8.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """What a crawl knows of its subject's size."""

    scores: Floats  # of the fetched documents, the last fetched last
    priorities: Floats  # that their links had
    waiting: Floats  # the priorities of the waiting links, or of a sample
    weight: float = 1.0  # how many links each of those stands for
    lists: float = 0.0  # their share of the last third of the requests
    previewed: float = 0.0  # the share of the waiting links whose preview is their whole text
    is_ranked: bool = True  # the priorities say how promising the links are


@dataclass(frozen=True, slots=True)
class Estimate:
    """Expected numbers of wanted pages."""

    found: float
    missing: float
    chances: Floats  # of the waiting links, the best first
    weight: float
    read: int  # documents
    features: dict[str, float]  # for CORRECTION

    def shares(self) -> tuple[float, float, float]:
        """The share that was found, between the ends of its 80% interval."""
        missing = self.missing
        spread = np.exp(np.sqrt(SPREAD**2 + 1 / (self.found + 1) + FEW_DOCUMENTS / self.read))
        low, share, high = (self.found / (self.found + missing * factor) for factor in (spread, 1, 1 / spread))
        return float(low), share, float(high)

    def gain(self, requests: int) -> float:
        """The share of what was found that so many more requests would add."""
        known = float(self.chances.sum())
        best = float(np.interp(requests / self.weight, np.arange(len(self.chances) + 1), np.cumsum([0, *self.chances])))
        return best / known * self.missing / self.found if known else 0.0


def estimate(evidence: Evidence, correction: Mapping[str, float] = CORRECTION) -> Estimate:
    """There must be a document."""
    wanted = _logistic(BY_SCORE[0] + BY_SCORE[1] * np.array(list(map(log_odds_of, evidence.scores.tolist()))))
    recent, waiting = evidence.priorities[-RECENT:], evidence.waiting
    if not evidence.is_ranked:
        recent, waiting = np.full_like(recent, FLAT_PRIORITY), np.full_like(waiting, FLAT_PRIORITY)
    shift = _shift(_log_odds(recent), float(wanted[-RECENT:].sum()))
    chances = -np.sort(-_logistic(_log_odds(waiting) + shift))
    found, linked = float(wanted.sum()), float(chances.sum()) * evidence.weight
    unseen = (found + linked) * (UNSEEN + UNSEEN_IN_LISTS * evidence.lists**2) if len(chances) else 0.0
    missing, features = linked + unseen, {}
    if missing and evidence.is_ranked:
        features = {
            "constant": 1.0,
            "counted": math.log(found / missing),
            "previewed": evidence.previewed,
            "last_priority": float(recent.clip(LOWEST_PRIORITY, HIGHEST_PRIORITY).mean()),
        }
        odds = math.exp(sum(weight * features[name] for name, weight in correction.items()))
        # The best links are fetched first, so those that wait are wanted no more often than the last ones were.
        most = len(waiting) * evidence.weight * float(wanted[-RECENT:].mean()) + unseen
        missing = min(found / odds, max(most, missing))
    return Estimate(found, missing, chances, evidence.weight, len(wanted), features)


def _shift(promised: Floats, wanted: float) -> float:
    """What must be added to these log odds, for the links to have promised what they gave."""
    shifts = np.linspace(-MOST_SHIFT, MOST_SHIFT, 161)
    excess = _logistic(promised[:, None] + shifts).sum(axis=0) - wanted + DOUBT * np.tanh(shifts / 2)
    return float(np.interp(0, excess, shifts))


def _log_odds(priorities: Floats) -> Floats:
    return np.asarray(BY_PRIORITY[0] + BY_PRIORITY[1] * priorities.clip(-20, HIGHEST_PRIORITY))


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))
