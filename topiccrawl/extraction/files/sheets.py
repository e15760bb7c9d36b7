"""Makes blocks of a workbook's visible sheets, with the values that their cells show."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block, Heading, Inline, Span
from topiccrawl.extraction.files.containers import Opened
from topiccrawl.extraction.files.content import check_size
from topiccrawl.extraction.files.html_blocks import LONGEST_REPEATED, table_blocks
from topiccrawl.extraction.files.number_formats import BUILT_IN, shown
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.superscripts import lowered, raised
from topiccrawl.records import Reason
from topiccrawl.urls import resolve

_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)")
_SCRIPTS = {"superscript": raised, "subscript": lowered}


@dataclass(slots=True)
class _Sheet:
    name: str
    rows: defaultdict[int, dict[int, Inline]] = field(default_factory=lambda: defaultdict(dict))
    merged: list[tuple[int, int, int]] = field(
        default_factory=list
    )  # the first row, the one after the last, the column


def sheet_blocks(file: Opened) -> list[Block]:
    """The sheets that are neither hidden nor empty, each under its name if there are several."""
    try:
        read = _xlsx_sheets if file.kind == "xlsx" else _xls_sheets
        sheets = [sheet for sheet in read(file.data) if any(sheet.rows.values())]
    except (UnreadableError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - xlrd and ElementTree pass on whatever damaged bytes cause
        if "encrypted" in str(error):
            raise UnreadableError(Reason.ENCRYPTED, "the Office file is encrypted") from None
        raise UnreadableError(Reason.BROKEN, f"the {file.kind.upper()} file is broken") from None
    return [block for sheet in sheets for block in (*[Heading(sheet.name, 2)] * (len(sheets) > 1), *_blocks(sheet))]


def _blocks(sheet: _Sheet) -> Iterator[Block]:
    rows, last, size = sheet.rows, max(sheet.rows), 0
    for top, bottom, column in sheet.merged:
        if isinstance(text := rows.get(top, {}).get(column), str) and len(text) <= LONGEST_REPEATED:
            check_size(size := size + (min(bottom, last + 1) - top) * len(text))
            for row in (rows[number] for number in range(top + 1, min(bottom, last + 1)) if rows.get(number)):
                row[column] = text
    return table_blocks([dict(sorted(rows[number].items())) for number in sorted(rows)])


def _xlsx_sheets(data: bytes) -> Iterator[_Sheet]:
    """No library keeps raw values, formats and merged cells, and yet reads a sheet row by row."""
    file = zipfile.ZipFile(io.BytesIO(data))
    targets = _relations(file, "xl/workbook.xml")
    by_kind = dict(targets.values())
    strings = [_text(each) for each in _elements(file, by_kind.get("sharedStrings"), "si")]
    styles = ElementTree.fromstring(file.read(by_kind["styles"]) if "styles" in by_kind else "<none/>")
    own = {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    codes = [(BUILT_IN | own).get(int(xf.get("numFmtId", 0)), "") for xf in styles.iterfind("{*}cellXfs/{*}xf")]
    book = ElementTree.fromstring(file.read("xl/workbook.xml"))
    from_1904, size = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr")), 0
    for entry in book.iterfind("{*}sheets/{*}sheet"):
        if entry.get("state", "visible") != "visible" or _relation_id(entry) not in targets:
            continue
        sheet, path, number = _Sheet(entry.get("name", "")), targets[_relation_id(entry)][1], 0
        links = _relations(file, path)
        for element in _elements(file, path, "row", "mergeCell", "hyperlink"):
            if element.tag.endswith("row"):
                number, column = int(element.get("r", number + 1)), 0
                for cell in element:
                    column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                    if text := _value(cell, strings, codes, from_1904):
                        sheet.rows[number][column], size = text, size + len(text) + 1
                check_size(size)
                continue
            first, _, end = element.attrib["ref"].partition(":")
            top, column = _place(first)
            if element.tag.endswith("mergeCell"):
                sheet.merged.append((top, _place(end or first)[0] + 1, column))
            elif (link := links.get(_relation_id(element))) and isinstance(label := sheet.rows[top].get(column), str):
                sheet.rows[top][column] = (Span(label, url=resolve(link[1]) or ""),)
        yield sheet


def _value(cell: ElementTree.Element, strings: list[str], codes: list[str], from_1904: bool) -> str:
    kind, value = cell.get("t", "n"), next((child for child in cell if child.tag.endswith(("}v", "}is"))), None)
    if value is None or not (kind == "inlineStr" or value.text):
        return ""
    text, style = value.text or "", int(cell.get("s", 0))
    if kind == "n":
        return tidy(shown(float(text), codes[style] if style < len(codes) else "", from_1904=from_1904))
    if kind == "b":
        return "TRUE" if text == "1" else "FALSE"
    return strings[int(text)] if kind == "s" else _text(value) if kind == "inlineStr" else _unescaped(text)


def _text(string: ElementTree.Element) -> str:
    """Without its struck runs, and without the phonetic ones above it."""
    pieces = [string.findtext("{*}t", "")]
    for run in string.iterfind("{*}r"):
        align, strike = run.find("{*}rPr/{*}vertAlign"), run.find("{*}rPr/{*}strike")
        if strike is None or strike.get("val") in ("0", "false"):
            pieces.append(_SCRIPTS.get("" if align is None else align.get("val", ""), str)(run.findtext("{*}t", "")))
    return _unescaped("".join(pieces))


def _unescaped(text: str) -> str:
    plain = _ESCAPED.sub(lambda sign: chr(code) if (code := int(sign[1], 16)) >= 0x20 else " ", text)
    return tidy(plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if plain != text else text)


def _elements(file: zipfile.ZipFile, path: str | None, *names: str) -> Iterable[ElementTree.Element]:
    endings = tuple(f"}}{name}" for name in names)
    for _, element in ElementTree.iterparse(file.open(path)) if path else ():
        if element.tag.endswith(endings):
            yield element
            element.clear()


def _relations(file: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By id: the kind of each, and the name of its part or its URL."""
    folder, name = posixpath.split(part)
    path, found = f"{folder}/_rels/{name}.rels", {}
    for each in ElementTree.fromstring(file.read(path)) if path in file.NameToInfo else ():
        target = each.attrib["Target"]
        if each.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/"))).lstrip("/")
            target = next((name for name in file.NameToInfo if name.lower() == target.lower()), target)
        found[each.attrib["Id"]] = (each.attrib["Type"].rpartition("/")[2], target)
    return found


def _relation_id(element: ElementTree.Element) -> str:
    return next((value for name, value in element.attrib.items() if name.endswith("}id")), "")


def _place(reference: str) -> tuple[int, int]:
    """The row and the column of a reference such as `AB12`."""
    letters, row = _REFERENCE.findall(reference)[0]
    return int(row), sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _xls_sheets(data: bytes) -> Iterator[_Sheet]:
    import olefile
    import xlrd

    with olefile.OleFileIO(io.BytesIO(data)) as file:  # xlrd's own reader of OLE can loop without end
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    book = xlrd.open_workbook(file_contents=stream, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    formats = {key: each.format_str for key, each in book.format_map.items() if each.format_str}
    codes = [formats.get(xf.format_key) or BUILT_IN.get(xf.format_key, "") for xf in book.xf_list]

    def value(cell: Any) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return tidy(shown(cell.value, codes[cell.xf_index], from_1904=bool(book.datemode)))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        return str(xlrd.error_text_from_code[cell.value]) if cell.ctype == xlrd.XL_CELL_ERROR else tidy(cell.value)

    for own in (each for each in book.sheets() if not each.visibility):
        sheet = _Sheet(own.name, merged=[(top, bottom, left) for top, bottom, left, _ in own.merged_cells])
        for number, cells in enumerate(own.get_rows()):
            sheet.rows[number] = {column: text for column, cell in enumerate(cells) if (text := value(cell))}
        yield sheet
