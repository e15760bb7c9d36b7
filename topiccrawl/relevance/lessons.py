"""What the user's marks say: a verdict on each marked page, and a correction to the scores of all others."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from topiccrawl.records import Verdict
from topiccrawl.relevance.encoder import unpacked
from topiccrawl.relevance.terms import Hashes

SUREST = 0.02  # a score counts as no nearer than this to 0 or 1, so that marks can still move it
PADDING_TERMS = 20  # added to every page's size, so that one term does not decide a short page


def log_odds(score: float) -> float:
    """A score on the scale on which corrections add up."""
    return math.log((score + SUREST) / (1 - score + SUREST))


def presence(size: int) -> float:
    """What one term counts for in a page of `size` distinct terms."""
    return 1 / math.sqrt(size + PADDING_TERMS)


@dataclass(frozen=True, kw_only=True)
class Lessons:
    """It is derived from the marks and the stored pages, and stored with the job."""

    verdicts: dict[str, bool] = field(default_factory=dict)  # by URL, with each marked document's copies and parts
    unsaved: dict[str, int] = field(default_factory=dict)  # the depth of each URL that is marked yes, but not stored
    # The correction, which is added to a score's log odds.
    general: float = 0.0  # for all pages alike
    doubt: float = 0.0  # a page's own correction counts only beyond this, which an unrelated page may get by chance
    shift: float = 0.0  # brings that of a usual page to 0
    hashes: list[int] = field(default_factory=list)  # of terms
    weights: list[float] = field(default_factory=list)
    direction: list[float] = field(default_factory=list)  # of meaning

    def corrected(self, verdict: Verdict, terms: Hashes) -> Verdict:
        """The verdict on a page with these terms. A score of 0 stays: the page is ruled out, or far off the topic."""
        score = verdict.score
        if not (self.hashes and score and len(terms)):
            return verdict
        meant = float(unpacked([verdict.vector])[0] @ self.direction) if self.direction and verdict.vector else 0.0
        own = self.shift + self.likeness(terms) + meant
        odds = math.exp(log_odds(score) + self.general + math.copysign(max(abs(own) - self.doubt, 0), own))
        corrected = (odds * (1 + SUREST) - SUREST) / (1 + odds)
        return Verdict(min(max(corrected, score * SUREST), 1.0), verdict.terms, score, verdict.vector)

    def likeness(self, terms: Hashes) -> float:
        """In log odds: how much more a text is like the pages marked yes than like those marked no."""
        hashes, weights = self._arrays
        if not len(hashes):
            return 0.0
        places = np.searchsorted(hashes, terms).clip(max=len(hashes) - 1)
        return float(weights[places] @ (hashes[places] == terms)) * presence(len(terms))

    @cached_property
    def _arrays(self) -> tuple[Hashes, NDArray[np.float64]]:
        return np.array(self.hashes, np.uint32), np.array(self.weights)
