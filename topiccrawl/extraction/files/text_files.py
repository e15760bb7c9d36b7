"""Reads plain text, Markdown and RTF files."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from w3lib.encoding import html_to_unicode, http_content_type_encoding

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block, Code, Heading, Inline, plain
from topiccrawl.extraction.files.content import Content, check_length
from topiccrawl.extraction.files.html_blocks import html_blocks, table_blocks
from topiccrawl.extraction.files.wrapping import paragraph, unwrap, usual_width
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.records import HttpResponse, Reason
from topiccrawl.text.normalize import HAN, has_han

_WRAPPED_WIDTHS = range(56, 101)  # columns; in a file of shorter or longer lines, each line is a paragraph
_SERVER_DEFAULTS = ("utf-8", "cp1252")  # servers declare these for all their files, whatever the bytes
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f]")  # with a terminal's colour codes
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
_INDENTED = re.compile(r"(?: {4}|\t)\s*\S")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\s*[\w-]+:)(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_STATED_TITLE = re.compile(r"^title:[ \"']*(.*?)[ \"']*$", re.MULTILINE)
_BREAK_IN_CHINESE = re.compile(f"(?<=[{HAN}，。、；：])\n(?=[{HAN}])")
_CODE_BLOCK = re.compile(r"(<pre\b.*?</pre>)", re.DOTALL)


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


def read_markdown(response: HttpResponse) -> Content:
    """The title is that of the front matter, or else the heading that opens the file."""
    from markdown_it import MarkdownIt

    source, title = check_length(decoded(response)), ""
    if front := _FRONT_MATTER.match(source):
        source, title = source[front.end() :], "".join(_STATED_TITLE.findall(front[1])[:1])
    parts = _CODE_BLOCK.split(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))
    parts[::2] = [_BREAK_IN_CHINESE.sub("", part) for part in parts[::2]]
    blocks = html_blocks("".join(parts), response.url)
    if not title and blocks and isinstance(blocks[0], Heading):
        title = plain(blocks[0].content)
    return Content(title, blocks)


def read_rtf(body: bytes) -> Content:
    """Raises UnreadableError for a broken file."""
    from striprtf.striprtf import rtf_to_text

    try:
        text = rtf_to_text(body.decode("latin-1"), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError):
        raise UnreadableError(Reason.BROKEN, "the RTF file is broken") from None
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes a rare character as a pair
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
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
        heading = Heading(tidy(lines[0]), "=-~".index(lines[1][0]) + 1)
        return [heading, *_passage_blocks(lines[2:], margin, first_key + 1)]
    if sum("\t" in line.strip() for line in lines) > len(lines) / 2:
        return list(tabbed_blocks(lines))
    if any(_INDENTED.match(line) and not has_han(line) for line in lines[1:]):  # Chinese indents each paragraph
        return [Code("\n".join(lines))]
    texts = [text for line in lines if (text := tidy(line))]
    if margin in _WRAPPED_WIDTHS:
        texts = list(unwrap(texts, margin))
    return [paragraph(text, key) for key, text in enumerate(texts, first_key)]
