"""The default page scorer: the keywords and their parts, and the page's likeness to the best pages so far."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topiccrawl.records import Page, Verdict
from topiccrawl.relevance.mentions import MentionCounter, Mentions
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.terms import Hashes, count_terms, hashes_of
from topiccrawl.relevance.topic import RELATED, Topic
from topiccrawl.relevance.vocabulary import judged_text
from topiccrawl.text.normalize import normalize

OPENING_BYTES = 3000  # likeness is measured on this much of a text; more is slower, and no better
PADDING_TERMS = 20  # added to every page's size, so that one term does not make a short page alike
SIZE_POWER = 0.65  # above a cosine's 0.5, because a long page meets more learned terms by chance
# With full confidence, a page's strength is the sum of these two shares of its keywords' strength and its likeness.
KEYWORDS_WORTH, LIKENESS_WORTH = 0.9, 2.0
USUAL_STRENGTH = 2.0  # where exemplars are stronger than this, keywords are cheap, and count for less
NAMED_WORDS = 8  # learned words in a verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    """All that scoring and learning take from a page. It does not depend on the profile."""

    mentions: Mentions
    opening: str  # the title and the start of the text, normalised
    hashes: Hashes  # of the opening's distinct terms, in order
    counts: NDArray[np.intp]


def term_worth(size: int) -> float:
    """What one term counts for in a page of `size` distinct terms."""
    return math.pow(size + PADDING_TERMS, -SIZE_POWER)


def opening_terms(page: Page) -> Hashes:
    """The hashes that an analysis of the page has, at a part of its cost."""
    return count_terms(_opening(normalize(page.title), normalize(judged_text(page)[:OPENING_BYTES])))[0]


def _opening(title: str, text: str) -> str:
    return f"{title}\n{text[:OPENING_BYTES]}".encode()[:OPENING_BYTES].decode(errors="ignore")


class DefaultScorer:
    """A pure function of the topic and the profile. With an empty profile, only the keywords count."""

    def __init__(self, topic: Topic, profile: Profile) -> None:
        self._counter = MentionCounter(topic)
        self._profile = profile
        self._hashes = hashes_of(profile.weights)
        self._weights = np.array(list(profile.weights.values()))

    def score(self, page: Page) -> Verdict:
        return self.verdict(self.analyze(page))

    def analyze(self, page: Page) -> Analysis:
        title, text = normalize(page.title), normalize(judged_text(page))
        opening = _opening(title, text)
        hashes, counts = count_terms(opening)
        mentions = self._counter.count(title, text, page.section)
        return Analysis(mentions=mentions, opening=opening, hashes=hashes, counts=counts)

    def verdict(self, page: Analysis) -> Verdict:
        profile, mentions = self._profile, page.mentions
        strength, terms = mentions.strength, mentions.terms
        if profile.confidence and len(page.hashes):
            places = np.searchsorted(page.hashes, self._hashes).clip(max=len(page.hashes) - 1)
            counts = page.counts[places] * (page.hashes[places] == self._hashes)
            likeness = float(self._weights @ (counts > 0)) * term_worth(len(page.hashes)) - profile.baseline
            likeness = max(likeness, 0.0)
            if mentions.excluded:  # they take the same share of the likeness as of the keywords
                likeness *= strength / (strength + mentions.excluded)
            cheapness = math.sqrt(max(profile.strength / USUAL_STRENGTH, 1.0))
            if not terms:  # where the subject's pages say the keywords freely, this one may share only their template
                likeness /= cheapness**2
            learned = KEYWORDS_WORTH * strength / cheapness + LIKENESS_WORTH * likeness
            strength += profile.confidence * (learned - strength)
            if likeness:
                terms = terms | self._learned_words(dict(zip(profile.weights, counts.tolist(), strict=True)))
        return Verdict(strength**2 / (1 + strength**2), terms)

    def _learned_words(self, counts: dict[str, int]) -> dict[str, int]:
        found = {}
        for word, terms in self._profile.words.items():
            if counts[terms[0]] and (count := min(map(counts.__getitem__, terms))):
                found[RELATED + word] = count
                if len(found) == NAMED_WORDS:
                    break
        return found
