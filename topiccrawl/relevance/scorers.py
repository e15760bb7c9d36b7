"""Page scorers."""

import math
import pkgutil
from collections.abc import Callable
from typing import Protocol

from topiccrawl.errors import ArgumentError
from topiccrawl.records import Kind, Page, Verdict
from topiccrawl.relevance.topic import Topic


class Scorer(Protocol):
    """Judges pages. It is made once for a crawl, by calling its class with the topic."""

    def score(self, page: Page) -> Verdict: ...


class DefaultScorer:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        top = max(topic.keywords.values())
        self._weights = {name: weight / top for name, weight in zip(topic.names, topic.weights, strict=True)}

    def score(self, page: Page) -> Verdict:
        text = "\n".join(link.anchor for link in page.links) if page.kind is Kind.LIST else page.text
        title, body = self._topic.count(page.title), self._topic.count(text)
        size = len(text.encode(errors="replace")) / 6000 + 0.15
        x = sum(self._weights[t] * math.sqrt((body[t] + 3 * title[t]) / size) for t in title + body) / 3.5
        return Verdict(x * x / (1 + x * x) if x > 0 else 0.0, dict(title + body))


def check_scorer(name: str) -> None:
    """Raises ArgumentError unless the name is that of a scorer."""
    _find(name)


def load_scorer(name: str, topic: Topic) -> Scorer:
    return _find(name)(topic)


def _find(name: str) -> Callable[[Topic], Scorer]:
    if name in ("default", "classic"):
        return DefaultScorer
    try:
        found: Callable[[Topic], Scorer] = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ArgumentError({"scorer": f"cannot load {name!r} ({error}); use default, classic or a dotted path"}) from error
    return found
