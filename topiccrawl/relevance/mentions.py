"""Measures how much a page says the keywords, whole or in their parts."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from topiccrawl.relevance.keywords import (
    BYTES_PER_WORD,
    IN_SECTION,
    PADDING_WORDS,
    best_keyword,
    densities_of,
    midpoint_of,
)
from topiccrawl.relevance.terms import is_common, join_pairs
from topiccrawl.relevance.topic import RELATED, Topic
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import HAN, normalize
from topiccrawl.text.tokens import TOKEN

IN_TAGS = 30  # an editor's tag counts like this many matches per thousand words: more than a title
PARTS_WORTH = 0.4  # all the parts of a keyword, apart from each other, against the keyword itself
COVERAGE_POWER = 4  # half of the parts are worth little: 香港 is not 香港示威
HEAD_WORTH = 0.3  # of the last part, if a page has all: a writer names the reverse proxy, and then says proxy
REPEAT_POWER = 1.5  # a long keyword is not repeated by chance, so each repeat counts like its length to this power
MOST_LENGTH = 3  # in words
SHORTENED_FROM = 4  # a keyword of this many Han characters may lose an inner one: 新能源车 is 新能源汽车

_PIECE = re.compile(f"([{HAN}]+)|{TOKEN.pattern}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Mentions:
    """The strength of a page's keywords and of its excluded terms. A strength of 1 alone scores 0.5."""

    keywords: float
    excluded: float
    terms: dict[str, int]

    @property
    def strength(self) -> float:
        return max(self.keywords - self.excluded, 0.0)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Compound:
    """A keyword of several words, or of more than two Han characters."""

    units: list[list[int]]  # for each of its words and Han characters, the numbers of the parts that hold it
    repeat_worth: float


class MentionCounter:
    """Counts as `KeywordScorer` does, and also gives credit for a compound keyword's parts and repeats."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._midpoint = midpoint_of(topic)
        self._parts: list[str] = []
        compounds = enumerate(map(self._split, topic.keywords))
        self._compounds = {number: compound for number, compound in compounds if compound}
        self._matcher = Matcher(self._parts)

    def count(self, title: str, text: str, section: str, tags: str = "") -> Mentions:
        """The title and the text must be normalised."""
        topic, words = self._topic, len(text.encode()) / BYTES_PER_WORD
        terms, densities = densities_of(topic.matcher, title, text, words)
        in_parts = self._credit_parts(densities, title, text, words) if self._compounds else {}
        for number, count in terms.items():
            if compound := self._compounds.get(number):
                densities[number] += 1000 * (count - 1) * (compound.repeat_worth - 1) / (words + PADDING_WORDS)
        for number in {number for number, _, _ in topic.matcher.find(normalize(tags))} if tags else ():
            densities[number] += IN_TAGS
            terms[number] += 1
        strengths = [topic.shares[number] * math.sqrt(density) for number, density in densities.items()]
        if sum(strengths) > 0 and (in_section := best_keyword(topic, section)) is not None:
            strengths.append(topic.shares[in_section] * math.sqrt(IN_SECTION))
            terms[in_section] += 1
        return Mentions(
            keywords=sum(each for each in strengths if each > 0) / self._midpoint,
            excluded=-sum(each for each in strengths if each < 0) / self._midpoint,
            terms={topic.names[number]: count for number, count in terms.most_common()} | in_parts,
        )

    def _credit_parts(self, densities: defaultdict[int, float], title: str, text: str, words: float) -> dict[str, int]:
        """Raises the keywords' densities by those of their parts. Names the parts of keywords that are not whole."""
        counts, of_parts = densities_of(self._matcher, title, text, words)
        named: dict[str, int] = {}
        if not counts:
            return named
        for number, compound in self._compounds.items():
            found = [best for unit in compound.units if (best := max(map(of_parts.__getitem__, unit)))]
            if not found:
                continue
            if not densities[number]:
                numbers = sorted({part for unit in compound.units for part in unit if counts[part]})
                own = {self._parts[part]: counts[part] for part in numbers}
                joined = join_pairs(dict.fromkeys(own, number))
                named |= {RELATED + word: min(map(own.__getitem__, pairs)) for word, pairs in joined.items()}
            density = min(found) * (len(found) / len(compound.units)) ** COVERAGE_POWER
            if len(found) == len(compound.units):
                density = max(density, HEAD_WORTH * found[-1])
            densities[number] += PARTS_WORTH * max(density - densities[number], 0.0)
        return named

    def _split(self, keyword: str) -> _Compound | None:
        """Adds the keyword's parts: its words, each pair of Han characters, and its shortened forms."""
        parts: list[str] = []
        units: list[list[int]] = []
        length = 0.0
        for piece in _PIECE.finditer(normalize(keyword)):
            word, first = piece[0], len(self._parts) + len(parts)
            if piece[1] and len(word) > 1:
                pairs = [word[at : at + 2] for at in range(len(word) - 1)]
                shortened = [
                    word[:at] + word[at + 1 :] for at in range(1, len(word) - 1) if len(word) >= SHORTENED_FROM
                ]
                in_all = range(first + len(pairs), first + len(pairs) + len(shortened))
                parts += pairs + shortened
                units += [[first + max(at - 1, 0), first + min(at, len(pairs) - 1), *in_all] for at in range(len(word))]
                length += len(word) / 2
            elif len(word) > 1 and (len(word) > 3 or not is_common(word)):
                parts.append(word)
                units.append([first])
                length += 1
        if len(parts) < 2:
            return None
        self._parts += parts
        return _Compound(units=units, repeat_worth=min(length, MOST_LENGTH) ** REPEAT_POWER)
