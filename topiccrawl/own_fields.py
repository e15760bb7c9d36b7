"""Checks a user's own fields: their names, their CSS selectors, and the values that a project gives them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

MAX_FIELDS = 100
MAX_NAME = 64  # characters
MAX_SELECTOR = 500  # characters
MAX_VALUE = 100_000  # characters of one value
MAX_DEPTH = 20  # of lists and objects in one value
PAGE_COLUMNS = frozenset(
    {"url", "title", "summary", "text", "score", "published", "fetched_at", "language", "author", "source", "site"}
    | {"added_at", "gone_at", "markdown", "fields"}
)

_EXAMPLE = "such as price=.price; sku=[itemprop=sku]::attr(content)"
_SUFFIX = re.compile(r"""::(?:text|attr\(\s*(["']?)([^\s"'()]+)\1\s*\))$""", re.IGNORECASE)
_CLOSING = {"(": ")", "[": "]", '"': '"', "'": "'"}


class Selector(NamedTuple):
    """The elements that a field is taken from, and their attribute, or None for their text."""

    css: str
    attribute: str | None

    @classmethod
    def of(cls, typed: str) -> "Selector":
        """Splits off `::text` or `::attr(name)`."""
        suffix = _SUFFIX.search(typed)
        return cls(typed[: suffix.start()].strip(), suffix[2]) if suffix else cls(typed, None)


def parse_fields(typed: object) -> dict[str, str]:
    """Each field's selector, from a mapping or from `name=selector; …`. Raises ValueError for a mistake."""
    if isinstance(typed, list | tuple) and all(isinstance(entry, str) for entry in typed):
        typed = "\n".join(typed)
    if not isinstance(typed, str | Mapping):
        raise ValueError(f"give names and CSS selectors, {_EXAMPLE}")
    selectors: dict[str, str] = {}
    for name, selector in _pairs(typed) if isinstance(typed, str) else typed.items():
        _check_name(name, len(selectors))
        if name in selectors:
            raise ValueError(f"{name!r} is given twice")
        if not isinstance(selector, str):
            raise ValueError(f"the selector of {name!r} must be a string")
        selectors[name] = selector.strip()
        if problem := _selector_problem(selectors[name]):
            raise ValueError(f"the selector of {name!r}, {selector[:100]!r}, {problem}")
    return selectors


def storable(fields: object) -> tuple[dict[str, Any], list[str]]:
    """The fields that can be stored, and what is wrong with each of the others."""
    if not isinstance(fields, Mapping):
        return {}, [] if fields is None else [f"it must be a dict, not {type(fields).__name__}"]
    values: dict[str, Any] = {}
    problems = []
    for name, value in fields.items():
        try:
            _check_name(name, len(values))
            values[name] = _json_value(name, value)
        except ValueError as error:
            problems.append(str(error))
    return values, problems


def fields_to_json(fields: Mapping[str, Any]) -> str | None:
    """The `fields` column."""
    return json.dumps(fields, ensure_ascii=False) if fields else None


def fields_from_json(column: str | None) -> dict[str, Any]:
    """The reverse of `fields_to_json`."""
    return json.loads(column) if column else {}


def as_text(value: object) -> str:
    """A field's value for a reader: a string as it is, and any other as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _check_name(name: object, fields_before: int) -> None:
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise ValueError(f"{name!r:.100} cannot be a field's name; use 1 to {MAX_NAME} printable characters")
    if name.strip().lower() in PAGE_COLUMNS:
        raise ValueError(f"{name!r} is a column of pages already; choose another name, such as my_{name}")
    if fields_before >= MAX_FIELDS:
        raise ValueError(f"there are more than {MAX_FIELDS} fields")


def _pairs(typed: str) -> Iterator[tuple[str, str]]:
    if len(typed) > 2 * MAX_FIELDS * (MAX_NAME + MAX_SELECTOR):
        raise ValueError(f"it is too long: give up to {MAX_FIELDS} selectors of up to {MAX_SELECTOR} characters")
    ends = [place for place in _outer_places(typed) if typed[place] in ";；\r\n"]
    for start, end in zip([-1, *ends], [*ends, len(typed)], strict=True):
        if entry := typed[start + 1 : end].strip():
            name, equals, selector = entry.partition("=")
            if not equals or "[" in name:
                raise ValueError(f"{entry[:100]!r} is not name=selector, {_EXAMPLE}")
            yield name.strip(), selector


def _outer_places(text: str) -> Iterator[int]:
    """The places of the characters that are not escaped, in quotes or in brackets, nor open or close these."""
    awaited: list[str] = []
    characters = enumerate(text)
    for place, character in characters:
        if character == "\\":
            next(characters, None)
        elif awaited and character == awaited[-1]:
            awaited.pop()
        elif character in _CLOSING and not (awaited and awaited[-1] in "\"'"):
            awaited.append(_CLOSING[character])
        elif not awaited:
            yield place


def _selector_problem(typed: str) -> str | None:
    if len(typed) > MAX_SELECTOR:
        return f"is longer than {MAX_SELECTOR} characters"
    css = Selector.of(typed).css
    if not "".join(typed.split()).isprintable():
        return "has a character that cannot be printed"
    # CSS closes what is left open at the end, which would hide the mistake, and the fields after it.
    if len(css) not in _outer_places(f"{css} "):
        return "has a quote or a bracket that is not closed"
    try:
        LexborHTMLParser("").css_first(css)
    except SelectolaxError:
        return "is not a CSS selector. After one, only ::text or ::attr(name) may follow"
    return None


def _json_value(name: str, value: object) -> object:
    """The value as it is read back, so that both frontiers store the same."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
        text.encode()
        stored = json.loads(text)
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"{name!r} is not a JSON value ({error}); convert it, as with str()") from None
    if len(as_text(stored)) > MAX_VALUE:
        raise ValueError(f"{name!r} is longer than {MAX_VALUE:,} characters")
    if _is_deeper(stored, MAX_DEPTH):
        raise ValueError(f"{name!r} is nested more than {MAX_DEPTH} deep")
    return stored


def _is_deeper(value: object, depth: int) -> bool:
    if not isinstance(value, list | dict):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(each, depth - 1) for each in inner)
