"""The scorer that counts only the given words. It uses the density, the variety and the positions of the keywords."""

import math
from collections import Counter, defaultdict

from topiccrawl.records import Page, Verdict
from topiccrawl.relevance.topic import Topic
from topiccrawl.relevance.vocabulary import judged_text
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize

BYTES_PER_WORD = 6  # in UTF-8, about right for an English word with its space and for two Han characters
PADDING_WORDS = 100  # added to every text's length, so that one match in a short text is not a high density
LEAD_WORDS = 60  # a text names its subject at the start
IN_TITLE, IN_LEAD, IN_SECTION = 16, 3, 3  # a match there counts like this many matches per thousand words
MIDPOINT = 2.85  # the strength that scores 0.5, for a topic of one keyword
SUREST = 0.002  # a score counts as no nearer than this to 0 or 1
BREADTH_POWER = 0.15  # more keywords give more matches by chance, so the midpoint rises slowly with their number


class KeywordScorer:
    """Sums the square root of each term's density, so that several terms count for more than one repeated."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._midpoint = midpoint_of(topic)

    def score(self, page: Page) -> Verdict:
        topic, text = self._topic, normalize(judged_text(page))
        terms, densities = densities_of(topic.matcher, normalize(page.title), text, len(text.encode()) / BYTES_PER_WORD)
        strength = sum(topic.shares[number] * math.sqrt(density) for number, density in densities.items())
        # A keyword in the section counts only if the title or the text also supports the topic.
        if strength > 0 and (in_section := best_keyword(topic, page.section)) is not None:
            strength += topic.shares[in_section] * math.sqrt(IN_SECTION)
            terms[in_section] += 1
        odds = (max(strength, 0.0) / self._midpoint) ** 2
        return Verdict(odds / (1 + odds), {topic.names[number]: count for number, count in terms.most_common()})


def log_odds_of(score: float) -> float:
    """A score as log odds, which are finite even at 0 and 1."""
    return math.log((score + SUREST) / (1 - score + SUREST))


def midpoint_of(topic: Topic) -> float:
    """The strength that scores 0.5."""
    return MIDPOINT * math.pow(sum(share for share in topic.shares if share > 0), BREADTH_POWER)


def best_keyword(topic: Topic, text: str) -> int | None:
    """The number of the heaviest keyword in a text."""
    found = [number for number, _, _ in topic.matcher.find(normalize(text)) if topic.shares[number] > 0]
    return max(found, key=topic.shares.__getitem__, default=None)


def densities_of(matcher: Matcher, title: str, text: str, words: float) -> tuple[Counter[int], defaultdict[int, float]]:
    """Each term's matches, and its matches per thousand words with the bonuses for the title and the lead."""
    matches, lead_end = matcher.find(text), len(text) * LEAD_WORDS / max(words, 1)
    counts = Counter([number for number, _, _ in matches])
    in_title = [number for number, _, _ in matcher.find(title)]
    densities = defaultdict(float, {number: 1000 * n / (words + PADDING_WORDS) for number, n in counts.items()})
    for number in {number for number, start, _ in matches if start < lead_end}:
        densities[number] += IN_LEAD
    for number in set(in_title):
        densities[number] += IN_TITLE
    for number in in_title:
        counts[number] += 1
    return counts, densities
