"""The topic: what a crawl is looking for."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize


@dataclass(frozen=True)
class Topic:
    """Weighted keywords, and weighted terms that count against a page, both as they were typed."""

    keywords: dict[str, float]
    exclude: dict[str, float]
    inferred: bool = False

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, stored: str) -> Self:
        return cls(**json.loads(stored))

    def weigh(self, text: str) -> float:
        """Returns the total weight of the keywords in a text. Each keyword counts once."""
        found = {number for number, _, _ in self.matcher.find(normalize(text))}
        return sum((self.weights[number] for number in found if number < len(self.keywords)), 0.0)

    @cached_property
    def matcher(self) -> Matcher:
        """Matches all terms. They are numbered as in `names` and `weights`: keywords first, then excluded terms."""
        return Matcher([*self.keywords, *self.exclude])

    @cached_property
    def names(self) -> list[str]:
        return [*self.keywords, *(f"-{term}" for term in self.exclude)]

    @cached_property
    def weights(self) -> list[float]:
        """The weight of each term. Excluded terms have negative weights."""
        return [*self.keywords.values(), *(-weight for weight in self.exclude.values())]

    @cached_property
    def shares(self) -> list[float]:
        """The weights, scaled so that the highest keyword weight is 1. Those of excluded terms are not scaled."""
        heaviest = max(self.keywords.values())
        return [weight / heaviest if weight > 0 else weight for weight in self.weights]

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, float], dict[str, float], bool]]:
        return type(self), (self.keywords, self.exclude, self.inferred)  # a matcher cannot be pickled
