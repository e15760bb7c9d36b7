"""Marks what differs between two versions of a text: by word, and in Chinese by character."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from topiccrawl.store.differences import aligned_runs

Piece = tuple[str, str]  # "del", "ins" or "", and a text
LEAST_SHARED = 0.3  # of two lines' words; with fewer, one line went and another came
MOST_WORDS = 3000
_WORD = re.compile(r"[\u3400-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d\u3400-\u9fff]+|\s+|.", re.DOTALL)


def redline(before: Sequence[str], after: Sequence[str]) -> Iterator[list[Piece]]:
    """The lines of both versions, in order, each in pieces."""
    for went, came in aligned_runs(before, after):
        if went == came:
            yield from ([("", line)] for line in went)
            continue
        for one, other in zip(went, came, strict=False):
            yield from _lines(one, other)
        yield from ([("del", line)] for line in went[len(came) :])
        yield from ([("ins", line)] for line in came[len(went) :])


def _lines(one: str, other: str) -> list[list[Piece]]:
    old, new = _WORD.findall(one), _WORD.findall(other)
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > MOST_WORDS / 10)
    if max(len(old), len(new)) > MOST_WORDS or matcher.ratio() < LEAST_SHARED:
        return [[("del", one)], [("ins", other)]]
    pieces: list[Piece] = []
    for operation, a, b, c, d in matcher.get_opcodes():
        went, came = "".join(old[a:b]), "".join(new[c:d])
        pieces += [("", went)] if operation == "equal" else [("del", went), ("ins", came)]
    return [[piece for piece in pieces if piece[1]]]
