"""Learns from marked pages, and chooses the pages to ask about.

The correction is a logistic regression on the pages' terms, which starts from the scorer's own log odds. So a mark that
the scorer agrees with teaches little, and one that it got wrong teaches much.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topiccrawl.relevance.encoder import unpacked
from topiccrawl.relevance.lessons import Lessons, log_odds, presence
from topiccrawl.relevance.terms import Hashes

# How far marks may move log odds, as variances: for all pages alike, and for the pages like a marked one.
SHIFT_VARIANCE, TERMS_VARIANCE, MEANING_VARIANCE = 1.0, 10.0, 4.0
SHIFT_MARKS = (4, 10)  # from so many marks, all pages begin to move alike, and with so many fully
DOUBT = 0.6  # in log odds, for one mark
MOST_TERMS = 4000
NEWTON_STEPS = 12
COPY_SHARE = 0.6  # of the smaller page's terms; a page that shares more with another is its near-duplicate
VARIETY = 3.0  # in log odds: what a page's likeness to one that was asked about counts against it

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Sample:
    """A stored page: its score, the hashes of its opening's terms, and its mark if it has one."""

    score: float
    terms: Hashes
    mark: bool | None = None
    vector: str = ""  # packed


class _Space:
    """Pages as vectors of their terms, which are weighed by their rarity among these pages."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        sizes = [len(sample.terms) for sample in samples]
        every = np.concatenate([sample.terms for sample in samples])
        self.hashes, self._columns, holders = np.unique(every, return_inverse=True, return_counts=True)
        self._rows = np.repeat(np.arange(len(samples)), sizes)
        self._starts = np.cumsum([0, *sizes])
        self._presence = np.array([presence(size) for size in sizes])
        self._rarity = np.log((len(samples) + 1) / holders) ** 2
        self._rarity /= self._rarity[self._columns].mean()
        self._rarity[holders == 1] = 0  # such a term links no two pages
        self.mean = np.bincount(self._columns, self._presence[self._rows]) / len(samples)

    def columns(self, page: int) -> NDArray[np.intp]:
        return self._columns[self._starts[page] : self._starts[page + 1]]

    def weights(self, pages: Sequence[int], shares: Floats) -> Floats:
        """The term weights that measure likeness to these pages, beyond what any page has."""
        summed = -shares.sum() * self.mean
        for page, share in zip(pages, shares, strict=True):
            summed[self.columns(page)] += share * self._presence[page]
        return np.asarray(summed * self._rarity)

    def likeness(self, page: int, others: Sequence[int]) -> Floats:
        """Of each of the others to one page. It is about 0 for unrelated pages, and below 1."""
        weights = self.weights([page], np.ones(1))
        sums = np.array([weights[self.columns(other)].sum() for other in others])
        return np.asarray(sums * self._presence[list(others)] - weights @ self.mean)


def teach(samples: Sequence[Sample], threshold: float, ignored: Hashes) -> Lessons:
    """The correction that the marked samples call for. The others show which terms are rare."""
    marked = [at for at, sample in enumerate(samples) if sample.mark is not None and len(sample.terms)]
    if not marked:
        return Lessons()
    space = _Space(samples)
    general = SHIFT_VARIANCE * float(np.interp(len(marked), SHIFT_MARKS, (0, 1)))
    kernel = general + TERMS_VARIANCE * np.array([space.likeness(at, marked) for at in marked])
    meanings, usual = _meanings(samples, marked)
    kernel += MEANING_VARIANCE * meanings @ meanings.T
    margins = np.array([log_odds(samples[at].score) - log_odds(threshold) for at in marked])
    shares = _fit(kernel, margins, np.array([float(bool(samples[at].mark)) for at in marked]))
    weights = TERMS_VARIANCE * space.weights(marked, shares)
    weights[np.isin(space.hashes, ignored)] = 0
    best = np.sort(np.argsort(-np.abs(weights) * np.sqrt(space.mean), kind="stable")[:MOST_TERMS])
    shift = -weights[best] @ space.mean[best]
    direction = MEANING_VARIANCE * shares @ meanings
    return Lessons(
        general=round(float(general * shares.sum()), 4),
        doubt=round(DOUBT / len(marked), 4),
        shift=round(float(shift - direction @ usual), 4),
        hashes=space.hashes[best].tolist(),
        weights=weights[best].round(4).tolist(),
        direction=direction.round(4).tolist(),
    )


def _meanings(samples: Sequence[Sample], marked: Sequence[int]) -> tuple[Floats, Floats]:
    """The marked pages' vectors less the mean of all, and that mean. They are empty if no page has a vector."""
    if not (known := [sample.vector for sample in samples if sample.vector]):
        return np.zeros((len(marked), 0)), np.zeros(0)
    usual = unpacked(known).mean(axis=0).astype(np.float64)
    vectors = [unpacked([samples[at].vector])[0] if samples[at].vector else usual for at in marked]
    return np.array(vectors) - usual, usual


def _fit(kernel: Floats, margins: Floats, answers: Floats) -> Floats:
    """Each marked page's share in the correction, by Newton's method. Half steps keep it from overshooting."""
    shares = np.zeros(len(answers))
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-(margins + kernel @ shares)))
        slopes = np.eye(len(answers)) + (chances * (1 - chances))[:, None] * kernel
        shares += np.linalg.solve(slopes, answers - chances - shares) / 2
    return shares


def most_telling(samples: Sequence[Sample], threshold: float, count: int) -> list[int]:
    """The places of the unmarked samples to ask about: near the threshold, and unlike each other and the marked."""
    left = [at for at, sample in enumerate(samples) if sample.mark is None and len(sample.terms)]
    if not left:
        return []
    space = _Space(samples)
    distances = np.array([abs(log_odds(samples[at].score) - log_odds(threshold)) for at in left])
    asked = [at for at, sample in enumerate(samples) if sample.mark is not None]
    nearest = np.max([np.zeros(len(left)), *(space.likeness(at, left) for at in asked)], axis=0)
    chosen: list[int] = []
    while len(chosen) < count and np.isfinite(distances).any():
        best = int(np.argmin(distances + VARIETY * nearest))
        distances[best] = np.inf
        if not any(_is_copy(samples[left[best]].terms, samples[at].terms) for at in asked + chosen):
            chosen.append(left[best])
            nearest = np.maximum(nearest, space.likeness(left[best], left))
    return chosen


def _is_copy(one: Hashes, other: Hashes) -> bool:
    return len(np.intersect1d(one, other, assume_unique=True)) > COPY_SHARE * min(len(one), len(other))
