"""Reads a date that is written in Chinese or English."""

import re
from datetime import date
from itertools import pairwise

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATE_FORMATS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![\d/]){_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?:(?!\d)|(?=\d\d:))",
        rf"\b{_MONTH} {_DAY},? {_YEAR}\b",
        rf"\b{_DAY} (?:of )?{_MONTH},? {_YEAR}\b",
    )
]
OTHER_DATE = re.compile(
    r"©|copyright|今天是|^\W{0,3}(?:今天|today)\b|today is|注册|截止|joined|(?:(?:updat|modifi|revis|edit)ed|更新|修改)"
    r"(?:(?!published|posted|发布)\D){0,16}(?:\d\d?:\d\d\D{0,12})?$",
    re.IGNORECASE,
)


def parse_date(text: str) -> str | None:
    """Returns the first full date in the text, as YYYY-MM-DD. Ambiguous formats such as 3/5/2024 are ignored."""
    matches = sorted((found for pattern in _DATE_FORMATS for found in pattern.finditer(text)), key=re.Match.start)
    labels = (
        text[before.end() if before else 0 : found.start()] for before, found in pairwise([None, *matches]) if found
    )
    match = next((found for found, label in zip(matches, labels, strict=True) if not OTHER_DATE.search(label)), None)
    if match is None:
        return None
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"].casefold()) + 1
    try:
        return date(int(match["year"]), month, int(match["day"])).isoformat()
    except ValueError:
        return None
