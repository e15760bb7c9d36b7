"""Scores a crawl's pages: the chosen scorer, held to the required terms, and learning if it is the default one."""

from collections import Counter
from dataclasses import replace

from topiccrawl.records import Kind, Page, Verdict
from topiccrawl.relevance.default import Analysis, DefaultScorer
from topiccrawl.relevance.learner import Learner
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.scorers import load_scorer
from topiccrawl.relevance.topic import REQUIRED, Topic
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize


class Scoring:
    """Verdicts depend on `profile` alone, which changes only in `revise` and `adopt`."""

    def __init__(self, scorer: str, topic: Topic) -> None:
        self.profile = Profile()
        self._topic = replace(topic, require={})  # to a scorer, required terms would count as keywords
        self._scorer = load_scorer(scorer, self._topic)
        self._learner = Learner(self._topic) if isinstance(self._scorer, DefaultScorer) else None
        self._required = [REQUIRED + term for term in topic.require]
        self._required_matcher = Matcher(topic.require)

    @property
    def learns(self) -> bool:
        return self._learner is not None

    def score(self, page: Page) -> Verdict:
        """The page's verdict. Nothing is learned from it."""
        return self._require(page, self._scorer.score(page))

    def score_and_observe(self, page: Page) -> Verdict:
        """The page's verdict. The page also counts toward the next profile."""
        if not (self._learner and isinstance(self._scorer, DefaultScorer)):
            return self.score(page)
        analysis = self._scorer.analyze(page)
        verdict = self._require(page, self._scorer.verdict(analysis))
        self._learner.observe(page, analysis, may_be_kept=not (page.noindex or self._lacks_required(verdict)))
        return verdict

    def prepare(self, page: Page, *, observe: bool) -> Analysis | Verdict:
        """What `score_prepared` needs of a page. For a scorer that does not learn, that is the verdict itself."""
        if not (self._learner and isinstance(self._scorer, DefaultScorer)):
            return self._scorer.score(page)
        analysis = self._scorer.analyze(page)
        if observe:
            self._learner.observe(page, analysis, may_be_kept=self.has_required(page))
        return replace(analysis, opening="")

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
            self._use(profile)

    def revise(self) -> None:
        """Scores by all that was observed and adopted from now on."""
        if self._learner:
            self._use(self._learner.profile())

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
        return Verdict(verdict.score if found else 0.0, verdict.terms | found)
