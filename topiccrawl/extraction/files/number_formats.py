"""Writes a cell's number as Excel shows it, in the formats that office-oxide gets wrong.

These are times, durations, fractions, and digits that are padded or grouped, as in a code or a telephone number.
"""

import re
from fractions import Fraction
from itertools import dropwhile

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\[\]]*\]|am/pm|上午/下午|h+|m+|s+|(?<=s)\.0+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[[<>=]")
_UNIT = re.compile(r"\[?(h+|m+|s+)\]?")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_HALVES = ("am/pm", "上午/下午")
_FRACTION = re.compile(r"([#0]+ +)?[?#]+/(\?{1,4}|[1-9][0-9]{0,3})")
_LONGEST_FORMAT, _LARGEST = 255, 1e15  # Excel's limit, and its precision


def shown(number: float, code: str) -> str | None:
    """The number in a format such as `hh:mm` or `00000`, or None if the format is of another kind."""
    if len(code) > _LONGEST_FORMAT or not 0 <= number < _LARGEST or _CONDITION.search(code):
        return None
    sections = code.split(";")
    section = sections[2] if number == 0 and len(sections) > 2 else sections[0]
    if fraction := _FRACTION.fullmatch(section.replace("\\", "")):
        return _fraction(number, bool(fraction[1]), fraction[2])
    tokens = [token if token[0] in '"\\' else token.lower() for token in _TOKEN.findall(section)]
    if {"y", "d", "e"}.intersection(tokens):
        return None
    if any(_UNIT.fullmatch(token) and "m" not in token for token in tokens) or "[m]" in tokens or "[mm]" in tokens:
        return _time(number, tokens)
    whole = tokens[: tokens.index(".")] if "." in tokens else tokens
    return _digits(number, tokens) if whole.count("0") > 1 and not {",", "%", "?"}.intersection(tokens) else None


def _literal(token: str) -> str:
    if token[0] in "[_*":  # a colour, a locale or padding; `[$€-407]` has a currency sign
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _time(days: float, tokens: list[str]) -> str:
    places = next((len(token) - 1 for token in tokens if token.startswith(".0")), 0)
    seconds, rest = divmod(round(days * 86_400 * 10**places), 10**places)
    hours = seconds // 3600 % 24
    on_clock = {"h": (hours % 12 or 12) if set(_HALVES) & set(tokens) else hours, "m": seconds // 60 % 60}
    parts = []
    for token in tokens:
        if unit := _UNIT.fullmatch(token):
            value = seconds // _SECONDS[token[1]] if token[0] == "[" else on_clock.get(token[0], seconds % 60)
            parts.append(str(value).zfill(len(unit[1])))
        elif token in _HALVES:
            parts.append(token.upper().split("/")[hours >= 12])
        else:
            parts.append(f".{rest:0{places}}" if token.startswith(".0") else _literal(token))
    return "".join(parts)


def _digits(number: float, tokens: list[str]) -> str:
    """Fills the places from the right. The first takes all the digits that are left."""
    decimals = sum(token in ("0", "#") for token in dropwhile(".".__ne__, tokens))
    digits = str(int(Fraction(f"{number:.15g}") * 10**decimals + Fraction(1, 2))).zfill(decimals)
    places = [index for index, token in enumerate(tokens) if token in ("0", "#")]
    parts = list(map(_literal, tokens))
    for index in reversed(places):
        digit, digits = (digits, "") if index == places[0] else (digits[-1:], digits[:-1])
        parts[index] = digit or tokens[index].strip("#")
    return "".join(parts)


def _fraction(number: float, is_mixed: bool, below: str) -> str:
    if below.isdigit():
        numerator, denominator = round(number * int(below)), int(below)
    else:
        numerator, denominator = Fraction(number).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    whole, numerator = divmod(numerator, denominator) if is_mixed else (0, numerator)
    return f"{whole or ''} {numerator}/{denominator}".strip() if numerator else str(whole)
