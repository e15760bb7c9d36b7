"""Gives the lines of a body their shape back, as typed blocks. Only kept pages need it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise

from selectolax.lexbor import LexborNode

from topiccrawl.extraction.anchors import anchor_at
from topiccrawl.extraction.blocks import Block, Code, Heading, Inline, Paragraph, Span, Style, Table, plain
from topiccrawl.extraction.html.code import code_language, code_text, names_language
from topiccrawl.extraction.html.contexts import Context, Contexts
from topiccrawl.extraction.html.inline import SPACE, InlineReader, may_have_tex, tidied, with_tex
from topiccrawl.extraction.html.layout import Layout, Line, tidy
from topiccrawl.extraction.html.pictures import stands_apart
from topiccrawl.extraction.html.tables import Grid, data_grid

_LONGEST_HEADING = 300  # bytes: some sites set whole paragraphs in a heading's tag
_LONGEST_REPEAT = 100  # characters: a longer cell that spans rows is written in the first only
_PICTURE_REACH = 2  # lines, such as a caption and a credit, between the body and a picture before or after it
_WHOLE_TABLE = 0.5  # with this share of its lines in the body, even a table without a head has all its rows there
_NO_CONTEXT = Context()


def read_blocks(layout: Layout, chosen: list[Line], base: str, encoding: str = "utf-8") -> list[Block]:
    """The blocks of the chosen lines, with the pictures among them. Code and table rows come whole or not at all."""
    blocks = list(_BlockReader(layout, chosen, InlineReader(base, encoding, layout.formulas)).read())
    # A list item or a quote around the whole body is the page's layout.
    while len(blocks) > 1 and blocks[0].within and all(block.within[:1] == blocks[0].within[:1] for block in blocks):
        blocks = [replace(block, within=block.within[1:]) for block in blocks]
    return blocks


class _BlockReader:
    def __init__(self, layout: Layout, chosen: list[Line], inline: InlineReader) -> None:
        self._layout, self._chosen, self._inline = layout, chosen, inline
        self._contexts = Contexts()
        self._numbers = {id(line.nodes): number for number, line in enumerate(layout.lines)}
        self._placed = _without_language_labels([(line, self._context(line)) for line in chosen])
        self._pictures = self._body_pictures()
        root = next((line.nodes[0].parser for line in chosen if line.nodes), None)
        self._has_terms = bool(root and root.css_first("dt"))

    def read(self) -> Iterator[Block]:
        written: set[int] = set()  # blocks of code
        grid_of = cache(data_grid)  # the tables inside a layout table split it into many runs
        for _, run in groupby(self._placed, lambda placed: placed[1].cell and id(placed[1].table)):
            placed = list(run)
            first, context = placed[0]
            if context.cell and context.table and (grid := grid_of(context.table)):
                yield from self._pictures_before(self._numbers.get(id(first.nodes), -1), context.table)
                if table := self._table(context, grid, [line for line, _ in placed]):
                    yield table
                    continue
            for line, context in placed:
                if self._pictures:
                    yield from self._pictures_before(self._numbers.get(id(line.nodes), -1))
                if context.is_line_numbers:
                    continue
                if (listing := context.listing) is None:
                    yield self._prose(line, context)
                elif listing.mem_id not in written:
                    written.add(listing.mem_id)
                    yield Code(code_text(listing), code_language(listing), context.within)
        yield from self._pictures_before(len(self._layout.lines))

    def _context(self, line: Line) -> Context:
        return self._contexts.of(line.nodes[0]) if line.nodes else _NO_CONTEXT

    def _prose(self, line: Line, context: Context) -> Block:
        content = self._content(line, context)
        if context.level and line.size <= _LONGEST_HEADING:
            return Heading(content, context.level, context.within, anchor_at(line.nodes[0], (f"h{context.level}",)))
        term = anchor_at(line.nodes[0], ("dt",)) if context.within and self._has_terms else None
        return Paragraph(content, context.within, term or None)

    def _content(self, line: Line, context: Context) -> Inline:
        nodes = line.nodes
        if (
            len(nodes) == 1
            and not (context.href or context.is_code or context.is_struck or may_have_tex(line.text))
            and nodes[0].is_text_node
        ):
            return line.text
        contexts = [context, *map(self._contexts.of, nodes[1:])]
        has_elements = not all(node.is_text_node for node in nodes) or any(each.is_struck for each in contexts)
        if has_elements or any(each.href or each.is_code for each in contexts):
            spans = tidied(map(self._inline.span, nodes, contexts))
            if has_elements or plain(spans) == line.text:
                return with_tex(spans) if may_have_tex(line.text) else spans
        return with_tex((Span(line.text),)) if may_have_tex(line.text) else line.text

    def _table(self, context: Context, grid: Grid, chosen: list[Line]) -> Table | None:
        """The rows that have chosen lines. None if those are one column of several, as a forum's posts are."""
        lines = self._lines_of_table(chosen, context.table)
        chosen_nodes = {id(line.nodes) for line in chosen}
        taken: set[int] = set()  # the cells that have chosen text
        spans: dict[int, list[Span]] = defaultdict(list)
        for nodes in {id(line.nodes): line.nodes for line in lines}.values():
            cell_id = 0
            for node in nodes:
                if node.is_text_node or node.tag not in ("td", "th"):
                    inner = self._contexts.of(node)
                    spans[cell_id := inner.cell].append(self._inline.span(node, inner))
                    if id(nodes) in chosen_nodes:
                        taken.add(cell_id)
            spans[cell_id].append(SPACE)
        taken.discard(0)
        ids = [[cell.mem_id if cell else 0 for cell in row] for row in grid]
        columns = {column for row in ids for column, cell in enumerate(row) if cell in taken}
        has_head = any(cell and cell.tag == "th" for cell in grid[0])
        is_whole = has_head or len(chosen) >= _WHOLE_TABLE * len(lines)
        if not columns or (len(columns) == 1 < len(ids[0]) and not has_head):
            return None
        while self._pictures and (inner := self._contexts.of(self._pictures[-1][1])).table is context.table:
            spans[inner.cell].append(self._inline.span(self._pictures.pop()[1], inner))
        cells = {cell: _cell_content(found) for cell, found in spans.items() if cell}
        rows = []
        for number, row in enumerate(ids):
            if (is_whole or not number or not taken.isdisjoint(row)) and any(map(cells.get, row)):
                rows.append([cells.get(cell, "") for cell in row])
                for cell in set(row).intersection(*ids[number + 1 : number + 2]):
                    if len(plain(cells.get(cell, ""))) > _LONGEST_REPEAT:
                        del cells[cell]
        return Table(rows, context.within)

    def _lines_of_table(self, chosen: list[Line], table: LexborNode | None) -> list[Line]:
        """The chosen lines, and the table's other lines that are shown."""
        lines = self._layout.lines
        if (start := self._numbers.get(id(chosen[0].nodes))) is None:
            return chosen
        end = start
        while start and self._context(lines[start - 1]).table is table:
            start -= 1
        while end < len(lines) and self._context(lines[end]).table is table:
            end += 1
        taken = {id(line.nodes) for line in chosen}
        return [line for line in lines[start:end] if not line.boilerplate or id(line.nodes) in taken]

    def _body_pictures(self) -> list[tuple[int, LexborNode]]:
        """The pictures among the lines of the body, each with the number of the next line. The last is first."""
        numbers = [self._numbers[id(line.nodes)] for line in self._chosen if id(line.nodes) in self._numbers]
        if not numbers or not self._layout.pictures:
            return []
        near = {number + step for number in numbers for step in range(-_PICTURE_REACH, _PICTURE_REACH + 2)}
        holders = set(self._contexts.inside) - self._outside_body()
        return [
            (number, picture)
            for number, picture in reversed(self._layout.pictures)
            if number in near and not stands_apart(picture, holders) and not self._is_icon(picture, number)
        ]

    def _is_icon(self, picture: LexborNode, number: int) -> bool:
        """Whether the picture only stands for the label that follows it, as `[Warning]` does for "Warning"."""
        return any(
            picture.attributes.get("alt") == f"[{line.text}]" for line in self._layout.lines[number : number + 1]
        )

    def _outside_body(self) -> set[int]:
        """The elements around the innermost one that holds the whole body."""
        ends = [line.nodes[0] for line in self._chosen if line.nodes]
        around_last = {element.mem_id for element in _ancestors(ends[-1])}
        common = [element.mem_id for element in _ancestors(ends[0]) if element.mem_id in around_last]
        return set(common[2 if len(ends) == 1 else 1 :])

    def _pictures_before(self, number: int, table: LexborNode | None = None) -> Iterator[Block]:
        """Takes the pictures up to a line, and stops at those in the table."""
        while self._pictures and self._pictures[-1][0] <= number:
            context = self._contexts.of(self._pictures[-1][1])
            if table is not None and context.table is table:
                return
            span = self._inline.span(self._pictures.pop()[1], context)
            if span.url or span.style is Style.FORMULA:
                yield Paragraph((span,), context.within)


def _without_language_labels(placed: list[tuple[Line, Context]]) -> list[tuple[Line, Context]]:
    """Leaves out a label such as `sh` above a block of code, because the fence names the language."""
    labels = {
        id(line)
        for (line, own), (_, below) in pairwise(placed)
        if below.listing is not None and own.listing is None and line.tag == "div"
        if names_language(line.text, below.listing)
    }
    return [each for each in placed if id(each[0]) not in labels] if labels else placed


def _cell_content(spans: list[Span]) -> Inline:
    if len(spans) == 1 and spans[0].style is Style.TEXT and not (spans[0].url or may_have_tex(spans[0].text)):
        return tidy(spans[0].text)
    return with_tex(tidied(spans))


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while (parent := node.parent) is not None:
        yield (node := parent)
