"""Finds the passage of a document that answers a query best."""

import heapq
import math
import re
from collections.abc import Sequence

from topiccrawl.search.query import Phrase
from topiccrawl.store.index import index_form, tokens_of
from topiccrawl.store.passages import Cut
from topiccrawl.text.normalize import has_han

TOKENISED = 8  # passages that seem best by their letters alone
IN_HEADING, REPEAT = 0.6, 0.15  # what a phrase adds there, and for each repeat up to three
_ADDRESS = re.compile(r"\]\([^()\s]*\)")


def best_passage(passages: Sequence[Cut], phrases: Sequence[Phrase]) -> Cut | None:
    """The one with most of the phrases that are rare in this document. None if none has any."""
    texts = [index_form(_ADDRESS.sub("", each.markdown)) for each in passages]
    starts = [_start(phrase) for phrase in phrases]
    weights = [math.log((len(texts) + 1) / (sum(start in text for text in texts) + 0.5)) + 0.3 for start in starts]
    hints = [
        sum(
            weight * (1 + REPEAT * min(text.count(start), 4))
            for start, weight in zip(starts, weights, strict=True)
            if start in text
        )
        for text in texts
    ]

    def worth(at: int) -> float:
        body, heading = (f" {' '.join(tokens_of(text))} " for text in (texts[at], "".join(passages[at].headings[-1:])))
        counts = ((body.count(needle), needle in heading) for needle in (f" {' '.join(each)} " for each in phrases))
        return sum(
            weight * (bool(count) + REPEAT * min(max(count - 1, 0), 3) + IN_HEADING * in_heading)
            for weight, (count, in_heading) in zip(weights, counts, strict=True)
        )

    likely = sorted(heapq.nlargest(TOKENISED, range(len(passages)), hints.__getitem__))
    most, place = max(((worth(at), -at) for at in likely), default=(0, 0))
    return passages[-place] if most else None


def _start(phrase: Phrase) -> str:
    """Letters that a text with the phrase mostly has. A stem's last one may differ, as in `batteri`."""
    if all(map(has_han, phrase)):
        return "".join(phrase)
    longest = max(phrase, key=len)
    return longest[-3:] if longest.isdigit() else longest[:-1] if len(longest) > 3 else longest
