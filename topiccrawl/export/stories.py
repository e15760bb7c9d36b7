"""Groups the reports of one story: those of about the same day whose headlines and summaries have much in common."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from topiccrawl.text.normalize import has_han, normalize
from topiccrawl.text.tokens import TOKEN, stem

# Least cosine similarities. Two stories under one heading mislead more than one story under two, so these are high.
SIMILARITY, UNDATED_SIMILARITY = 0.35, 0.6
CHINESE_SIMILARITY = 0.22  # the pairs that span two words seldom recur, so Chinese reports share less
DAYS_APART = 3
HEADLINE_WEIGHT = 2
SUMMARY_CHARACTERS = 400

_FIGURE = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """A document, as a brief shows it."""

    headline: str
    summary: str
    day: date | None
    source: str = ""
    url: str = ""
    change: str | None = None
    lines: tuple[Sequence[str], Sequence[str]] = ((), ())  # that were removed and added, if it has changed
    files: tuple[tuple[str, str], ...] = ()  # the address and the title of each attachment
    copies: tuple[str, ...] = ()  # the addresses of its reprints


def group_stories(reports: Sequence[Report]) -> list[list[Report]]:
    """Keeps the order. A report is compared with each story's first one, so that a story cannot drift."""
    stories: list[list[Report]] = []
    index: dict[str, list[tuple[int, float]]] = {}  # a term's weight in each story's first report
    for report, vector in zip(reports, _vectors(reports), strict=True):
        similarities: dict[int, float] = {}
        for term, weight in vector.items():
            for number, other in index.get(term, ()):
                similarities[number] = similarities.get(number, 0.0) + weight * other
        fitting = [number for number, value in similarities.items() if _is_same(stories[number][0], report, value)]
        if fitting:
            stories[max(fitting, key=similarities.__getitem__)].append(report)
            continue
        for term, weight in vector.items():
            index.setdefault(term, []).append((len(stories), weight))
        stories.append([report])
    return stories


def _is_same(one: Report, other: Report, similarity: float) -> bool:
    """Headlines in one pattern, such as each month's sales, are told apart by their figures."""
    least = CHINESE_SIMILARITY if has_han(one.headline) else SIMILARITY
    if similarity < (least if one.day and other.day else UNDATED_SIMILARITY):
        return False
    if one.day and other.day and abs((one.day - other.day).days) > DAYS_APART:
        return False
    first, second = (set(_FIGURE.findall(normalize(report.headline))) for report in (one, other))
    return first <= second or second <= first


def _vectors(reports: Sequence[Report]) -> list[dict[str, float]]:
    """TF-IDF vectors of length 1."""
    counts = [Counter(_terms(r.headline) * HEADLINE_WEIGHT + _terms(r.summary)) for r in reports]
    frequency = Counter(term for terms in counts for term in terms)
    vectors = []
    for terms in counts:
        # A term of one report weighs as one of two, or else what two reports share would always weigh least.
        vector = {term: n * math.log(1 + len(reports) / max(frequency[term], 2)) for term, n in terms.items()}
        length = math.hypot(*vector.values())
        vectors.append({term: weight / length for term, weight in vector.items()})
    return vectors


def _terms(text: str) -> list[str]:
    """The stems of words, and the pairs of Han characters, each once."""
    tokens = TOKEN.findall(normalize(text[:SUMMARY_CHARACTERS]))
    words = [stem(token) for token in tokens if not has_han(token)]
    pairs = [one + other for one, other in pairwise(tokens) if has_han(one) and has_han(other)]
    return list(dict.fromkeys(words + pairs))
