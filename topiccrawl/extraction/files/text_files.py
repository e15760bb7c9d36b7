"""Reads plain text and RTF files."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from w3lib.encoding import html_to_unicode, http_content_type_encoding

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block, Code, Heading, Inline
from topiccrawl.extraction.files.content import Content, check_length
from topiccrawl.extraction.files.html_blocks import table_blocks
from topiccrawl.extraction.files.wrapping import paragraph, starts_item, unwrap, usual_width
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.superscripts import lowered, raised
from topiccrawl.records import HttpResponse, Reason
from topiccrawl.text.normalize import has_han

_WRAPPED_WIDTHS = range(56, 101)  # columns; in a file of shorter or longer lines, each line is a paragraph
_SERVER_DEFAULTS = ("utf-8", "cp1252")  # servers declare these for all their files, whatever the bytes
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f]")  # with a terminal's colour codes
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
_INDENTED = re.compile(r"(?: {4}|\t)\s*\S")
_WORD = re.compile(r"[(\"'“‘]*[^\W_]+(?:[-'’.,/][^\W_]+)*[)\"'”’.,;:!?%]*|[-–—*•]")
_SENTENCE_END = re.compile(r"[.!?][)\"'”’]*$")
_PROSE_WORDS = 0.9  # share of a passage's words that have none of code's signs
_PROSE_LINE = 8  # words
_RTF_STRUCK = re.compile(
    r"\{(?:\s*\\[a-z]+-?\d*){0,30}?\s*\\strike(?:d?1)?\b(?:(?!\\strike0|\\par\b|\\cell)[^{}]){0,5000}\}"
)
_RTF_SCRIPT = re.compile(r"(\\(super|sub)\b(?:\s*\\(?!nosupersub|plain)[a-z]+-?\d*){0,20}\s*)([-+.0-9]+)(?=[}\\])")


def decoded(response: HttpResponse) -> str:
    """The file's text, with `\\n` at the end of each line."""
    header = response.header("Content-Type")
    declared = None if http_content_type_encoding(header) in _SERVER_DEFAULTS else header
    text = html_to_unicode(declared, response.body, url=response.url)[1]
    return _CONTROL.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def read_text(response: HttpResponse) -> Content:
    """Finds paragraphs, underlined headings, bullets, indented code, and tables with tabs between their cells."""
    lines = [line.rstrip(" ") for line in textwrap.dedent(check_length(decoded(response))).splitlines()]
    margin = usual_width(line for line in lines if line.strip())
    blocks: list[Block] = []
    for is_filled, group in groupby(lines, lambda line: bool(line.strip())):
        if is_filled:
            blocks += _passage_blocks(list(group), margin, len(blocks))
    return Content("", blocks)


def read_rtf(body: bytes) -> Content:
    """Raises UnreadableError for a broken file."""
    from striprtf.striprtf import rtf_to_text

    try:
        text = rtf_to_text(_RTF_SCRIPT.sub(_rtf_script, _RTF_STRUCK.sub("", body.decode("latin-1"))), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError):
        raise UnreadableError(Reason.BROKEN, "the RTF file is broken") from None
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes a rare character as a pair
    text = _CONTROL.sub("", text)
    # striprtf ends each cell with a bar. Other tabs only indent.
    lines = (
        line[:-1].replace("|", "\t") if line.endswith("|") else line for line in text.replace("\t", " ").split("\n")
    )
    return Content("", list(tabbed_blocks(lines)))


def tabbed_blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Tables of the lines that have tabs between their cells, and a paragraph of each other line."""
    for is_table, run in groupby(enumerate(lines), lambda numbered: "\t" in numbered[1]):
        if is_table:
            yield from table_blocks([_filled_cells(line) for _, line in run])
        else:
            yield from (paragraph(text, key) for key, line in run if (text := tidy(line)))


def _filled_cells(line: str) -> dict[int, Inline]:
    return {column: text for column, cell in enumerate(line.split("\t")) if (text := tidy(cell))}


def _passage_blocks(lines: list[str], margin: int, first_key: int) -> list[Block]:
    """The blocks of the lines between two blank ones."""
    headings: list[Block] = []
    for title, underline in zip(lines[::2], lines[1::2], strict=False):
        if not _UNDERLINE.fullmatch(underline):
            break
        headings.append(Heading(tidy(title), "=-~".index(underline[0]) + 1))
    if headings:
        return [*headings, *_passage_blocks(lines[2 * len(headings) :], margin, first_key + len(headings))]
    if sum("\t" in line.strip() for line in lines) > len(lines) / 2:
        return list(tabbed_blocks(lines))
    if _is_code(lines):
        return [Code("\n".join(lines))]
    texts = [text for line in lines if (text := tidy(line))]
    if margin in _WRAPPED_WIDTHS:
        indent = min((len(line) - len(line.lstrip()) for line in lines[1:]), default=0)
        texts = list(unwrap(texts, max(margin - indent, _WRAPPED_WIDTHS.start // 2)))
    return [paragraph(text, key) for key, text in enumerate(texts, first_key)]


def _is_code(lines: list[str]) -> bool:
    """Whether a passage is indented, and is neither sentences nor a list."""
    if not any(_INDENTED.match(line) and not has_han(line) for line in lines[1:]):  # Chinese indents each paragraph
        return False
    words = " ".join(lines).split()
    if sum(bool(_WORD.fullmatch(word)) or not word.isascii() for word in words) < _PROSE_WORDS * len(words):
        return True
    is_list = all(starts_item(line.strip()) for line in lines[1:])
    return not (is_list or _SENTENCE_END.search(lines[-1]) or len(words) >= _PROSE_LINE * len(lines))


def _rtf_script(script: re.Match[str]) -> str:
    text = raised(script[3]) if script[2] == "super" else lowered(script[3])
    return script[1] + "{\\uc1" + "".join(f"\\u{ord(sign)}?" for sign in text) + "}"
