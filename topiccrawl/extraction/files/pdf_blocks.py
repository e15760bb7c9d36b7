"""Makes our blocks of liteparse's. Its paragraphs lose hyphens and join Chinese ones, so we join their lines."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, dropwhile, groupby, takewhile
from typing import Any

from topiccrawl.extraction.blocks import BULLET, Block, Code, Container, Heading, Inline, Paragraph, Table
from topiccrawl.extraction.files.html_blocks import table_blocks
from topiccrawl.extraction.files.wrapping import glued, paragraph, unwrap, usual_width
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.text.normalize import has_han, without_radicals

HEADLINE_SIZE = 1.15
MARGIN = 0.1  # of a page's height, in which a running header or footer stands
_PAGE_NUMBER = re.compile(
    r"[-—– ]*\d{1,4}(?: ?/ ?\d+)?[-—– ]*|第 ?\d+ ?[页頁](?:[ ,，/]*共 ?\d+ ?[页頁])?|[Pp]age \d+(?: of \d+)?"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_NOT_LETTER = re.compile(r"[\W_]+")
_keys = count()


@dataclass(slots=True)
class _Line:
    text: str
    x: float
    y: float  # of its middle
    is_running: bool = False


class PdfPage:
    """One page, as liteparse has read it."""

    def __init__(
        self, page: Any, scripts: list[tuple[str, str, str]], bookmarks: Mapping[str, int], words: Set[str]
    ) -> None:
        self.number: int = page.page_num
        self._page, self._bookmarks, self._words = page, bookmarks, words
        self._scripts = [
            (re.compile(rf"({' ?'.join(map(re.escape, a)) or '^'}) ?{re.escape(b)}"), c) for a, b, c in scripts
        ]
        items = [_Line(text, each.x, each.y + each.height / 2) for each in page.text_items if (text := tidy(each.text))]
        self._items = sorted(items, key=lambda item: item.y)
        self.edges = [item for item in items if not MARGIN < item.y / page.height < 1 - MARGIN]

    def outermost(self) -> list[_Line]:
        """The pieces of its first and last lines that stand in the margin."""
        return [item for item in self.edges if min(item.y - self._items[0].y, self._items[-1].y - item.y) < 3]

    def headline(self) -> str:
        """The first lines in its largest type, if that is clearly larger than its text's."""
        items = [each for each in self._page.text_items if each.font_size and any(map(str.isalpha, each.text))]
        sizes = sorted(each.font_size for each in items for _ in each.text)
        if not sizes or sizes[-1] < HEADLINE_SIZE * sizes[len(sizes) // 2]:
            return ""
        large = dropwhile(lambda each: each.font_size < sizes[-1], items)
        lines = [tidy(each.text) for each in takewhile(lambda each: each.font_size == sizes[-1], large)]
        return without_radicals(_joined(lines, self._words))

    def blocks(self) -> Iterator[Block]:
        """Its blocks, in the order of reading."""
        blocks = self._page.blocks or ()
        margin = usual_width(line for block in blocks if block.kind == "paragraph" for line in self._lines(block)[0])
        for block in blocks:
            if block.kind == "table":
                yield from self._table(block)
            elif block.lines:
                yield Code("\n".join(line for line in block.lines if not self._is_running(line)))
            elif block.text:
                yield from self._prose(block, margin)

    def _prose(self, block: Any, margin: int) -> Iterator[Block]:
        lines, is_whole = self._lines(block)
        if not lines:
            return
        if block.kind == "heading":
            yield Heading(self._mended(_joined(lines, self._words)), block.level or 1)
        elif block.kind == "list_item":
            text = _joined(lines, self._words).removeprefix(block.marker or "").strip()
            is_plain = block.ordered and re.fullmatch(r"\d{1,6}[.)]", block.marker)
            if block.ordered and not is_plain:
                yield Paragraph(self._mended(f"{block.marker} {text}"))
            else:
                yield Paragraph(
                    self._mended(text), (Container(f"{block.marker[:-1]}. " if is_plain else BULLET, next(_keys)),)
                )
        else:
            for level, run in groupby(lines, lambda line: self._bookmarks.get("".join(line.split()))):
                own = list(run)
                texts = unwrap(own, min(margin, usual_width(own)) if is_whole and len(own) > 3 else margin, self._words)
                yield from (
                    Heading(text, level) if level else paragraph(self._mended(text), next(_keys)) for text in texts
                )

    def _lines(self, block: Any) -> tuple[list[str], bool]:
        """A block's lines as they are printed. If those do not make up its text, that text, and False."""
        text, box = _ESCAPE.sub(r"\1", block.text or ""), block.bbox
        rows: list[list[_Line]] = []
        for item in self._items if box else ():
            if box.y <= item.y <= box.y + box.height and box.x - 1 <= item.x <= box.x + box.width:
                if not rows or item.y - rows[-1][0].y > 4:
                    rows.append([])
                rows[-1].append(item)
        rows = [sorted(row, key=lambda item: item.x) for row in rows]
        printed = _NOT_LETTER.sub("", "".join(item.text for row in rows for item in row))
        if printed not in (_NOT_LETTER.sub("", text), _NOT_LETTER.sub("", f"{block.marker}{text}")):
            return [text] * (not self._is_running(text)), False
        lines = (_spaced([item.text for item in row if not item.is_running], text) for row in rows)
        return [without_radicals(line) for line in lines if line], True

    def _table(self, block: Any) -> Iterator[Block]:
        rows: list[dict[int, Inline]] = [
            {
                column: self._mended(_between_han(text))
                for column, cell in enumerate(row)
                if (text := tidy(_ESCAPE.sub(r"\1", cell.text)))
            }
            for row in (block.header or (), *(block.rows or ()))
        ]
        return table_blocks([row for row in rows if not self._is_running(" ".join(map(str, row.values())))])

    def _is_running(self, text: str) -> bool:
        running = [item.text for item in self.edges if item.is_running]
        return bool(running) and text.strip() in (*running, " ".join(running))

    def _mended(self, text: str) -> str:
        for pattern, script in self._scripts:
            text = pattern.sub(lambda found, script=script: found[1] + script, text)  # type: ignore[misc]
        return text


def without_running_lines(pages: Sequence[PdfPage]) -> None:
    """Marks the page numbers, and what most pages have at the same place of their margins."""

    def shape(item: _Line) -> tuple[str, int]:
        return item.text, round(item.y / 5)

    counts = Counter(each for page in pages for each in set(map(shape, page.edges)))
    for page in pages:
        for item in page.outermost():
            is_repeated = counts[shape(item)] > max(1, len(pages) / 2)
            is_alone = sum(abs(other.y - item.y) < 3 for other in page.edges) <= 3
            item.is_running = is_alone and (is_repeated or _is_page_number(item.text, page.number, len(pages)))


def continued(last: list[Block], block: Block, words: Set[str], *, at_top: bool) -> list[Block]:
    """Joins a sentence that was cut, and a table that runs over a page's end."""
    match last, block:
        case [Paragraph(str(before)) as one], Paragraph(str(after), ()) if before and after and _runs_on(before, after):
            if at_top or (one.within and after[0].isascii()):
                return [replace(one, content=glued(before, after, words))]
        case [Table(rows) as table], Table(more) if at_top and len(rows[0]) == len(more[0]):
            return [replace(table, rows=[*rows, *more[more[0] == rows[0] :]])]
    return [*last, block]


def _is_page_number(text: str, number: int, pages: int) -> bool:
    """A bare number must be near the page's own, unless there are pages to show a sequence."""
    return bool(_PAGE_NUMBER.fullmatch(text)) and (not text.isdecimal() or pages > 1 or int(text) == number)


def _runs_on(before: str, after: str) -> bool:
    if before[-1] in ".!?:。！？：；" or usual_width([before]) < 40:
        return False
    return (
        after[0].islower()
        or before[-1] in ",，、"
        or (has_han(before[-1] + after[0]) and "，" in before)
        or before.rsplit(maxsplit=1)[-1].islower()
    )


def _joined(lines: list[str], words: Set[str]) -> str:
    return reduce(lambda before, after: glued(before, after, words), lines)


def _spaced(pieces: list[str], text: str) -> str:
    """A line from its pieces, with a space where liteparse's text has one."""
    line = "".join(pieces[:1])
    for piece in pieces[1:]:
        line += piece if line[-4:] + piece[:4] in text else f" {piece}"
    return line


def _between_han(text: str) -> str:
    """A cell's wrapped lines are joined with spaces."""
    return re.sub(r"(?<=[\u3400-\u9fff，、（]) (?=[\u3400-\u9fff，、）])", "", text)
