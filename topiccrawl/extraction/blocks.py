"""A document's body as typed blocks, and the plain text and the Markdown that are rendered from them.

A body is a flat sequence. Each block names the list items and quotes that it stands in, so any can be left out.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote

# An underscore inside a word, and an ampersand that starts no entity, are no markup.
_MARKUP = re.compile(r"[\\`*\[\]<~$_&](?!(?<=[^\W_]_)[^\W_]|(?<=&)(?!#?\w+;))")
_BLOCK_START = re.compile(r"\d{1,9}(?=[.)](?:\s|$))|(?=[#>]|\+(?:\s|$)|-(?:[\s-]|$))")
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")
_TICKS = re.compile(r"`+")
_UNSAFE_IN_URL = re.compile(r"[\x00-\x20\x7f<>()\\|`\"]")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_TAG_OR_LINK = re.compile(r"<(?=[^ =])|\](?=[(:])")
_ENDS_FORMULA = re.compile(r"(\\.)|[$`]|\\$")
_BARE_URL = re.compile(r"(\bhttps?://[!#-&*-;=?-\[\]-_a-z~]{0,2000}[\w/=#~*$-])", re.ASCII)
_LANGUAGE = re.compile(r"[\w+#.-]{1,30}")


class Style(Enum):
    TEXT = auto()
    CODE = auto()
    FORMULA = auto()  # the text is TeX
    STRUCK = auto()  # plain text leaves it out, as it no longer holds
    PICTURE = auto()  # the text is its description, which plain text leaves out


_UNSAID = (Style.PICTURE, Style.STRUCK)


class Span(NamedTuple):
    """A run of text on one line."""

    text: str
    style: Style = Style.TEXT
    url: str = ""  # absolute: a link's target, or a picture's address


Inline = str | tuple[Span, ...]  # with no line break


class Container(NamedTuple):
    """A list item or a quote. Blocks that follow each other in equal containers share one item or quote."""

    marker: str  # BULLET, QUOTE, or a number such as "3. "
    key: int  # tells it from its neighbours


BULLET, QUOTE = "- ", "> "


@dataclass(frozen=True, slots=True)
class Paragraph:
    content: Inline
    within: tuple[Container, ...] = ()  # outermost first
    anchor: str | None = field(default=None, compare=False)  # the fragment of a URL that leads to it


@dataclass(frozen=True, slots=True)
class Heading:
    content: Inline
    level: int  # from 1 to 6
    within: tuple[Container, ...] = ()
    anchor: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    language: str = ""
    within: tuple[Container, ...] = ()
    anchor: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Table:
    rows: Sequence[Sequence[Inline]]  # the first is the head; an empty cell is ""
    within: tuple[Container, ...] = ()
    anchor: str | None = field(default=None, compare=False)


Block = Paragraph | Heading | Code | Table


def numbered_text(blocks: Sequence[Block]) -> str:
    """Plain text in which a list's items have their numbers, as the clauses of a rule must."""
    lines = []
    for before, block in pairwise([Paragraph(""), *blocks]):
        item = block.within[-1] if block.within and block.within[-1] not in before.within else Container(BULLET, 0)
        if text := _block_text(block):
            lines.append(item.marker * item.marker[0].isdigit() + text)
    return "\n".join(lines)


def to_text(blocks: Iterable[Block]) -> str:
    """Plain text: a line for each paragraph, heading and table row, with tabs between cells. Code stays as it is."""
    return "\n".join(filter(None, map(_block_text, blocks)))


def to_markdown(blocks: Iterable[Block]) -> str:
    """CommonMark, with pipe tables and `$` around formulas. Text that looks like Markdown or HTML is escaped."""
    lines: list[str] = []
    before: tuple[Container, ...] = ()
    markers: dict[Container, str] = {}
    for block in blocks:
        if not (markdown := _block_markdown(block)):
            continue
        within = block.within
        if not within:
            lines += ("", markdown) if lines else (markdown,)
            before = ()
            continue
        shared = 0
        while shared < min(len(before), len(within)) and before[shared] == within[shared]:
            shared += 1
        if lines and not _follows_closely(before, within, shared):
            lines.append(_indent(within[:shared]).rstrip())
        first, *rest = markdown.split("\n")
        if shared < min(len(before), len(within)):
            markers[within[shared]] = _marker(within[shared], markers.get(before[shared], before[shared].marker))
        opened = "".join([markers.get(each, each.marker) for each in within[shared:]])
        lines.append(_indent(within[:shared]) + opened + first)
        if rest:
            indent = _indent(within)
            lines += [indent + line if line else indent.rstrip() for line in rest]
        before = within
    return "\n".join(lines)


def plain(content: Inline) -> str:
    """The words alone."""
    if isinstance(content, str):
        return content
    return " ".join("".join([text for text, style, _ in content if style not in _UNSAID]).split())


def _block_text(block: Block) -> str:
    if isinstance(block, Code):
        return block.text
    if isinstance(block, Table):
        return "\n".join(line for row in block.rows if (line := "\t".join(map(plain, row))).strip())
    return plain(block.content)


def _indent(containers: tuple[Container, ...]) -> str:
    return "".join(marker if marker == QUOTE else " " * len(marker) for marker, _ in containers)


def _marker(item: Container, above: str) -> str:
    """Markdown counts on from a list's first number. Another delimiter begins a new list, and so keeps the number."""
    if not (item.marker[0].isdigit() and above[0].isdigit()):
        return item.marker
    is_next = int(item.marker[:-2]) == int(above[:-2]) + 1
    return item.marker[:-2] + (above[-2:] if is_next else ") " if above[-2] == "." else ". ")


def _follows_closely(before: tuple[Container, ...], within: tuple[Container, ...], shared: int) -> bool:
    """Whether a block opens a list item that needs no blank line above it."""
    if not before or shared == len(within) or (marker := within[shared].marker) == QUOTE:
        return False
    if shared == len(before):
        return marker in (BULLET, "1. ")  # no other number may interrupt a paragraph
    return before[shared].marker[-2] == marker[-2]


def _block_markdown(block: Block) -> str:
    if isinstance(block, Code):
        fence = _ticks_around(block.text, 3)
        language = block.language if _LANGUAGE.fullmatch(block.language) else ""
        code = block.text.replace("\r\n", "\n").replace("\r", "\n")
        return f"{fence}{language}\n{code}\n{fence}" if code.strip() else ""
    if isinstance(block, Table):
        return _table_markdown(block.rows)
    if not (line := _inline_markdown(block.content)):
        return ""
    if isinstance(block, Heading):
        return "#" * min(max(block.level, 1), 6) + " " + _CLOSING_HASHES.sub(_backslashed, line)
    if len(block.content) == 1 and isinstance(only := block.content[0], Span) and only.style is Style.FORMULA:
        return f"${line}$"
    start = _BLOCK_START.match(line)
    return f"{start[0]}\\{line[start.end() :]}" if start else line


def _table_markdown(rows: Sequence[Sequence[Inline]]) -> str:
    if not (width := max(map(len, rows), default=0)):
        return ""
    cells = [[_inline_markdown(cell).replace("|", "\\|") for cell in row] for row in rows]
    cells[0] += [""] * (width - len(cells[0]))  # cells beyond the head's width would be lost
    cells.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _inline_markdown(content: Inline) -> str:
    if isinstance(content, str):
        return _escape_prose(content).strip()
    parts: list[str] = []
    link = ""
    for text, style, url in _merged(content):
        target = "" if style is Style.PICTURE else url
        if target != link:
            if link:
                parts.append(f"]({_destination(link)})")
            if target:
                if parts and parts[-1].endswith("!"):
                    parts[-1] = parts[-1][:-1] + "\\!"
                parts.append("[")
            link = target
        if style is Style.TEXT:
            parts.append(_escape(text) if link else _escape_prose(text))
        elif style is Style.STRUCK:
            parts.append(f"~~{_escape(text)}~~")
        elif style is Style.CODE:
            ticks, space = _ticks_around(text, 1), " " * ("`" in text)
            parts.append(f"{ticks}{space}{text}{space}{ticks}")
        elif style is Style.FORMULA:
            parts.append(f"${_inert_tex(text)}$")
        else:
            parts.append(f"![{_escape(text)}]({_destination(url)})")
    if link:
        parts.append(f"]({_destination(link)})")
    return "".join(parts).strip()


def _merged(spans: tuple[Span, ...]) -> list[Span]:
    """Joins neighbours of one style, since markup could form across their border."""
    merged: list[Span] = []
    for span in spans:
        if span.style is Style.PICTURE:
            merged.append(span)
        elif merged and merged[-1][1:] == span[1:]:
            merged[-1] = Span(merged[-1].text + span.text, span.style, span.url)
        elif span.text:
            merged.append(span)
    return merged


def _escape(text: str) -> str:
    return _MARKUP.sub(_backslashed, text)


def _escape_prose(text: str) -> str:
    """A reader links a bare URL with its escapes, so one that would need any stands in angle brackets."""
    if "://" not in text:
        return _escape(text)
    pieces = _BARE_URL.split(text)
    return "".join(f"<{each}>" if at % 2 and _MARKUP.search(each) else _escape(each) for at, each in enumerate(pieces))


def _backslashed(sign: re.Match[str]) -> str:
    return "\\" + sign[0]


def _ticks_around(code: str, fewest: int) -> str:
    longest = max(map(len, _TICKS.findall(code))) if "`" in code else 0
    return "`" * max(fewest, longest + 1)


def _destination(url: str) -> str:
    return _ENTITY.sub(_backslashed, _UNSAFE_IN_URL.sub(lambda sign: quote(sign[0]), url))


def _inert_tex(tex: str) -> str:
    """TeX in which a reader that knows no formulas finds no tag, link or code. Spaces mean nothing to TeX."""
    return _TAG_OR_LINK.sub(r"\g<0> ", _ENDS_FORMULA.sub(lambda sign: sign[1] or f"\\{sign[0]}", tex))
