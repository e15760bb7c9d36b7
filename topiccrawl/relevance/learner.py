"""Learns the subject's words: those that the best pages share, and that off-topic pages lack (Rocchio's method)."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from topiccrawl.records import Kind, Page
from topiccrawl.relevance.default import LEAST_STRENGTH, Analysis, hint_of, term_worth
from topiccrawl.relevance.profile import Background, Exemplar, Profile
from topiccrawl.relevance.terms import Hashes, hashes_of, is_common, sketch_of, spell_terms, terms_in, whole_words
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.normalize import normalize

MOST_EXEMPLARS = 20  # more of them add pages that are only near the subject
MOST_TERMS = 300
# Only the keywords' strength says what a page is used for. So what was learned cannot feed on itself, and drift.
BACKGROUND_STRENGTH = 0.5
LEAST_HINT = 0.3  # for a page without the keywords to be an exemplar, until better ones come
HINT_PAGES = 30  # of background, before it says which characters are rare
# Where a smaller share of the documents is strong, more of those that pass do so by chance.
USUAL_SHARE, SHARE_POWER, STRICTNESS = 0.25, 0.25, (0.9, 1.6)
FEWEST_TERMS = 8  # an exemplar with fewer new terms teaches nothing
DUPLICATE_SHARE = 0.3  # of an exemplar's sketch
LEAST_SHARE = 0.02  # added to a term's share of the background, so that rare names do not outweigh all else
LEAST_LIFT = 1.5  # a learned term is at least this many times as common in the exemplars as in the background
HALF_CONFIDENT_EXEMPLARS, HALF_CONFIDENT_BACKGROUND = 2, 5  # pages
SHOWN_SHARE = 0.3  # of the exemplars must hold a word, for it to be shown
BUCKET_BITS = 16
MOST_BACKGROUND = 255  # pages, as a count is one byte. Then all counts are halved, so old pages fade
MOST_REMEMBERED = 50_000  # sentences, to know boilerplate and copies, and as many URLs

_SENTENCE_END = re.compile(r"[\n。!?;]|\. ")


class Learner:
    """Collects exemplars and background from the pages that it is shown, and derives a profile from them."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._exemplars: list[Exemplar] = []
        self._background_pages = 0
        self._background = np.zeros(1 << BUCKET_BITS, np.uint8)
        self._sentences: set[int] = set()
        self._documents = self._strong = 0
        self._counted: dict[int, bool] = {}  # by the hash of a document's URL, whether it is strong
        self._characters = sorted(
            term for term in spell_terms(normalize(" ".join(topic.keywords))).values() if len(term) == 1
        )
        self._character_hashes = hashes_of(self._characters)

    def observe(self, page: Page, analysis: Analysis, *, may_be_kept: bool) -> None:
        """Takes a document or a list. A list can only be background."""
        strength, is_document = analysis.mentions.strength, page.kind is Kind.DOCUMENT
        sentences = _SENTENCE_END.split(analysis.opening) if is_document else []
        hint = (
            hint_of(analysis, self._character_hashes, self._hint_weights()) if is_document and self._characters else 0.0
        )
        if is_document:
            self.count(page.url, is_strong=strength >= LEAST_STRENGTH)
        is_candidate = strength >= LEAST_STRENGTH or (hint >= LEAST_HINT and not analysis.mentions.excluded)
        if strength < BACKGROUND_STRENGTH and not is_candidate:
            self._add_background(analysis.hashes)
        elif is_document and may_be_kept and is_candidate and strength + hint >= self._least_merit:
            own = "\n".join(each for each in sentences if hash(each) not in self._sentences)
            terms = " ".join(sorted(term for term in spell_terms(own).values() if not is_common(term)))
            size, sketch = len(analysis.hashes), sketch_of(own)
            self._add_exemplar(
                Exemplar(
                    url=page.url,
                    strength=round(strength, 3),
                    hint=round(hint, 3),
                    size=size,
                    terms=terms,
                    sketch=sketch,
                )
            )
        if len(self._sentences) > MOST_REMEMBERED:
            self._sentences.clear()
        self._sentences.update(map(hash, sentences))

    def count(self, url: str, *, is_strong: bool = False) -> None:
        """Counts a document toward the share of strong ones: once, though it is seen as a preview and as a page."""
        if len(self._counted) > MOST_REMEMBERED:
            self._counted.clear()
        was_strong = self._counted.get(key := hash(url))
        self._documents += was_strong is None
        self._strong += is_strong and not was_strong
        self._counted[key] = is_strong or bool(was_strong)

    def absorb(self, profile: Profile) -> None:
        """Takes what an earlier run or another worker has collected. Taking it twice changes nothing."""
        for exemplar in profile.exemplars:
            if exemplar not in self._exemplars:
                self._add_exemplar(exemplar)
        self._documents, self._strong = max((self._documents, self._strong), (profile.documents, profile.strong))
        if profile.background.pages > self._background_pages < MOST_BACKGROUND // 2:
            self._background_pages = profile.background.pages
            self._background = np.frombuffer(profile.background.counts, np.uint8).copy()

    def profile(self) -> Profile:
        """What is known now."""
        exemplars, pages = tuple(self._exemplars), self._background_pages
        background = Background(pages=pages, counts=self._background.tobytes() if pages else b"")
        collected = Profile(exemplars=exemplars, background=background, documents=self._documents, strong=self._strong)
        if len(exemplars) < 2 or not pages:
            return collected
        terms, hashes, table = _term_table(exemplars)
        weights, baseline = self._weigh(terms, hashes, table)
        if not weights:
            return collected
        share = (self._strong + 2) / (self._documents + 2 / USUAL_SHARE)
        squared = len(exemplars) ** 2
        confidence = squared / (squared + HALF_CONFIDENT_EXEMPLARS**2) * pages / (pages + HALF_CONFIDENT_BACKGROUND)
        return replace(
            collected,
            weights=weights,
            baseline=round(baseline, 4),
            strength=round(fmean(exemplar.strength for exemplar in exemplars), 3),
            confidence=round(confidence, 3),
            strictness=round(float(np.clip((USUAL_SHARE / share) ** SHARE_POWER, *STRICTNESS)), 2),
            hints=dict(zip(self._characters, self._hint_weights().round(2).tolist(), strict=True)),
            words=self._words(weights, terms, table),
        )

    @property
    def _least_merit(self) -> float:
        return 0.002 - _rank(self._exemplars[-1])[0] if len(self._exemplars) == MOST_EXEMPLARS else 0.0

    def _hint_weights(self) -> NDArray[np.float64]:
        """A character counts by the square of its rarity."""
        shares = self._background[_buckets(self._character_hashes)] / max(self._background_pages, 1)
        return np.asarray(np.log(np.minimum(shares + LEAST_SHARE, 1)) ** 2 * (self._background_pages >= HINT_PAGES))

    def _add_background(self, hashes: Hashes) -> None:
        if len(hashes) < FEWEST_TERMS:
            return
        if self._background_pages == MOST_BACKGROUND:
            self._background_pages //= 2
            self._background //= 2
        self._background_pages += 1
        self._background[_buckets(hashes)] += 1

    def _add_exemplar(self, new: Exemplar) -> None:
        """Of near-duplicates only the strongest stays, or one story's words would pass for the subject's."""
        sketch = set(new.sketch)
        copies = [
            other
            for other in self._exemplars
            if other.url == new.url or len(sketch.intersection(other.sketch)) >= DUPLICATE_SHARE * len(sketch)
        ]
        if len(new.terms.split()) >= FEWEST_TERMS and all(_rank(new) < _rank(copy) for copy in copies):
            others = (exemplar for exemplar in self._exemplars if exemplar not in copies)
            self._exemplars = sorted([*others, new], key=_rank)[:MOST_EXEMPLARS]

    def _weigh(self, terms: list[str], hashes: Hashes, table: NDArray[np.int64]) -> tuple[dict[str, float], float]:
        """The weights and the baseline, scaled so that a new page like the exemplars has a likeness of 1."""
        count = len(self._exemplars)
        worths = np.array([term_worth(exemplar.size) for exemplar in self._exemplars])
        centroid = worths @ table / count
        usual = self._background[_buckets(hashes)] / self._background_pages
        smoothed = (usual * self._background_pages + 0.5) / (self._background_pages + 1) + LEAST_SHARE
        shares = table.mean(0)
        rarity = np.log(smoothed) ** 2 * (shares >= LEAST_LIFT * smoothed) * (1 - smoothed / shares)
        rarity[np.isin(hashes, terms_in(self._topic.ignore))] = 0
        best = np.argsort(-centroid * rarity, kind="stable")[:MOST_TERMS]
        best = best[rarity[best] > 0]
        weights = (centroid * rarity)[best]

        # Each exemplar is measured against the others alone, as a new page would be.
        own = worths / count * (table[:, best] @ rarity[best])
        typical = float(np.mean(worths * (table[:, best] @ weights - own))) * count / (count - 1)
        baseline = float(weights @ usual[best] * worths.mean())
        if typical <= LEAST_LIFT * baseline:
            return {}, 0.0
        scaled = (weights / (typical - baseline)).round(4).tolist()
        return dict(zip((terms[at] for at in best), scaled, strict=True)), baseline / (typical - baseline)

    def _words(self, weights: dict[str, float], terms: list[str], table: NDArray[np.int64]) -> dict[str, list[str]]:
        """The learned terms as words, without the keywords and without those that few exemplars hold."""
        holders = dict(zip(terms, (2 ** np.arange(len(table)) @ table).tolist(), strict=True))
        given = spell_terms(normalize("\n".join(self._topic.keywords)))
        shown = (
            term
            for term, hashed in zip(weights, hashes_of(weights).tolist(), strict=True)
            if len(term) > 1 and hashed not in given and holders[term].bit_count() >= SHOWN_SHARE * len(table)
        )
        return whole_words(shown, holders)


def _term_table(exemplars: Sequence[Exemplar]) -> tuple[list[str], Hashes, NDArray[np.int64]]:
    """The terms that two or more exemplars hold, their hashes, and a row of ones and zeros for each exemplar."""
    rows = [exemplar.terms.split() for exemplar in exemplars]
    spelled = [term for row in rows for term in row]
    hashes, first, columns = np.unique(hashes_of(spelled), return_index=True, return_inverse=True)
    table = np.zeros((len(rows), len(hashes)), np.int64)
    table[np.repeat(np.arange(len(rows)), list(map(len, rows))), columns] = 1
    shared = table.sum(0) > 1
    return [spelled[at] for at in first[shared]], hashes[shared], table[:, shared]


def _rank(exemplar: Exemplar) -> tuple[float, str]:
    return -exemplar.strength - exemplar.hint, exemplar.url


def _buckets(hashes: Hashes) -> NDArray[np.uint32]:
    return hashes >> np.uint32(32 - BUCKET_BITS)
