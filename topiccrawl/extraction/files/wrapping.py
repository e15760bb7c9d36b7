"""Makes paragraphs and list items of lines that were wrapped at a margin, as in a PDF or a text file."""

import re
from collections.abc import Iterable, Iterator, Set

from topiccrawl.extraction.blocks import BULLET, Container, Paragraph
from topiccrawl.text.normalize import HAN, has_han

_FULL_LINE = 0.8  # share of the usual width: a line this long was wrapped, so its paragraph continues
_NARROWEST_COLUMN = 24  # columns: shorter lines of one width are more often a list
_HAN_WIDTH = 2
_BULLET = re.compile(r"[•●▪■◆◦\uf0a7\uf0b7\uf06c\uf06e]\s*(?=\S)|[-*]\s+(?=\S)")  # with those of symbol fonts
_LAST_WORD, _FIRST_WORD = re.compile(r"(?<![\w-])([A-Z]?[a-z]+)-$"), re.compile(r"[a-z]+(?![\w-])")
_COMPOUNDING = frozenset("well self non high low long short full half cross real open two three third".split())  # noqa: SIM905
_NUMERAL = "[一二三四五六七八九十百零]{1,5}"
_NUMBERED = re.compile(rf"第{_NUMERAL}[章节条節條] |{_NUMERAL}、|[（(]{_NUMERAL}[）)]|\d{{1,2}}[.)] (?=[^a-z])")
_UNSPACED = re.compile(r"[^\x00-\u2e7f\uac00-\ud7af]")  # scripts with no spaces between words; Korean has them
_CELL_GAP = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")


def width_of(line: str) -> int:
    """The columns that a line takes. A Chinese character takes two, as it takes two bytes in GBK."""
    return len(line.encode("gbk", "replace"))


def usual_width(lines: Iterable[str]) -> int:
    """The width of a line that reaches the margin."""
    widths = sorted(map(width_of, lines))
    return widths[len(widths) * 3 // 4] if widths else 0


def unwrap(lines: list[str], margin: int, words: Set[str] | None = None) -> Iterator[str]:
    """Joins each wrapped line to the next. No line may be empty. `words` are those of a text that is hyphenated."""
    pieces: list[str] = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        pieces[-1:] = [glued(pieces[-1], line, words)[: -len(line)], line] if pieces else [line]
        if not (after and _continues(before, line, after, margin)):
            yield "".join(pieces)
            pieces = []


def glued(line: str, after: str, words: Set[str] | None = None) -> str:
    """Two lines as one. A hyphen between them goes only if it splits a word, as far as the text's `words` tell."""
    if line[-1] != "-" or line[-2:-1] in " -":
        return line + after if _UNSPACED.search(line[-1] + after[0]) else f"{line} {after}"
    head, tail = _LAST_WORD.search(line[-40:]), _FIRST_WORD.match(after)
    if words is None or not (head and tail) or f"{(first := head[1].lower())}-{tail[0]}" in words:
        return line + after
    is_compound = first + tail[0] not in words and (first in _COMPOUNDING or {first, tail[0]} <= words)
    return line + after if is_compound else line[:-1] + after


def paragraph(text: str, key: int) -> Paragraph:
    """A paragraph, which is a list item if it starts with a bullet. `key` tells it from its neighbours."""
    if bullet := _BULLET.match(text):
        return Paragraph(text[bullet.end() :], (Container(BULLET, key),))
    return Paragraph(text)


def starts_item(line: str) -> bool:
    """Whether a line starts with a bullet or an item's number."""
    return bool(_BULLET.match(line) or _NUMBERED.match(line))


def _is_row(line: str) -> bool:
    """Whether a line is Chinese words with spaces and no punctuation between them, as in a table."""
    if len(gaps := _CELL_GAP.findall(line)) < 2 or "，" in line or "。" in line:
        return False
    return len(gaps) < len(line) / 3  # some PDFs have a space after every character of their prose


def _continues(before: str, line: str, after: str, margin: int) -> bool:
    width = width_of(line)
    if line[-1] == "-" and line[-2:-1].isalnum():
        return True
    if line[-1] in ".!?" or starts_item(after):
        return False
    if _is_row(line) or _is_row(after):
        return False
    # Chinese is set flush, so a line that fills its width goes on, unless the next is indented.
    if line[-1] in "。！？":
        return width >= margin and width == width_of(before) and not 0 < width - width_of(after) <= 2 * _HAN_WIDTH
    if width >= _FULL_LINE * margin:
        return True
    # A narrower column, or text beside a picture, has its own margin, which the lines around it show.
    is_flush = any(abs(width - width_of(other)) <= 2 * _HAN_WIDTH for other in (before, after))
    is_prose = "，" in before + line + after and " " not in line and has_han(line[-1])
    return width >= _NARROWEST_COLUMN and is_flush and is_prose
