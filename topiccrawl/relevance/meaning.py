"""Judges a page by its meaning: how far it stands out from the site's usual pages, toward the subject and its best."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topiccrawl.relevance.encoder import unpacked
from topiccrawl.relevance.profile import Meaning

MOST_BEST, MOST_USUAL = 12, 64  # pages
# Cosines with the subject. A nearer page than NEAR is not usual, and one at SURE is wanted, whatever is usual.
FAR, LIKELY, NEAR, SURE = 0.15, 0.3, 0.42, 0.5
ASSUMED_MEAN, ASSUMED_SPREAD, ASSUMED_PAGES = 0.1, 0.09, 6  # of the usual pages' cosines, until some are known
STRONGEST, STRONG, WEAK = 2.0, 0.7, 0.5  # strengths of a page's keywords
NEARNESS_WORTH = 5.0  # against those, in choosing the best pages
# Standard scores: where meaning begins to count, and where it is worth a strength of 1, beside the words or alone.
LEAST, BESIDE, ALONE, WITHOUT_WORDS = 1.0, 2.1, 3.7, 2.8
WORTH, WORTH_OF_WHOLE = 0.25, 0.1  # its share of a strength, and what is added if the model has read the whole page
# A short page may lack the keywords by chance. A long one that lacks them is mostly only near the subject. So meaning
# alone is trusted by the share of the page that was read: least at the first of these, and fully at the second.
LONG, SHORT = 0.3, 0.6
LEAST_TRUST, TRUST_WITHOUT_WORDS = 0.4, 0.6


class Sense(NamedTuple):
    """What the model has made of a page."""

    vector: str  # packed
    read: float  # the share of the text that the vector stands for
    is_foreign: bool  # the page and the keywords are in different scripts


class MeaningScorer:
    """A pure function of what was collected."""

    def __init__(self, meaning: Meaning, *, words_fail: bool) -> None:
        self._subject = self._direction = unpacked([meaning.subject])[0]
        self._words_fail = words_fail
        if meaning.best and meaning.usual:
            best = unpacked(vector for _, _, vector in meaning.best)
            own = best.mean(axis=0) - unpacked(meaning.usual).mean(axis=0) / 2
            self._direction = self._subject + own * len(best) / (len(best) + 1)
            self._direction /= np.linalg.norm(self._direction)
        usual = unpacked(meaning.usual) @ self._direction if meaning.usual else np.zeros(1)
        known = len(meaning.usual) / (len(meaning.usual) + ASSUMED_PAGES)
        self._mean = known * float(np.median(usual)) + (1 - known) * ASSUMED_MEAN
        self._spread = float(np.sqrt(known * usual.var() + (1 - known) * ASSUMED_SPREAD**2))

    def strength(self, sense: Sense, of_words: float, unexcluded: float) -> float:
        """The strength of words and meaning together. Excluded terms leave meaning only its `unexcluded` share."""
        vector = unpacked([sense.vector])[0]
        nearness = float(vector @ self._subject)
        lead = max((float(vector @ self._direction) - self._mean) / self._spread - LEAST, 0.0)
        is_likely = min(max((nearness - FAR) / (LIKELY - FAR), 0.0), 1.0)  # on a site without the subject, none is
        needed = WITHOUT_WORDS if sense.is_foreign or self._words_fail else ALONE
        alone = max(is_likely * lead / (needed - LEAST), (nearness - FAR) / (SURE - FAR) * (nearness >= NEAR))
        is_short = 1.0 if sense.is_foreign else min(max((sense.read - LONG) / (SHORT - LONG), 0.0), 1.0)
        trust = max(is_short, TRUST_WITHOUT_WORDS if self._words_fail else LEAST_TRUST)
        worth = WORTH + WORTH_OF_WHOLE * is_short
        beside = lead / (BESIDE - LEAST) * max(is_likely * is_short, min(of_words, 1.0))
        return max((1 - worth) * of_words + worth * unexcluded * beside, unexcluded * trust * alone)


def with_page(meaning: Meaning, url: str, sense: Sense, keywords: float, *, may_be_best: bool) -> Meaning:
    """Adds a document. Only the topic's own words choose the best ones, so what was learned cannot feed on itself."""
    subject, vector = unpacked([meaning.subject, sense.vector])
    nearness = float(subject @ vector)
    if keywords < WEAK and nearness < NEAR and len(meaning.usual) < MOST_USUAL and sense.vector not in meaning.usual:
        return replace(meaning, usual=(*meaning.usual, sense.vector))
    if may_be_best and (keywords >= STRONG or nearness >= NEAR):
        return merged(
            meaning,
            replace(
                meaning, best=((round(min(keywords, STRONGEST) + NEARNESS_WORTH * nearness, 2), url, sense.vector),)
            ),
        )
    return meaning


def merged(one: Meaning, other: Meaning) -> Meaning:
    """What two runs or workers have collected."""
    best = {url: (merit, url, vector) for merit, url, vector in sorted(one.best + other.best)}
    return replace(
        one, best=tuple(sorted(best.values(), reverse=True)[:MOST_BEST]), usual=max(one.usual, other.usual, key=_size)
    )


def _size(vectors: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    return len(vectors), vectors
