"""The protocol of page scorers, and finding one by its name."""

import pkgutil
from collections.abc import Callable
from numbers import Real
from typing import Protocol

from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.records import Kind, Page, Verdict
from topiccrawl.relevance.classic import ClassicScorer
from topiccrawl.relevance.default import DefaultScorer
from topiccrawl.relevance.encoder import check_installed
from topiccrawl.relevance.keywords import KeywordScorer
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.topic import Topic


class ScorerError(CrawlError):
    """A user's scorer raised an exception on one page."""


class Scorer(Protocol):
    """Judges documents and lists. It is made once for a run, by calling its class with the topic."""

    def score(self, page: Page) -> Verdict: ...


BUILT_IN: dict[str, Callable[[Topic], Scorer]] = {
    "default": lambda topic: DefaultScorer(topic, Profile()),
    "semantic": lambda topic: DefaultScorer(topic, Profile()),  # `Scoring` adds the meaning
    "keywords": KeywordScorer,
    "classic": ClassicScorer,
}


def check_scorer(name: str) -> None:
    """Raises ArgumentError unless the name is a built-in scorer's, or a dotted path that can be imported."""
    if name not in BUILT_IN:
        _import(name)
    elif name == "semantic":
        check_installed()


def learns(name: str) -> bool:
    """Whether the named scorer learns, from the crawl and from marks."""
    return name in ("default", "semantic")


def load_scorer(name: str, topic: Topic) -> Scorer:
    """The named scorer for this topic."""
    if name not in BUILT_IN:
        return _PlugIn(name, topic)
    return BUILT_IN[name](topic) if topic.keywords else _Everything()


class _Everything:
    """With no keywords, every document is wanted."""

    def score(self, page: Page) -> Verdict:
        return Verdict(float(page.kind is Kind.DOCUMENT))


class _PlugIn:
    """A user's scorer, held to the protocol: a score out of range would spoil all that the ranker has learned."""

    def __init__(self, name: str, topic: Topic) -> None:
        self._name = name
        make = _import(name)
        try:
            self._score = make(topic).score
        except Exception as error:
            raise ArgumentError({"scorer": f"{name}(topic) must give an object with score(page): {error}"}) from error

    def score(self, page: Page) -> Verdict:
        try:
            verdict = self._score(page)
        except Exception as error:  # an OSError would otherwise pass for a fault of the crawl's file
            raise ScorerError(
                f"the scorer {self._name} failed on {page.url}: {type(error).__name__}: {error}"
            ) from error
        if not (isinstance(verdict, Verdict) and isinstance(verdict.score, Real) and 0 <= verdict.score <= 1):
            raise ArgumentError({"scorer": f"{self._name} must give a Verdict from 0 to 1, not {verdict!r:.80}"})
        return Verdict(float(verdict.score), verdict.terms)


def _import(name: str) -> Callable[[Topic], Scorer]:
    advice = "use default, semantic, keywords, classic, or the dotted path of a class"
    try:
        found: Callable[[Topic], Scorer] = pkgutil.resolve_name(name)
    except Exception as error:  # importing runs the user's code, which can raise anything
        raise ArgumentError({"scorer": f"cannot load {name!r} ({error}); {advice}"}) from error
    if not callable(found):
        raise ArgumentError({"scorer": f"{name!r} is not a class; {advice}"})
    return found
