"""What a crawl has learned about its subject, as one value that is stored with the job."""

import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

SHOWN_WORDS = 20

_Compressed = Annotated[
    bytes,
    BeforeValidator(lambda value: zlib.decompress(b64decode(value)) if isinstance(value, str) else value),
    PlainSerializer(lambda value: b64encode(zlib.compress(value, 1)).decode()),
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Exemplar:
    """One of the pages that say the keywords most."""

    url: str
    strength: float  # of its keywords
    hint: float = 0.0  # of the keywords' single characters
    size: int  # its distinct terms, with the common ones and the boilerplate
    terms: str  # the others, sorted and separated by spaces
    sketch: list[int]  # to know its near-duplicates


@dataclass(frozen=True, slots=True, kw_only=True)
class Background:
    """How many off-topic pages hold each term."""

    pages: int = 0
    counts: _Compressed = field(default=b"", repr=False)  # a byte for each bucket of hashes


@dataclass(frozen=True, slots=True, kw_only=True)
class Meaning:
    """What the scorer `semantic` has collected, as packed vectors."""

    subject: str  # of the topic's own words
    best: tuple[tuple[float, str, str], ...] = ()  # of the best pages, each after its merit and its URL
    usual: tuple[str, ...] = ()  # of pages that lack the keywords


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """The scorer reads the fields up to `words`. `Learner` derives them from the others."""

    weights: dict[str, float] = field(default_factory=dict)  # by term, the heaviest first
    baseline: float = 0.0  # what the weights give an off-topic page. Less that, they give an exemplar 1
    strength: float = 0.0  # the mean of the exemplars
    confidence: float = 0.0  # from 0 to 1
    strictness: float = 1.0  # higher where the subject is rare among the documents seen
    hints: dict[str, float] = field(default_factory=dict)  # by character of the keywords, its weight
    words: dict[str, list[str]] = field(default_factory=dict)  # to show, each with its terms; no keyword is one
    exemplars: tuple[Exemplar, ...] = ()  # the strongest first
    background: Background = Background()
    documents: int = 0  # that were seen
    strong: int = 0  # those that say the keywords as an exemplar must
    meaning: Meaning | None = None

    @property
    def best_words(self) -> list[str]:
        return list(self.words)[:SHOWN_WORDS]

    def scores_otherwise(self, other: "Profile") -> bool:
        """Whether it differs in what most decides a score."""
        return (self.weights, self.meaning) != (other.weights, other.meaning)
