"""Makes blocks of the HTML that a file was converted to. Unlike a web page, all of it is body."""

import re
from collections.abc import Iterator
from itertools import count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.blocks import (
    BULLET,
    QUOTE,
    Block,
    Code,
    Container,
    Heading,
    Inline,
    Paragraph,
    Span,
    Style,
    Table,
    plain,
)
from topiccrawl.extraction.files.content import check_size
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.superscripts import lowered, raised
from topiccrawl.urls import resolve

_LEFT_OUT = ["head", "script", "style", "xml", "header", "footer", "rt"]  # a header is that of a printed page
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BREAKS = {*_HEADINGS, "p", "div", "br", "hr", "table", "tr", "td", "th", "ul", "ol", "li", "dt", "dd", "pre"}
_BREAKS |= {"blockquote", "section", "article", "aside", "figure", "details", "summary", "center", "caption"}
_HAS_BREAK = ",".join(sorted(_BREAKS))
FORMULA = "tex-math"  # not of HTML: the reader of Markdown writes it
_SPLIT_SCRIPT = re.compile(r"</(su[pb])>(?:</span><span [^<>]*>)?<\1>")  # Word splits a run wherever it was edited
_NUMBER = re.compile(r"[0-9]{1,6}")
_MAX_SPAN = 1_000  # columns, as in browsers
LONGEST_REPEATED = 100  # characters: a cell that spans rows is repeated in each, so that a row can be read alone

Within = tuple[Container, ...]


def html_blocks(html: str, url: str) -> list[Block]:
    """`url` is the file's own, against which its links are resolved."""
    tree = LexborHTMLParser(_SPLIT_SCRIPT.sub("", html))
    tree.strip_tags(_LEFT_OUT, recursive=True)
    return list(_Converter(url).blocks(tree.body, ())) if tree.body else []


def table_blocks(rows: list[dict[int, Inline]], within: Within = ()) -> Iterator[Block]:
    """A table from its filled cells, by column. Rows and columns that are wholly empty are left out.

    People type a table's title into its first rows. Such rows, of one cell each, become paragraphs above it.
    """
    rows = [row for row in rows if row]
    start = next((number for number, row in enumerate(rows) if len(row) > 1), len(rows))
    if 0 < start < len(rows) and min(rows[start - 1]) > min(rows[start]):
        start -= 1  # the head of one column
    yield from (Paragraph(cell, within) for row in rows[:start] for cell in row.values())
    if columns := sorted({column for row in rows[start:] for column in row}):
        check_size(len(columns) * (len(rows) - start))  # even an empty cell takes a tab
        yield Table([[row.get(column, "") for column in columns] for row in rows[start:]], within)


class _Converter:
    def __init__(self, url: str) -> None:
        self._url = url
        self._keys = count()

    def blocks(self, parent: LexborNode, within: Within) -> Iterator[Block]:
        spans: list[Span] = []
        for node in parent.iter(include_text=True):
            if node.tag in _BREAKS or (node.is_element_node and node.tag != "a" and node.css_first(_HAS_BREAK)):
                if content := _inline(spans):
                    yield Paragraph(content, within)
                spans = []
                yield from self._element_blocks(node, within)
            else:
                spans += self._spans(node)
        if content := _inline(spans):
            yield Paragraph(content, within)

    def _element_blocks(self, node: LexborNode, within: Within) -> Iterator[Block]:
        if node.tag in _HEADINGS:
            if content := _inline(list(self._spans(node))):
                yield Heading(content, _HEADINGS[node.tag], within)
        elif node.tag == "pre":
            language = ((node.css_first("code") or node).attributes.get("class") or "").removeprefix("language-")
            yield Code(node.text().strip("\n"), language, within)
        elif node.tag in ("ul", "ol"):
            numbers = count(_number(node, "start"))
            for item in node.iter():
                marker = f"{next(numbers)}. " if node.tag == "ol" and item.tag == "li" else BULLET
                yield from self.blocks(item, (*within, Container(marker, next(self._keys))))
        elif node.tag == "blockquote":
            yield from self.blocks(node, (*within, Container(QUOTE, next(self._keys))))
        elif node.tag == "table":
            yield from self._table(node, within)
        else:
            yield from self.blocks(node, within)

    def _table(self, table: LexborNode, within: Within) -> Iterator[Block]:
        rows: list[list[LexborNode]] = []
        for part in table.iter():
            if part.tag == "caption":
                yield from self.blocks(part, within)
            else:
                rows += [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in part.iter()]
        if all(len(cells) <= 1 for cells in rows):  # a frame around text
            yield from (block for cells in rows for cell in cells for block in self.blocks(cell, within))
            return
        grid: list[dict[int, Inline]] = [{} for _ in rows]
        free_from: dict[int, int] = {}  # for each column, the first row that no merged cell covers
        size = 0
        for number, cells in enumerate(rows):
            column = 0
            for cell in cells:
                while free_from.get(column, 0) > number:
                    column += 1
                if content := _inline(list(self._spans(cell))):
                    height = _number(cell, "rowspan") if len(plain(content)) <= LONGEST_REPEATED else 1
                    spanned = grid[number : number + (height or 1)]
                    check_size(size := size + len(spanned) * (len(plain(content)) + 1))
                    for row in spanned:
                        row[column] = content
                end = column + min(_number(cell, "colspan") or 1, _MAX_SPAN)
                free_from.update(dict.fromkeys(range(column, end), number + _number(cell, "rowspan")))
                column = end
        yield from table_blocks(grid, within)

    def _spans(self, node: LexborNode, link: str = "") -> Iterator[Span]:
        """The text of a node on one line."""
        if node.is_text_node:
            yield Span(node.text_content or "", url=link)
        elif node.tag == "code":
            yield Span(node.text(), Style.CODE, link)
        elif node.tag in ("sup", "sub") and not node.css_first("a"):
            yield Span(raised(node.text()) if node.tag == "sup" else lowered(node.text()), url=link)
        elif node.tag in ("del", "s", "strike") or "line-through" in (
            (node.is_element_node and node.attrs.get("style")) or ""
        ):
            yield Span(node.text(), Style.STRUCK)
        elif node.tag == FORMULA:
            yield Span(node.text(), Style.FORMULA)
        elif node.tag == "img":
            if address := self._address(node, "src"):
                yield Span(node.attributes.get("alt") or "", Style.PICTURE, address)
        elif node.is_element_node:
            link = self._address(node, "href") if node.tag == "a" else link
            gap = [Span(" ", url=link)] * (node.tag in _BREAKS)
            yield from gap
            for child in node.iter(include_text=True):
                yield from self._spans(child, link)
            yield from gap

    def _address(self, node: LexborNode, name: str) -> str:
        value = node.attributes.get(name) or "#"
        return "" if value.startswith("#") else resolve(value, self._url) or ""


def _number(node: LexborNode, name: str) -> int:
    digits = _NUMBER.match(node.attributes.get(name) or "")
    return int(digits[0]) if digits else 1


def _inline(spans: list[Span]) -> Inline:
    """The spans with single spaces, or a plain string if they are text alone."""
    if all(span.style is Style.TEXT and not span.url for span in spans):
        return tidy("".join(span.text for span in spans))
    tidied: list[Span] = []
    for span in spans:
        text = tidy(f"|{span.text}|")[1:-1]  # a space at either end parts it from its neighbour
        tidied.append(span._replace(text=text.lstrip() if not tidied or tidied[-1].text.endswith(" ") else text))
    content = tuple(span for span in tidied if span.text or span.style is Style.PICTURE)
    return content if plain(content) or any(span.style in (Style.PICTURE, Style.STRUCK) for span in content) else ""
