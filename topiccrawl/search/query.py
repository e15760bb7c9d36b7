"""Reads what a person types into a search box. There is no syntax error: what is not an operator is text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from topiccrawl.errors import CrawlError
from topiccrawl.store.index import BREAK, tokens_of
from topiccrawl.text.function_words import FUNCTION_WORDS, PARTICLES
from topiccrawl.text.normalize import HAN, normalize
from topiccrawl.text.words import segment

MAX_QUERY = 500  # characters
MOST_SPLITTINGS = 8  # of one typed word

Phrase = tuple[str, ...]  # tokens that stand in a row
Word = tuple[Phrase, ...]  # one typed word; all its phrases must occur

_QUOTES = '"“”„「」『』'
_TERM = re.compile(rf"(-?)(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^\s{_QUOTES}]+))")
_RUN = re.compile(rf"([{HAN}]+)|(?:[^{HAN},;!?。、]|(?<=\d),(?=\d{{3}}(?!\d)))+")


@dataclass(frozen=True, slots=True)
class Query:
    """Each of `wanted` must occur, as any of its alternatives, and none of `unwanted`."""

    wanted: tuple[tuple[Word, ...], ...] = ()
    unwanted: tuple[Phrase, ...] = ()

    @property
    def phrases(self) -> list[Phrase]:
        """What a hit may contain."""
        return list(dict.fromkeys(phrase for group in self.wanted for word in group for phrase in word))

    def wanted_expression(self) -> str:
        """In FTS5's syntax, where every token is inside a quoted string."""
        groups = (" OR ".join(f"({' AND '.join(map(_quoted, word))})" for word in group) for group in self.wanted)
        return " AND ".join(f"({group})" for group in groups)

    def unwanted_expression(self) -> str:
        """In FTS5's syntax."""
        return " OR ".join(map(_quoted, self.unwanted))


def parse_query(typed: str, *, any_word: bool = False) -> Query:
    """Words are ANDed, unless `any_word`. `OR` joins its two neighbours, `-` excludes, and quotes make a phrase."""
    if len(typed) > MAX_QUERY:
        raise CrawlError(f"a query may have up to {MAX_QUERY} characters, and this one has {len(typed)}")
    wanted: list[tuple[Word, ...]] = []
    unwanted: list[Phrase] = []
    terms = _TERM.findall(unicodedata.normalize("NFKC", typed))
    alternative = False
    for number, (minus, quoted, bare) in enumerate(terms, 1):
        if bare in ("OR", "AND") and not minus and wanted and number < len(terms):
            alternative = bare == "OR"
        elif minus:
            unwanted += filter(None, [_phrase(quoted or bare)])
        elif any_word:
            wanted += [((phrase,),) for phrase in map(_phrase, [quoted] if quoted else _telling_words(bare)) if phrase]
        elif words := _words([[quoted]] if quoted else _splittings(bare)):
            wanted.append((*wanted.pop(), *words) if alternative else words)
            alternative = False
    if not any_word:
        return Query(tuple(dict.fromkeys(wanted)), tuple(unwanted))
    # A query of function words alone is searched as it was typed.
    groups = wanted or parse_query(typed).wanted
    either = tuple(dict.fromkeys(word for group in groups for word in group))
    return Query((either,) if either else (), tuple(unwanted))


def _words(splittings: Iterable[Iterable[str]]) -> tuple[Word, ...]:
    return tuple(filter(None, (tuple(filter(None, map(_phrase, pieces))) for pieces in splittings)))


def _splittings(bare: str) -> list[list[str]]:
    """The ways to split a typed word into pieces. Chinese is split into words; `plug-in` stays one phrase."""
    splittings: list[list[str]] = [[]]
    for run in _RUN.finditer(normalize(bare)):
        ways = _joined(_segments(run[1])) if run[1] else [[run[0]]]
        splittings = [before + way for before in splittings for way in ways][:MOST_SPLITTINGS]
    return splittings


def _segments(han: str) -> list[str]:
    """The words of a run of Han characters. Lone characters in a row are a word that jieba lacks, such as 中美."""
    runs = groupby(segment(han), lambda word: len(word) == 1)
    return [word for is_lone, words in runs for word in (["".join(words)] if is_lone else words)]


def _joined(words: list[str]) -> list[list[str]]:
    """A lone character means little, so it joins the word before or after it. A particle between words is dropped."""
    lone = next((at for at, word in enumerate(words) if len(word) == 1), None)
    if lone is None or len(words) == 1:
        return [words]
    before, character, after = words[:lone], words[lone], words[lone + 1 :]
    if not before:
        return _joined([character + after[0], *after[1:]])
    if not after:
        return [[*before[:-1], before[-1] + character]]
    if character in PARTICLES:
        return _joined(before + after)
    ways = _joined(after)
    joined = ([[*before, character + way[0], *way[1:]], [*before[:-1], before[-1] + character, *way]] for way in ways)
    return [way for pair in joined for way in pair][:MOST_SPLITTINGS]


def _telling_words(bare: str) -> Iterator[str]:
    """What a question is about. A long Chinese word also counts in pairs of characters."""
    for run in _RUN.finditer(normalize(bare)):
        if not run[1]:
            if run[0].strip(".:'’").removesuffix("'s").removesuffix("’s") not in FUNCTION_WORDS:
                yield run[0]
            continue
        for is_function, words in groupby(segment(run[1]), FUNCTION_WORDS.__contains__):
            for word in () if is_function else _segments("".join(words)):
                yield word
                yield from (word[at : at + 2] for at in range(len(word) - 1) if len(word) > 2)


def _phrase(text: str) -> Phrase:
    return tuple(" ".join(tokens_of(text)).strip(f" {BREAK}").split())


def _quoted(phrase: Phrase) -> str:
    return f'"{" ".join(phrase)}"'
