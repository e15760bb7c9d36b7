"""Writes a cell's number as Excel shows it, by the format codes of ECMA-376. Dates become ISO dates."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

# The formats that a file names only by number. Those from 27 on are the dates and times of Chinese Excel.
BUILT_IN = {
    **dict(enumerate(("General", "0", "0.00", "#,##0", "#,##0.00"))),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    48: "##0.0E+0",
    17: "yyyy-mm",
    **dict.fromkeys((14, 15, 16, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58), "yyyy-mm-dd"),
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd hh:mm",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    32: 'h"时"mm"分"',
    33: 'h"时"mm"分"ss"秒"',
    **dict.fromkeys((34, 55), '上午/下午h"时"mm"分"'),
    **dict.fromkeys((35, 56), '上午/下午h"时"mm"分"ss"秒"'),
}
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*!].|\[[^\[\]]*\]|general|g/通用格式|am/pm|上午/下午|e[+-]|h+|m+|s+|(?<=s)\.0+|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_UNIT = re.compile(r"\[?(h+|m+|s+)\]?")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_HALVES = ("am/pm", "上午/下午")
_PLACES = ("0", "#", "?")
_LONGEST_FORMAT, _LARGEST = 255, 1e100
_LAST_DAY = 2_958_465  # 9999-12-31
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)

Tokens = tuple[str, ...]


def shown(number: float, code: str, *, from_1904: bool = False) -> str:
    """The number in a format such as `hh:mm` or `#,##0.00;(#,##0.00)`."""
    if len(code) > _LONGEST_FORMAT or not abs(number) < _LARGEST:
        return _general(number)
    tokens, has_sign = _section(_sections(code or "General"), number)
    units = [token for token in tokens if _UNIT.fullmatch(token)]
    has_clock = any("m" not in unit or unit[0] == "[" for unit in units)
    if {"y", "d"}.intersection(tokens) or (units and not has_clock):
        return _date(number, tokens, from_1904) if 0 <= number < _LAST_DAY - 1462 else _general(number)
    size = abs(number)
    if has_clock:
        text = _time(size, tokens)
    elif "/" in tokens and tokens[max(tokens.index("/") - 1, 0)] in _PLACES:
        text = _fraction(size, tokens)
    elif set(_PLACES).intersection(tokens):
        text = _decimal(Decimal(f"{size:.15g}"), tokens)
    else:
        text = "".join(
            _general(size) if token in ("general", "g/通用格式", "@") else _literal(token) for token in tokens
        )
    return f"{'-' * (has_sign and number < 0 and bool(re.search('[1-9]', text)))}{text.strip()}"


def _general(number: float) -> str:
    """A sum comes with its binary error, as 0.30000000000000004. Excel has 15 digits."""
    return f"{number:.15g}".upper()


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[Tokens]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            is_code = token[0] not in '"\\!' and not token.startswith("[$") and (len(token) > 1 or token in "YDHMS")
            sections[-1].append(token.lower() if is_code else token)
    return [tuple(tokens) for tokens in sections[:3] if "@" not in tokens or tokens is sections[0]]


def _section(sections: list[Tokens], number: float) -> tuple[Tokens, bool]:
    """The section for a number, and whether a minus is written before it."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if not any(conditions):
        at = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
        return sections[at], at == 0
    for tokens, condition in zip(sections, conditions, strict=True):
        if not condition or _COMPARE[condition[1]](number, float(condition[2])):
            return tokens, not {"-", "(", "\\-", "\\("}.intersection(tokens[:3])
    return ("general",), True


def _literal(token: str) -> str:
    if token[0] in "[_*":  # a colour, a locale or padding; `[$€-407]` has a currency sign
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token[1:] if token[0] in "\\!" else token.strip('"')


def _date(days: float, tokens: Tokens, from_1904: bool) -> str:
    """Excel counts a 29 February 1900."""
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))  # noqa: DTZ001
    has_hours, has_seconds = (any(token[0] == unit for token in tokens) for unit in "hs")
    moment = (start + timedelta(seconds=round(days * 86_400))).isoformat(" ", "seconds" if has_seconds else "minutes")
    return moment if has_hours else moment[: 10 if "d" in tokens else 7]


def _time(days: float, tokens: Tokens) -> str:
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


def _decimal(number: Decimal, tokens: Tokens) -> str:
    mark = next((at for at, token in enumerate(tokens) if token in ("e+", "e-")), len(tokens))
    point = tokens.index(".") if "." in tokens[:mark] else mark
    whole, decimals = tokens[:point], tokens[point + 1 : mark]
    shape = "".join("0" if token in _PLACES else token if token in ",." else "x" for token in tokens[:mark])
    thousands = sum(map(len, re.findall(r"(?<=0),+(?![0,])", shape)))  # a comma after the digits divides by 1,000
    number = number.scaleb(2 * tokens.count("%") - 3 * thousands, _EXACT)
    places, width = (sum(token in _PLACES for token in part) for part in (decimals, whole))
    step, power = Decimal(1).scaleb(-places), 0
    if mark < len(tokens) and number:
        power = Context(places + 1, ROUND_HALF_UP).plus(number).adjusted() // max(width, 1) * max(width, 1)
    before, _, after = f"{number.scaleb(-power, _EXACT).quantize(step, context=_EXACT):f}".partition(".")
    before = before.lstrip("0").zfill(whole.count("0"))
    if "0,0" in shape.partition(".")[0]:
        before = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", before)
    digits = iter(after.rstrip("0"))
    ending = "".join(next(digits, t.strip("#?")) if t in _PLACES else "" if t == "," else _literal(t) for t in decimals)
    text = _filled(before, whole) + "." * ending[:1].isdigit() + ending
    if mark < len(tokens):
        text += f"E{'-' if power < 0 else tokens[mark][1].strip('-')}{_filled(str(abs(power)), tokens[mark + 1 :])}"
    return text


def _filled(digits: str, tokens: Tokens) -> str:
    """Fills the places from the right. The first takes all the digits that are left."""
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    parts = ["" if token == "," else _literal(token) for token in tokens]
    for at in reversed(places):
        digit, digits = (digits, "") if at == places[0] else (digits[-1:], digits[:-1])
        parts[at] = digit or tokens[at].strip("#?")
    return "".join(parts) + digits


def _fraction(number: float, tokens: Tokens) -> str:
    shape = "".join(token if token.isdigit() or token in "#?/" else " " for token in tokens)
    if not (found := re.search(r"([#0?]+ +)?[#0?]+/(\d{1,5}|[#?]{1,5})", shape)):
        return _general(number)
    if found[2].isdigit() and int(found[2]):
        numerator, denominator = round(number * int(found[2])), int(found[2])
    else:
        numerator, denominator = Fraction(number).limit_denominator(10 ** len(found[2]) - 1).as_integer_ratio()
    whole, numerator = divmod(numerator, denominator) if found[1] else (0, numerator)
    text = f"{whole or ''} {numerator}/{denominator}".strip() if numerator else str(whole)
    return "".join((*map(_literal, tokens[: found.start()]), text, *map(_literal, tokens[found.end() :])))
