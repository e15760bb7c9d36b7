"""A document's body as text and as Markdown, and the cuts and joins that change both alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CODE_OR_TABLE = ("fence", "code_block", "table_open")
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def as_paragraphs(text: str) -> str:
    """A text's lines as Markdown paragraphs, in which nothing starts HTML or a link. The `pages` view does the same."""
    escaped = text.replace("\\", "\\\\").replace("<", "\\<").replace("](", "]\\(").replace("]:", "]\\:")
    return escaped.replace("\n", "\n\n")


class _Line(NamedTuple):
    number: int
    source: str | None  # its inline Markdown; None stands for a whole code block or table


@dataclass(frozen=True, slots=True)
class Body:
    """The same content in two forms. Without `own_markdown`, the Markdown is the text's paragraphs."""

    text: str
    own_markdown: str | None = None

    @property
    def markdown(self) -> str:
        """The Markdown that users get."""
        return self.own_markdown or as_paragraphs(self.text)

    @property
    def stored_markdown(self) -> str | None:
        """None where the `pages` view gives the same from the text, so that plain prose is stored once."""
        return self.own_markdown if self.own_markdown and self.own_markdown != as_paragraphs(self.text) else None

    def without(self, head: int, tail: int = 0) -> "Body":
        """The body without so many lines of text at its start and its end, unless that leaves none.

        A cut stops early at a code block, at a table, and at a line that the Markdown does not have in that place.
        """
        lines = self.text.split("\n")
        if not 0 < head + tail < len(lines):
            return self
        if not (markdown := self.stored_markdown):
            return Body("\n".join(lines[head : len(lines) - tail]))
        source = markdown.split("\n")
        spans = list(pairwise([*_block_starts(source), len(source)]))
        forwards = (line for span in spans for line in _content_lines(source, *span))
        backwards = (line for span in reversed(spans) for line in reversed(list(_content_lines(source, *span))))
        first, last = _matching(lines[:head], forwards), _matching(lines[::-1][:tail], backwards)
        # What is indented under a list item cannot stand without it.
        while first and next(filter(None, source[first[-1] + 1 :]), "").startswith(" "):
            first.pop()
        # Nor can a term, such as "Returns:", stand without the definition that is indented under it.
        last = list(takewhile(lambda number: not source[number].startswith(" "), last))
        text = "\n".join(lines[len(first) : len(lines) - len(last)])
        return Body(text, _without_lines(source, {*first, *last}))


def joined(pages: Sequence[Body]) -> Body:
    """An article's pages as one body, without the lead-in that each of them repeats."""
    lead, bodies = pages[0].text.split("\n"), [pages[0]]
    for page in pages[1:]:
        pairs = enumerate(zip(lead, page.text.split("\n"), strict=False))
        bodies.append(page.without(next((number for number, (one, other) in pairs if one != other), 0)))
    return Body("\n".join(body.text for body in bodies), "\n\n".join(body.markdown for body in bodies))


@cache
def _parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default")
    return parser if inline else parser.disable("inline")


def _block_starts(source: Sequence[str]) -> Iterator[int]:
    """The lines at which parsing can begin, so that only the ends of a long document need it."""
    fence = ""
    for number, line in enumerate(source):
        if fence:
            fence = "" if line.startswith(fence) and not line.rstrip().strip(fence[0]) else fence
        elif line:
            if number == 0 or not (source[number - 1] or line[0].isspace()):
                yield number
            fence = opened[0] if (opened := _FENCE.match(line)) else ""


def _content_lines(source: Sequence[str], start: int, end: int) -> Iterator[_Line]:
    """The lines of the headings and paragraphs, also in lists and quotes, and one for each code block or table."""
    before = ""
    for token in _parser(inline=False).parse("\n".join(source[start:end])):
        if token.type in _CODE_OR_TABLE and token.map:
            yield _Line(start + token.map[0], None)
        elif before in ("paragraph_open", "heading_open") and token.map:
            yield from (_Line(*line) for line in enumerate(token.content.split("\n"), start + token.map[0]))
        before = token.type


def _matching(text_lines: Sequence[str], content: Iterable[_Line]) -> list[int]:
    """The numbers of the Markdown's lines that say the same as these, up to the first that differs."""
    numbers: list[int] = []
    for number, source in content if text_lines else ():
        if source is None:
            break
        tokens = _parser(inline=True).parseInline(source)[0].children or ()
        words = "".join(token.content for token in tokens if token.type != "image")
        if not words.strip():  # a picture has no line in the text
            continue
        own, wanted = (_NOT_A_LETTER_OR_DIGIT.sub("", line) for line in (words, text_lines[len(numbers)]))
        if own != wanted:
            break
        numbers.append(number)
        if len(numbers) == len(text_lines):
            break
    return numbers


def _without_lines(source: Sequence[str], dropped: set[int]) -> str:
    """Markdown without these lines, and without the blank lines that set them apart."""
    kept: list[str] = []
    for number, line in enumerate(source):
        is_spare = number - 1 in dropped and not line.strip("> ") and not (kept and kept[-1].strip("> "))
        if number not in dropped and not is_spare:
            kept.append(line)
    while kept and not kept[-1].strip("> "):
        kept.pop()
    return "\n".join(kept).rstrip()
