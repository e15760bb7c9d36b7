"""Finds a query's words in a page's own wording."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Self

from topiccrawl.search.query import Phrase
from topiccrawl.store.index import index_form, placed_tokens, tokens_of
from topiccrawl.text.normalize import has_han, normalize

SNIPPET_CHARACTERS = 240  # half as many for Chinese, whose characters are twice as wide
PASSAGES = 200  # looked through for the best one, once any has matched

Span = tuple[int, int]

_PASSAGE = re.compile(r"[^\n]{1,600}(?:\n|\Z|(?<=[。！？.!?]))|[^\n]{1,600}")


class Marked(str):
    """Plain text that knows which spans of it match."""

    spans: tuple[Span, ...]

    def __new__(cls, text: str, spans: tuple[Span, ...] = ()) -> Self:
        marked = super().__new__(cls, text)
        marked.spans = spans
        return marked

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text in order, each piece with whether it matches."""
        position = 0
        for start, end in self.spans:
            yield self[position:start], False
            yield self[start:end], True
            position = end
        yield self[position:], False


def mark(text: str, phrases: Sequence[Phrase]) -> Marked:
    """The whole text with its matches."""
    spans: list[Span] = []
    for start, end, _ in _matches(text, phrases):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return Marked(text, tuple(spans))


def snippet(text: str, summary: str, phrases: Sequence[Phrase]) -> Marked:
    """The stretch of the text with the most different phrases; the summary if only the title has any."""
    best, most = summary, 0
    needles = [f" {' '.join(phrase)} " for phrase in phrases]
    for number, passage in enumerate(_PASSAGE.finditer(text)):
        if most == len(needles) or (most and number > PASSAGES):
            break
        tokens = f" {' '.join(tokens_of(passage[0]))} "
        if (found := sum(needle in tokens for needle in needles)) > most:
            best, most = passage[0].strip(), found
    return mark(_shortened(best, _matches(best, phrases)), phrases)


def _shortened(passage: str, matches: list[tuple[int, int, Phrase]]) -> str:
    width = SNIPPET_CHARACTERS // 2 if has_han(passage) else SNIPPET_CHARACTERS
    if len(passage) <= width:
        return passage
    lead = width // 5

    def variety(first: int) -> int:
        return len({phrase for start, end, phrase in matches if first <= start and end <= first + width - lead})

    first = max((start for start, _, _ in matches), key=variety, default=0)
    start = max(0, min(first - lead, len(passage) - width))
    if start:  # begin and end at a word's edge where there is one
        start = max(passage.find(" ", start, first) + 1, start)
    end = start + width
    if end < len(passage) and (space := passage.rfind(" ", end - lead // 2, end)) > 0:
        end = space
    return f"{'…' * bool(start)}{passage[start:end]}{'…' * (end < len(passage))}"


def _matches(text: str, phrases: Sequence[Phrase]) -> list[tuple[int, int, Phrase]]:
    """Each occurrence's start and end in the text as it was written, in order."""
    origins = [offset for offset, character in enumerate(text) for _ in range(_normal_length(character))]
    placed = list(placed_tokens(index_form(text)))
    tokens = tuple(token for token, _, _ in placed)
    last = len(origins) - 1
    return [
        (origins[min(start, last)], origins[min(placed[at + len(phrase) - 1][2] - 1, last)] + 1, phrase)
        for at, (token, start, _) in enumerate(placed)
        for phrase in phrases
        if token == phrase[0] and tokens[at : at + len(phrase)] == phrase
    ]


@lru_cache(maxsize=20_000)
def _normal_length(character: str) -> int:
    """What a character adds to a normalised text: a ligature two or three, a combining accent nothing."""
    return len(normalize(f"e{character}")) - 1
