"""Parses the keywords that a user types."""

import math
import re
import unicodedata

from topiccrawl.text.normalize import HAN

MOST_WEIGHT = 1000

_SEPARATOR = re.compile(r"[,，、;；﹐﹑﹔､\r\n\t]")
_ENDS_HAN_KEYWORD = re.compile(rf"[{HAN}](?:[\^＾][\d.．]+)?$")
_STARTS_HAN = re.compile(f"[{HAN}]")
_WEIGHT_SIGN = re.compile(r"[\^＾]")
_WRAPPING = " \"'“”‘’「」\ufeff\u200b"


def parse_keywords(typed: str) -> dict[str, float]:
    """Returns each keyword with its weight: `电池^2, solid state` gives {"电池": 2.0, "solid state": 1.0}."""
    keywords: dict[str, float] = {}
    for part in _SEPARATOR.split(typed):
        for entry in _split_between_han(part):
            keyword, *weight = _WEIGHT_SIGN.split(entry, maxsplit=1)
            keyword = keyword.strip(_WRAPPING)
            if any(character.isalnum() for character in keyword):
                keywords[keyword] = _weight(keyword, weight[0]) if weight else keywords.get(keyword, 1.0)
            elif weight:
                raise ValueError(f"the weight in {entry!r} follows no keyword; write it as in battery^2")
    if not keywords:
        raise ValueError("no keyword contains a letter or a digit; give words separated by commas")
    return keywords


def _split_between_han(part: str) -> list[str]:
    entries: list[list[str]] = []
    for word in part.split():
        if not entries or (_STARTS_HAN.match(word) and _ENDS_HAN_KEYWORD.search(entries[-1][-1])):
            entries.append([])
        entries[-1].append(word)
    return [" ".join(words) for words in entries]


def _weight(keyword: str, typed: str) -> float:
    try:
        weight = float(unicodedata.normalize("NFKC", typed))
    except ValueError:
        weight = math.nan
    if not 0 < weight <= MOST_WEIGHT:
        raise ValueError(
            f"the weight of {keyword!r} must be a number above 0 and at most {MOST_WEIGHT}, not {typed.strip()!r}; "
            f"write it as in {keyword}^2, with a comma before the next keyword"
        )
    return weight


def format_keywords(keywords: dict[str, float]) -> str:
    """The text that `parse_keywords` reads as these keywords."""
    return ", ".join(
        word if weight == 1 else f"{word}^{weight}".removesuffix(".0") for word, weight in keywords.items()
    )
