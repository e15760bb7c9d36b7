"""The textbook page scorer: cosine similarity to the topic vector."""

import math
from collections import Counter

from topiccrawl.records import Page, Verdict
from topiccrawl.relevance.topic import Topic
from topiccrawl.relevance.vocabulary import content_words, judged_text
from topiccrawl.text.normalize import normalize
from topiccrawl.text.tokens import stem

TITLE_WEIGHT = 4
RELEVANT = 2


class ClassicScorer:
    """Computes A = 4B + C from the title's cosine B and the body's cosine C. A = 0, 2 and 5 score 0, 0.5 and 1."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._length = math.hypot(*topic.keywords.values())

    def score(self, page: Page) -> Verdict:
        title, in_title = self._cosine(page.title)
        body, in_body = self._cosine(judged_text(page))
        total = max(0.0, TITLE_WEIGHT * title + body)
        span = RELEVANT if total < RELEVANT else TITLE_WEIGHT + 1 - RELEVANT
        terms = {self._topic.names[number]: count for number, count in (in_title + in_body).most_common()}
        return Verdict(min(1.0, 0.5 + (total - RELEVANT) / span / 2), terms)

    def _cosine(self, text: str) -> tuple[float, Counter[int]]:
        """Returns the text's cosine to the topic, and the number of matches of each term.

        The text's vector counts the topic's terms, and the content words outside their matches.
        """
        text = normalize(text)
        terms: Counter[int] = Counter()
        between, done = [], 0
        for number, start, end in sorted(self._topic.matcher.find(text), key=lambda match: match[1]):
            terms[number] += 1
            between.append(text[done:start])
            done = max(done, end)
        if not terms:
            return 0.0, terms
        others = Counter(map(stem, content_words(" ".join([*between, text[done:]]))))
        product = sum(self._topic.weights[number] * count for number, count in terms.items())
        return product / self._length / math.hypot(*terms.values(), *others.values()), terms
