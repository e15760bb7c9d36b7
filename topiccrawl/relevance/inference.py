"""Infers a topic from example pages or seeds."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from topiccrawl.errors import Code, CrawlError, Message
from topiccrawl.records import Kind, Page
from topiccrawl.relevance.topic import Topic
from topiccrawl.relevance.vocabulary import content_words, judged_text
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import has_han, normalize
from topiccrawl.text.tokens import stem
from topiccrawl.text.words import parts_of_speech, rarity

MOST_TERMS = 10
LEAST_WEIGHT = 0.2  # as a share of the best term's weight
EXAMPLE_WEIGHT = 0.6  # as a share of the highest keyword weight: typed keywords count more than inferred terms
MOST_CHARACTERS = 20_000  # per page, because jieba is slow
TITLE_MENTIONS = 2  # a word in the title counts as this many mentions in the text
TITLE_FACTOR = 1.5  # multiplies the weight of a word that is in the title
REPEAT_POWER = 0.6  # each further mention of a word adds less weight
USUAL_RARITY = 7.0  # for words that are not in jieba's table, which includes all English words
MOST_RARITY = 9.0  # rarer words are mostly names, which say less about a subject than their rarity suggests
TAG_WEIGHTS = {"n": 1.0, "nz": 1.0, "vn": 0.9, "l": 0.8, "j": 0.8, "nt": 0.7, "nr": 0.7, "ns": 0.5, "v": 0.5}
GUESSED_WORD_WEIGHT = 0.7  # a Chinese word that is not in the dictionary
OTHER_TAG_WEIGHT = 0.2  # adverbs, numerals, pronouns and the like
HEADLINE_BYTES = 27  # nine Han characters, or five English words
MANY_LINKS = 30
GENERAL_SHARE = 0.2  # a long list is general if a smaller share of its anchors contains the inferred terms


def infer_topic(
    keywords: dict[str, float], exclude: dict[str, float], examples: Sequence[Page], seeds: Sequence[Page]
) -> tuple[Topic, str | None]:
    """Returns the topic, and advice for the user or None.

    Terms from the examples are added to the keywords. The seeds are used only if there are no keywords and no readable
    examples.
    """
    pages = _readable(examples) or ([] if keywords else _readable(seeds))
    given = Matcher([*keywords, *exclude])
    candidates = ((term, weight) for term, weight in _weighted_terms(pages) if not given.find(term))
    terms = _best(candidates, EXAMPLE_WEIGHT * max(keywords.values()) if keywords else 1.0)
    if keywords:
        return Topic(keywords | terms, exclude, inferred=bool(terms)), None
    if not terms:
        raise CrawlError(
            Message(
                "No topic can be inferred: the seeds and examples contain no distinctive words. Give keywords.",
                Code.NO_TOPIC,
            )
        )
    topic = Topic(terms, exclude, inferred=True)
    if all(_is_general(page, topic) for page in pages):
        return topic, (
            f"{pages[0].url} looks like a general home page, so the inferred topic is a poor guess. "
            "Give keywords, or start from an article or a list of articles on your subject."
        )
    return topic, None


def _readable(pages: Sequence[Page]) -> list[Page]:
    return [page for page in pages if page.kind in (Kind.DOCUMENT, Kind.LIST)]


def _subject_text(page: Page) -> str:
    """Returns the text to infer terms from.

    For a list with many headlines, that is only the headlines: its short anchors name the site and other parts of it.
    """
    text = judged_text(page)
    headlines = [line for line in text.splitlines() if len(line.encode(errors="replace")) >= HEADLINE_BYTES]
    return "\n".join(headlines) if page.kind is Kind.LIST and len(headlines) >= MANY_LINKS else text


def _weighted_terms(pages: Sequence[Page]) -> list[tuple[str, float]]:
    """Returns weighted words, best first. A good word is frequent, on many of the pages, and rare in the language."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    shares: dict[str, list[float]] = defaultdict(list)
    for page in pages:
        title = content_words(normalize(page.title))
        words = title * TITLE_MENTIONS + content_words(normalize(_subject_text(page)[:MOST_CHARACTERS]))
        for word in words:
            spellings[stem(word)][word] += 1
        counts = Counter(map(stem, words))
        in_title, most = set(map(stem, title)), max(counts.values(), default=0)
        for key, count in counts.items():
            if count > 1 or most < 3:
                shares[key].append((count / most) ** REPEAT_POWER * (TITLE_FACTOR if key in in_title else 1))
    rarities, tags = rarity(shares), parts_of_speech(shares)
    weights = {
        spellings[key].most_common(1)[0][0]: sum(each)
        * math.sqrt(len(each))
        * min(rarities.get(key, USUAL_RARITY), MOST_RARITY)
        * (TAG_WEIGHTS.get(tags[key], OTHER_TAG_WEIGHT) if key in tags else GUESSED_WORD_WEIGHT if has_han(key) else 1)
        for key, each in shares.items()
    }
    return sorted(weights.items(), key=lambda item: -item[1])


def _best(candidates: Iterable[tuple[str, float]], top_weight: float) -> dict[str, float]:
    """Returns the best terms, with scaled weights.

    A Chinese word that contains a term already chosen is left out, because the shorter term matches both.
    """
    terms: dict[str, float] = {}
    for term, weight in candidates:
        best = max(terms.values(), default=weight)
        if len(terms) == MOST_TERMS or weight < LEAST_WEIGHT * best:
            break
        if not (has_han(term) and any(other in term for other in terms)):
            terms[term] = weight
    return {term: float(f"{top_weight * weight / max(terms.values()):.2g}") for term, weight in terms.items()}


def _is_general(page: Page, topic: Topic) -> bool:
    anchors = _subject_text(page).splitlines()
    if page.kind is not Kind.LIST or len(anchors) < MANY_LINKS:
        return False
    return sum(topic.weigh(anchor) > 0 for anchor in anchors) < GENERAL_SHARE * len(anchors)
