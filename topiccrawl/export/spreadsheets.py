"""Writes CSV and Excel files, in which crawled text stays text."""

import csv
import re
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from topiccrawl.errors import Code, CrawlError, Message
from topiccrawl.export.rows import COLUMNS, Cover, Rows
from topiccrawl.own_fields import as_text
from topiccrawl.words import text_of

CELL_LIMIT = 32_767  # Excel's, in UTF-16 units
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
SHEET_LINKS, LINK_LENGTH = 65_530, 2079
FIRST_YEAR = 1901  # Excel has no days before 1900, and counts those of that year wrongly
EXACT_NUMBERS = 10**15  # a spreadsheet rounds a number with more digits
WIDTHS = {"title": 50, "url": 40, "summary": 70, "text": 70, "published": 12, "score": 7, "language": 9}
DATE_FORMATS = {"published": "yyyy-mm-dd"} | dict.fromkeys(("fetched_at", "added_at", "gone_at"), "yyyy-mm-dd hh:mm:ss")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


def _cells(row: sqlite3.Row, cover: Cover) -> Iterator[object]:
    """A row for a spreadsheet, which holds only texts and numbers."""
    yield from (row[name] for name in COLUMNS)
    for value in cover.own_values(row).values():
        is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < EXACT_NUMBERS
        yield value if is_number or value is None else as_text(value)


def _cell(text: str) -> str:
    """Text that fits a cell, with room for a leading apostrophe."""
    text = _CONTROL.sub("", text)
    units = text.encode("utf-16-le")
    if len(units) < 2 * CELL_LIMIT:
        return text
    return units[: 2 * (CELL_LIMIT - 2)].decode("utf-16-le", errors="ignore") + "…"


def _inert(value: object) -> object:
    """A spreadsheet runs a CSV cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    text = _cell(value)
    return f"'{text}" if _FORMULA.match(text) else text


def _headers(cover: Cover) -> list[str]:
    """The columns' names, or their Chinese words if that language was asked for."""
    names = (*COLUMNS, *cover.further_columns)
    return [
        text_of("zh", f"column.{name}") if cover.language == "zh" and name not in cover.fields else name
        for name in names
    ]


def write_csv(rows: Rows, path: Path, cover: Cover) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Quoted throughout, so that a spreadsheet that splits at semicolons starts no cell inside a text.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_inert, _headers(cover)))
        writer.writerows(map(_inert, _cells(row, cover)) for row in rows)


def _sheet_text(text: str) -> str:
    """xlsxwriter takes a string in <r> tags for markup of its own."""
    cell = _cell(text)
    return _cell(f" {cell}") if cell.startswith("<r>") else cell


def _sheet_time(text: object) -> datetime | None:
    """A stored day or time as a sheet holds it: with no zone. None if it cannot."""
    try:
        time = datetime.fromisoformat(str(text))
    except ValueError:
        return None
    return time.replace(tzinfo=None) if time.year >= FIRST_YEAR else None


def _write_link(sheet: Any, row: int, column: int, url: str) -> bool:
    """Whether the URL could be written as a link, within Excel's limits."""
    fits = row <= SHEET_LINKS and len(url) <= LINK_LENGTH and url.startswith(("http://", "https://"))
    return fits and sheet.write_url(row, column, url) == 0


def write_xlsx(rows: Rows, path: Path, cover: Cover) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    names = (*COLUMNS, *cover.further_columns)
    if len(names) > SHEET_COLUMNS:
        raise CrawlError(
            Message(
                f"a sheet holds {SHEET_COLUMNS} columns, and there are more fields; export to .jsonl",
                Code.TOO_MANY_FIELDS,
            )
        )
    try:
        with Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}) as book:
            sheet, number = book.add_worksheet("pages"), 0
            sheet.freeze_panes(1, 0)
            bold = book.add_format({"bold": True})
            dates = {COLUMNS.index(name): book.add_format({"num_format": code}) for name, code in DATE_FORMATS.items()}
            for column, (name, header) in enumerate(zip(names, _headers(cover), strict=True)):
                sheet.set_column(column, column, WIDTHS.get(name, 20))
                sheet.write_string(0, column, _sheet_text(header), bold)
            for number, row in enumerate(rows, 1):
                if number == SHEET_ROWS:
                    raise CrawlError(
                        Message(
                            f"a sheet holds {SHEET_ROWS - 1} documents; filter them, or export to .jsonl",
                            Code.TOO_MANY_DOCUMENTS,
                            most=SHEET_ROWS - 1,
                        )
                    )
                for column, value in enumerate(_cells(row, cover)):
                    if column in dates and (time := _sheet_time(value)):
                        sheet.write_datetime(number, column, time, dates[column])
                    elif isinstance(value, str):
                        if not (names[column] == "url" and _write_link(sheet, number, column, value)):
                            sheet.write_string(number, column, _sheet_text(value))
                    elif value is not None:
                        sheet.write_number(number, column, value)
            sheet.autofilter(0, 0, number, len(names) - 1)
    except FileCreateError as error:
        raise OSError(str(error)) from error
