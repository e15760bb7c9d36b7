"""Reads what a person types into a search box. There is no syntax error: what is not an operator is text."""

import re
import unicodedata
from dataclasses import dataclass

from topiccrawl.errors import CrawlError
from topiccrawl.store.index import BREAK, tokens_of
from topiccrawl.text.normalize import HAN, normalize
from topiccrawl.text.words import segment

MAX_QUERY = 500  # characters

Phrase = tuple[str, ...]  # tokens that stand in a row
Word = tuple[Phrase, ...]  # one typed word; all its phrases must occur

_QUOTES = '"“”„「」『』'
_TERM = re.compile(rf"(-?)(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^\s{_QUOTES}]+))")
_RUN = re.compile(rf"([{HAN}]+)|[^{HAN},;!?。、]+")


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


def parse_query(typed: str) -> Query:
    """Words are ANDed, `OR` joins its two neighbours, `-` excludes, and quotes make a phrase."""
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
        elif word := tuple(filter(None, map(_phrase, [quoted] if quoted else _pieces(bare)))):
            wanted.append((*wanted.pop(), word) if alternative else (word,))
            alternative = False
    return Query(tuple(dict.fromkeys(wanted)), tuple(unwanted))


def _pieces(bare: str) -> list[str]:
    """Chinese is split into words. Anything else, such as plug-in, stays one phrase."""
    return [piece for run in _RUN.finditer(normalize(bare)) for piece in (segment(run[1]) if run[1] else [run[0]])]


def _phrase(text: str) -> Phrase:
    return tuple(" ".join(tokens_of(text)).strip(f" {BREAK}").split())


def _quoted(phrase: Phrase) -> str:
    return f'"{" ".join(phrase)}"'
