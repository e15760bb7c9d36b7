"""The topic: what a crawl is looking for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize

# What a term in a verdict starts with, if it is not a keyword. Parts of keywords and learned words are related.
EXCLUDED, REQUIRED, RELATED = "-", "+", "~"
BY_WORDS = "≈"  # in a verdict that meaning has moved: the score of the words alone, in hundredths


@dataclass(frozen=True)
class Topic:
    """Weighted keywords, terms that count against a page, and terms of which it must hold one, all as typed.

    Only a crawl that keeps every document can have no keywords.
    """

    keywords: dict[str, float]
    exclude: dict[str, float]
    inferred: bool = False
    require: dict[str, float] = field(default_factory=dict)
    ignore: list[str] = field(default_factory=list)  # learned words that the user struck
    about: str = ""  # the sentence that some of the keywords come from

    def weigh(self, text: str) -> float:
        """Returns the total weight of the keywords in a text. Each keyword counts once."""
        found = {number for number, _, _ in self.matcher.find(normalize(text))}
        return sum((self.weights[number] for number in found if number < len(self.keywords)), 0.0)

    def lacks_required(self, terms: Iterable[str]) -> bool:
        """Whether a document with these terms in its verdict cannot be kept."""
        return bool(self.require) and {REQUIRED + term for term in self.require}.isdisjoint(terms)

    @cached_property
    def matcher(self) -> Matcher:
        """Matches all terms, numbered as in `names` and `weights`: keywords, excluded terms, then required terms."""
        return Matcher([*self.keywords, *self.exclude, *self.require])

    @cached_property
    def names(self) -> list[str]:
        return [
            *self.keywords,
            *(EXCLUDED + term for term in self.exclude),
            *(REQUIRED + term for term in self.require),
        ]

    @cached_property
    def weights(self) -> list[float]:
        """The weight of each term. Excluded terms have negative weights, and required ones that of the best keyword."""
        required = [max(self.keywords.values(), default=1.0)] * len(self.require)
        return [*self.keywords.values(), *(-weight for weight in self.exclude.values()), *required]

    @cached_property
    def shares(self) -> list[float]:
        """The weights, scaled so that the highest keyword weight is 1. Those of excluded terms are not scaled."""
        heaviest = max(self.keywords.values(), default=1.0)
        return [weight / heaviest if weight > 0 else weight for weight in self.weights]

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        # A matcher cannot be pickled.
        return type(self), (self.keywords, self.exclude, self.inferred, self.require, self.ignore, self.about)
