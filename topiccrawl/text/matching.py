"""Finds the matches of a set of terms in a text, in one pass."""

import re
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from topiccrawl.text.normalize import normalize
from topiccrawl.text.tokens import LETTER, SIGNS, TOKEN, UNSPACED, stem

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_PIECE = re.compile(f"{_UNSPACED_RUN.pattern}|{TOKEN.pattern}")
_GAP = r"[ \t\-‐‑–_/·]{0,3}"  # the characters allowed between the words of a phrase


class _Term(NamedTuple):
    head: str  # every match starts with this
    pattern: re.Pattern[str] | None  # None if the head is the whole term
    stems: tuple[str, ...]  # the stem that each group of the pattern must have


class Matcher:
    """Finds terms whatever their width, case, script or English inflection. Safe to share between threads."""

    def __init__(self, terms: Iterable[str]) -> None:
        compiled = enumerate(_compile(normalize(term)) for term in terms)
        self._terms = [(number, term) for number, term in compiled if term]
        self._heads = AhoCorasick([term.head for _, term in self._terms])

    def find(self, normalized: str) -> list[tuple[int, int, int]]:
        """Returns the term number, the start and the end of each match in a normalised text."""
        found = []
        for index, start, end in self._heads.find_matches_as_indexes(normalized, overlapping=True):
            number, (_, pattern, stems) = self._terms[index]
            if pattern is None:
                found.append((number, start, end))
            elif (match := pattern.match(normalized, start)) and tuple(map(stem, match.groups())) == stems:
                found.append((number, start, match.end()))
        return found


def _compile(term: str) -> _Term | None:
    pieces = list(_PIECE.finditer(term))
    if not pieces:
        return None
    if len(pieces) == 1 and _UNSPACED_RUN.fullmatch(pieces[0][0]):
        return _Term(pieces[0][0], None, ())
    dot = "." if term[: pieces[0].start()] == "." else ""  # .NET is not net
    head, pattern, stems, end = "", re.escape(dot), [], pieces[0].start()
    for piece in pieces:
        if head:
            typed_gap = term[end : piece.start()]
            pattern += f"(?:{re.escape(typed_gap)}|{_GAP})" if typed_gap.strip(" -") else _GAP
        end = piece.end()
        if _UNSPACED_RUN.match(piece[0]):
            start = piece[0]
            pattern += start
        else:
            start = _shared_start(piece[0])
            pattern += f"(?<!{LETTER})(?={re.escape(start)})({LETTER}++{SIGNS})"
            stems.append(stem(piece[0]))
        head = head or dot + start
    return _Term(head, re.compile(pattern), tuple(stems))


def _shared_start(word: str) -> str:
    """Returns the prefix that all forms of the word share: `batter` for `battery`, `hop` for `hope`."""
    shared = commonprefix([word, stem(word)]) or word[0]
    return shared[:-1] if len(shared) > 2 and shared[-1] in "eiy" else shared
