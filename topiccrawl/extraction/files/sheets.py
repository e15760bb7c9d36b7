"""Makes blocks of a workbook's sheets, with the values that their cells show."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from topiccrawl.extraction.blocks import Block
from topiccrawl.extraction.files.containers import Opened
from topiccrawl.extraction.files.html_blocks import html_blocks
from topiccrawl.extraction.files.number_formats import shown
from topiccrawl.extraction.files.text_files import tabbed_blocks

if TYPE_CHECKING:
    from office_oxide import Document

# office-oxide's HTML stops at a sheet's 10,000th row, and takes kilobytes of memory for a cell. Its text does neither.
_MANY_ROWS, _MANY_CELLS = 9_000, 100_000
# A sum in an XLS file comes with its binary error, as 0.30000000000000004. Excel shows 15 digits.
_INEXACT = re.compile(r"(?<=>)-?(?=[0-9.]{17,22}<)[0-9]+\.[0-9]*(?:0{4}|9{4})[0-9]{1,3}(?=<)")
# The built-in times of Chinese Excel. A file has only their numbers.
_CHINESE_TIMES = {
    32: 'h"时"mm"分"',
    33: 'h"时"mm"分"ss"秒"',
    55: '上午/下午h"时"mm"分"',
    56: '上午/下午h"时"mm"分"ss"秒"',
}


class _Number(NamedTuple):
    """A cell with a number, and its place in the table that office-oxide makes of its sheet."""

    row: int
    place: int  # in its row, where merged cells count as one
    value: float
    code: str  # its number format


def sheet_blocks(workbook: "Document", text: str, file: Opened, url: str) -> Iterator[Block]:
    """The sheets that are neither hidden nor empty, each under its name if there are several."""
    if text.count("\n") > _MANY_ROWS or text.count("\t") > _MANY_CELLS:
        yield from tabbed_blocks(text.split("\n"))
        return
    markup = _INEXACT.sub(lambda number: f"{float(number[0]):.15g}", workbook.to_html())
    in_xls = _xls_numbers(file.data) if file.kind == "xls" else {}
    sheets = [
        html_blocks(_as_shown(html, in_xls.get(section.get("title")) or _xlsx_numbers(section)), url)
        for section, html in zip(workbook.to_ir()["sections"], markup.split("<hr />"), strict=False)
        if not section.get("hidden")
    ]
    sheets = [blocks for blocks in sheets if len(blocks) > 1]
    for name, *blocks in sheets:
        yield from blocks if len(sheets) == 1 else (name, *blocks)


def _as_shown(html: str, numbers: list[_Number]) -> str:
    if not (texts := {(row, place): text for row, place, value, code in numbers if (text := shown(value, code))}):
        return html
    tree = LexborHTMLParser(html)
    for row, cells in enumerate(tree.css("tr")):
        for place, cell in enumerate(cells.css("td, th")):
            if (text := texts.get((row, place))) and (content := cell.css_first("p")):
                content.replace_with(text)
    return tree.html or ""


def _xlsx_numbers(section: dict[str, Any]) -> list[_Number]:
    rows = (row for element in section["elements"] if element["type"] == "table" for row in element["rows"])
    return [
        _Number(number, place, cell["raw_number"], code)
        for number, row in enumerate(rows)
        for place, cell in enumerate(row["cells"])
        if cell.get("raw_number") is not None
        and (code := cell.get("number_format") or _CHINESE_TIMES.get(cell.get("number_format_id")))
    ]


def _xls_numbers(data: bytes) -> dict[str, list[_Number]]:
    """By the sheet's name. office-oxide does not tell the formats of an XLS file's cells, so xlrd reads them."""
    import olefile
    import xlrd

    with suppress(Exception):  # xlrd refuses odd files that office-oxide reads, with errors of any class
        with olefile.OleFileIO(io.BytesIO(data)) as file:  # xlrd's own reader of OLE can loop without end
            stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        book = xlrd.open_workbook(file_contents=stream, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
        codes = [book.format_map[xf.format_key].format_str or _CHINESE_TIMES.get(xf.format_key) for xf in book.xf_list]
        return {sheet.name: list(_sheet_numbers(sheet, codes)) for sheet in book.sheets()}
    return {}


def _sheet_numbers(sheet: Any, codes: list[str | None]) -> Iterator[_Number]:
    import xlrd

    covered: defaultdict[int, set[int]] = defaultdict(set)  # by row, the columns that a merged cell hides
    for top, bottom, left, right in sheet.merged_cells:
        for row in range(top, min(bottom, sheet.nrows)):
            covered[row].update(range(left + (row == top), min(right, sheet.row_len(row))))
    for row in range(sheet.nrows):
        cells = (cell for column, cell in enumerate(sheet.row(row)) if column not in covered[row])
        for place, cell in enumerate(cells):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and (code := codes[cell.xf_index]):
                yield _Number(row, place, cell.value, code)
