"""The default page scorer: the keywords and their parts, and the page's likeness to the best pages so far."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from topiccrawl.records import Page, Verdict
from topiccrawl.relevance.keywords import IN_TITLE, PADDING_WORDS, midpoint_of
from topiccrawl.relevance.meaning import MeaningScorer, Sense
from topiccrawl.relevance.mentions import MentionCounter, Mentions
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.terms import Hashes, count_terms, hashes_of, terms_in
from topiccrawl.relevance.topic import BY_WORDS, RELATED, Topic
from topiccrawl.relevance.vocabulary import judged_text
from topiccrawl.text.normalize import normalize

OPENING_BYTES = 3000  # likeness is measured on this much of a text; more is slower, and no better
PADDING_TERMS = 20  # added to every page's size, so that one term does not make a short page alike
SIZE_POWER = 0.65  # above a cosine's 0.5, because a long page meets more learned terms by chance
# With full confidence, a page's strength is the sum of these two shares of its keywords' strength and its likeness.
KEYWORDS_WORTH, LIKENESS_WORTH = 0.8, 1.5
TITLE_SHARE = 0.4  # of the title's own likeness, which is added to that of the opening
USUAL_STRENGTH = 2.0  # where exemplars are stronger than this, keywords are cheap, and count for less
LEAST_STRENGTH = 0.7  # of an exemplar. If the mean is lower, they were chosen by a hint, and can only rank pages
HINTED_WORTH = 0.5
# A learned word that begins as a keyword does is a form of it that no stemmer finds: acquire for acquisition.
FORM_LETTERS, FORM_PLACES, FORM_WORTH = 5, 25, 0.8
HINT_IN_TITLE, FULL_HINT, MOST_HINT, HINT_WORTH = 2.0, 3.0, 0.69, 0.4
FEWEST_STRONG = 5  # pages that say the keywords. With fewer, meaning decides alone
NAMED_WORDS = 8  # learned words in a verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    """All that scoring and learning take from a page. It does not depend on the profile."""

    mentions: Mentions
    opening: str  # the title and the start of the text, normalised
    hashes: Hashes  # of the opening's distinct terms, in order
    counts: NDArray[np.intp]
    title_hashes: Hashes
    sense: Sense | None = None  # if the scorer is `semantic`


def term_worth(size: int) -> float:
    """What one term counts for in a page of `size` distinct terms."""
    return math.pow(size + PADDING_TERMS, -SIZE_POWER)


def hint_of(page: Analysis, hashes: Hashes, weights: NDArray[np.float64]) -> float:
    """How much a page says the keywords' single characters, from 0 up to MOST_HINT."""
    if not (len(hashes) and len(page.hashes)):
        return 0.0
    counts = np.sqrt(_counts_of(page, hashes)) + HINT_IN_TITLE * _in_title(page, hashes)
    return min((float(weights @ counts) / math.sqrt(len(page.hashes) + 100) / FULL_HINT) ** 2, MOST_HINT)


def _score(strength: float) -> float:
    return strength**2 / (1 + strength**2)


def _counts_of(page: Analysis, hashes: Hashes) -> NDArray[np.intp]:
    places = np.searchsorted(page.hashes, hashes).clip(max=len(page.hashes) - 1)
    return np.asarray(page.counts[places] * (page.hashes[places] == hashes))


def _in_title(page: Analysis, hashes: Hashes) -> NDArray[np.bool_]:
    if not len(page.title_hashes):
        return np.zeros(len(hashes), np.bool_)
    return np.asarray(page.title_hashes.take(page.title_hashes.searchsorted(hashes), mode="clip") == hashes)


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
        self._hints = hashes_of(profile.hints), np.array(list(profile.hints.values()))
        starts = {
            keyword[:FORM_LETTERS].lower() for keyword in topic.keywords if keyword.isascii() and keyword.isalpha()
        }
        forms = [
            term
            for term in islice(profile.weights, FORM_PLACES)
            if len(term) >= FORM_LETTERS and term[:FORM_LETTERS] in starts
        ]
        self._forms = np.setdiff1d(hashes_of(forms), terms_in(topic.keywords))
        self._midpoint = midpoint_of(topic)
        words_fail = profile.strong < FEWEST_STRONG
        self._meaning = MeaningScorer(profile.meaning, words_fail=words_fail) if profile.meaning else None

    def score(self, page: Page) -> Verdict:
        return self.verdict(self.analyze(page))

    def analyze(self, page: Page) -> Analysis:
        title, text = normalize(page.title), normalize(judged_text(page))
        opening = _opening(title, text)
        hashes, counts = count_terms(opening)
        mentions = self._counter.count(title, text, page.section, page.tags)
        return Analysis(
            mentions=mentions, opening=opening, hashes=hashes, counts=counts, title_hashes=count_terms(title)[0]
        )

    def verdict(self, page: Analysis, *, names_words: bool = True) -> Verdict:
        profile, mentions = self._profile, page.mentions
        strength, terms = mentions.strength, mentions.terms
        if profile.confidence and len(page.hashes):
            counts = _counts_of(page, self._hashes)
            likeness = float(self._weights @ (counts > 0)) * term_worth(len(page.hashes)) - profile.baseline
            in_title = float(self._weights @ _in_title(page, self._hashes)) * term_worth(len(page.title_hashes))
            likeness = max(likeness, 0.0) + TITLE_SHARE * in_title
            if mentions.excluded:  # they take the same share of the likeness as of the keywords
                likeness *= strength / (strength + mentions.excluded)
            forms = 0.0 if mentions.excluded else self._strength_of_forms(page)
            cheapness = math.sqrt(max(profile.strength / USUAL_STRENGTH, 1.0))
            if not (terms or forms):  # where pages say the keywords freely, this one may share only their template
                likeness /= cheapness**2
            likeness *= min(max(profile.strength / LEAST_STRENGTH, HINTED_WORTH), 1.0)
            learned = KEYWORDS_WORTH * (strength + forms) / cheapness + LIKENESS_WORTH * likeness
            learned += HINT_WORTH * hint_of(page, *self._hints)
            strength += profile.confidence * (learned / profile.strictness - strength)
            if likeness and names_words:
                terms = terms | self._learned_words(dict(zip(profile.weights, counts.tolist(), strict=True)))
        if not (page.sense and self._meaning):
            return Verdict(_score(strength), terms)
        unexcluded = mentions.strength / (mentions.strength + mentions.excluded) if mentions.excluded else 1.0
        score = _score(self._meaning.strength(page.sense, strength, unexcluded))
        return Verdict(score, terms | {BY_WORDS: int(100 * _score(strength))}, vector=page.sense.vector)

    def _strength_of_forms(self, page: Analysis) -> float:
        if not len(self._forms):
            return 0.0
        densities = 1000 * _counts_of(page, self._forms) / (page.counts.sum() + PADDING_WORDS)
        return FORM_WORTH * float(np.sqrt(densities + IN_TITLE * _in_title(page, self._forms)).sum()) / self._midpoint

    def _learned_words(self, counts: dict[str, int]) -> dict[str, int]:
        found = {}
        for word, terms in self._profile.words.items():
            if counts[terms[0]] and (count := min(map(counts.__getitem__, terms))):
                found[RELATED + word] = count
                if len(found) == NAMED_WORDS:
                    break
        return found
