"""A topic drawn from example pages or seeds."""

from collections import Counter
from collections.abc import Sequence

from topiccrawl.errors import CrawlError
from topiccrawl.records import Page
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.normalize import normalize
from topiccrawl.text.words import segment


def infer_topic(
    keywords: dict[str, float], exclude: dict[str, float], examples: Sequence[Page], seeds: Sequence[Page]
) -> tuple[Topic, str | None]:
    """The topic, and advice for the user if there is any."""
    pages = examples if keywords else [*examples, *seeds]
    counts = Counter(w for p in pages for w in segment(normalize(f"{p.title}\n" * 3 + p.text)) if len(w) > 1)
    terms = {word: round(n / max(counts.values()), 2) for word, n in counts.most_common(8)}
    if not terms and not keywords:
        raise CrawlError("The seeds hold no text to infer a topic from. Give keywords.")
    return Topic(terms | keywords, exclude, inferred=bool(terms)), None
