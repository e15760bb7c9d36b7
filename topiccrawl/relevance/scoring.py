"""Scores a crawl's pages: the chosen scorer, held to the required terms, and learning if it is the default one."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from topiccrawl.records import Kind, Page, Verdict
from topiccrawl.relevance.default import Analysis, DefaultScorer
from topiccrawl.relevance.embedding import Embedder
from topiccrawl.relevance.encoder import chosen_model, packed
from topiccrawl.relevance.learner import Learner
from topiccrawl.relevance.meaning import MOST_USUAL, merged, with_page
from topiccrawl.relevance.profile import Meaning, Profile
from topiccrawl.relevance.scorers import load_scorer
from topiccrawl.relevance.topic import REQUIRED, Topic
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize


class Scoring:
    """Verdicts depend on `profile` alone, which changes only in `revise` and `adopt`."""

    def __init__(self, scorer: str, topic: Topic, model: str = "") -> None:
        self.profile = Profile()
        self._topic = replace(topic, require={})  # to a scorer, required terms would count as keywords
        self._scorer = load_scorer(scorer, self._topic)
        self._learner = Learner(self._topic) if isinstance(self._scorer, DefaultScorer) else None
        is_semantic = scorer == "semantic" and self._learner
        self._embedder = Embedder(model or chosen_model(), topic) if is_semantic else None
        self._meaning: Meaning | None = None  # as collected so far
        self._required = [REQUIRED + term for term in topic.require]
        self._required_matcher = Matcher(topic.require)

    @property
    def learns(self) -> bool:
        return self._learner is not None

    @property
    def reads_meaning(self) -> bool:
        return self._embedder is not None

    async def read_ahead(self, page: Page) -> None:
        """Does the slow part of scoring a page, off the event loop."""
        if self._embedder and not page.feed:
            await self._embedder.read_ahead(page)

    def score(self, page: Page) -> Verdict:
        """The page's verdict. Nothing is learned from it."""
        if isinstance(self._scorer, DefaultScorer):
            analysis = self._with_sense(page, self._scorer.analyze(page))
            return self._require(page, self._scorer.verdict(analysis))
        return self._require(page, self._scorer.score(page))

    def score_and_observe(self, page: Page) -> Verdict:
        """The page's verdict. The page also counts toward the next profile."""
        if not (self._learner and isinstance(self._scorer, DefaultScorer)):
            return self.score(page)
        analysis = self._with_sense(page, self._scorer.analyze(page))
        verdict = self._require(page, self._scorer.verdict(analysis))
        may_be_kept = not (page.noindex or self._lacks_required(verdict))
        self._learner.observe(page, analysis, may_be_kept=may_be_kept)
        self._observe_meaning(page, analysis, may_be_kept=may_be_kept)
        return verdict

    def count(self, url: str) -> None:
        """Takes note of a document that a site has, of which too little is known to learn from."""
        if self._learner:
            self._learner.count(url)

    def prepare(self, page: Page, *, observe: bool) -> Analysis | Verdict:
        """What `score_prepared` needs of a page. For a scorer that does not learn, that is the verdict itself."""
        if not (self._learner and isinstance(self._scorer, DefaultScorer)):
            return self._scorer.score(page)
        analysis = self._scorer.analyze(page)
        if observe:
            self._learner.observe(page, analysis, may_be_kept=self.has_required(page))
        return replace(analysis, opening="")

    async def with_meanings(self, pages: Sequence[Page], prepared: Sequence[Analysis]) -> list[Analysis]:
        """The analyses of previews, with the meanings of the best. Those whose text was read are learned from."""
        assert self._embedder
        strengths = [math.sqrt(self.score_prepared(each).score) for each in prepared]
        needs_usual, analyses = len(self._collected().usual) < MOST_USUAL, list(prepared)
        for at, sense in await self._embedder.previews(pages, strengths, needs_usual=needs_usual):
            analyses[at] = replace(analyses[at], sense=sense)
            if sense.read:
                self._observe_meaning(pages[at], analyses[at], may_be_kept=self.has_required(pages[at]))
        return analyses

    def score_prepared(self, prepared: Analysis | Verdict) -> Verdict:
        """The verdict by the present profile, without the required terms."""
        if isinstance(prepared, Verdict):
            return prepared
        assert isinstance(self._scorer, DefaultScorer)
        return self._scorer.verdict(prepared, names_words=False)

    def has_required(self, page: Page) -> bool:
        """Whether the page has one of the required terms, or there are none."""
        return self._require(page, Verdict(1.0)).score > 0

    def adopt(self, profile: Profile) -> None:
        """Scores by a stored profile from now on, and goes on learning from there."""
        if self._learner:
            self._learner.absorb(profile)
            if profile.meaning and self._embedder:
                self._meaning = merged(self._meaning or profile.meaning, profile.meaning)
            self._use(profile)

    def revise(self) -> None:
        """Scores by all that was observed and adopted from now on."""
        if self._learner:
            self._use(replace(self._learner.profile(), meaning=self._meaning))

    def _collected(self) -> Meaning:
        """The model is loaded only when a page needs it, as marks mostly do without."""
        assert self._embedder
        self._meaning = self._meaning or Meaning(subject=packed(self._embedder.subject))
        if not self.profile.meaning:
            self._use(replace(self.profile, meaning=self._meaning))
        return self._meaning

    def _with_sense(self, page: Page, analysis: Analysis) -> Analysis:
        if not self._embedder or page.feed:
            return analysis
        self._collected()
        sense = self._embedder.sense(page)  # of a list, only the title is read, and its words say more than that
        return replace(analysis, sense=sense) if page.kind is Kind.DOCUMENT or sense.is_foreign else analysis

    def _observe_meaning(self, page: Page, analysis: Analysis, *, may_be_kept: bool) -> None:
        if analysis.sense and page.kind is Kind.DOCUMENT:
            mentions = analysis.mentions
            may_be_best = may_be_kept and not mentions.excluded
            self._meaning = with_page(
                self._collected(), page.url, analysis.sense, mentions.strength, may_be_best=may_be_best
            )

    def _lacks_required(self, verdict: Verdict) -> bool:
        return bool(self._required) and verdict.terms.keys().isdisjoint(self._required)

    def _use(self, profile: Profile) -> None:
        self.profile = profile
        self._scorer = DefaultScorer(self._topic, profile)

    def _require(self, page: Page, verdict: Verdict) -> Verdict:
        """A document without a required term scores 0. A list may lead to one that has it, and keeps its score."""
        if not self._required or page.kind is Kind.LIST:
            return verdict
        matches = self._required_matcher.find(normalize(f"{page.title}\n{page.text}"))
        found = Counter(self._required[number] for number, _, _ in matches)
        return replace(verdict, score=verdict.score if found else 0.0, terms=verdict.terms | found)
