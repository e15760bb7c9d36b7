"""Reads what sites export under an Office file's name: HTML, a web archive (MHTML), or Office's XML of 2003."""

import email
import html
from collections.abc import Iterator
from xml.etree import ElementTree

from w3lib.encoding import html_to_unicode

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block, Inline
from topiccrawl.extraction.files.content import Content
from topiccrawl.extraction.files.html_blocks import html_blocks, table_blocks
from topiccrawl.extraction.files.text_files import decoded
from topiccrawl.extraction.formats import OFFICE_XML, WEB_ARCHIVE
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.records import HttpResponse, Reason

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_WORD_TAGS = {"p": "p", "tbl": "table", "tr": "tr", "tc": "td"}
_WORD_LEFT_OUT = {"rt", "Fallback", "moveFrom", "hdr", "ftr"}  # pinyin, second copies, page headers and footers


def read_export(response: HttpResponse) -> Content:
    """Raises UnreadableError for broken XML."""
    if WEB_ARCHIVE.match(response.body):
        return Content("", html_blocks("".join(_archived_pages(response.body)), response.url))
    if not OFFICE_XML.search(response.body):
        return Content("", html_blocks(decoded(response), response.url))
    try:
        root = ElementTree.fromstring(decoded(response).lstrip())
        if root.tag == f"{_SHEET}Workbook":
            return Content("", [block for table in root.iter(f"{_SHEET}Table") for block in _sheet_blocks(table)])
    except (ElementTree.ParseError, ValueError):
        raise UnreadableError(Reason.BROKEN, "the Office file's XML is broken") from None
    return Content("", html_blocks("".join(map(_word_html, root.findall(".//{*}body"))), response.url))


def _archived_pages(body: bytes) -> Iterator[str]:
    for part in email.message_from_bytes(body.lstrip(b"\xef\xbb\xbf \t\r\n")).walk():
        if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
            yield html_to_unicode(f"charset={part.get_content_charset()}", page)[1]


def _sheet_blocks(table: ElementTree.Element) -> Iterator[Block]:
    rows: list[dict[int, Inline]] = []
    for row in table.iter(f"{_SHEET}Row"):
        rows.append({})
        column = 0
        for cell in row.iter(f"{_SHEET}Cell"):
            column = int(cell.get(f"{_SHEET}Index", column + 1))
            if text := tidy("".join(text for data in cell.findall(f"{_SHEET}Data") for text in data.itertext())):
                rows[-1][column] = text
            column += int(cell.get(f"{_SHEET}MergeAcross", 0))
    return table_blocks(rows)


def _word_html(element: ElementTree.Element) -> str:
    name = element.tag.rpartition("}")[2]
    if name == "t":
        return html.escape(element.text or "")
    if name in ("br", "tab"):
        return " "
    inner = "" if name in _WORD_LEFT_OUT else "".join(map(_word_html, element))
    if name == "r" and (align := element.find("{*}rPr/{*}vertAlign")) is not None:
        script = "".join(align.attrib.values())[:3]
        return f"<{script}>{inner}</{script}>" if script in ("sup", "sub") else inner
    if not (tag := _WORD_TAGS.get(name)):
        return inner
    span = element.find("{*}tcPr/{*}gridSpan")
    columns = "1" if span is None else "".join(span.attrib.values())
    return f'<{tag} colspan="{html.escape(columns)}">{inner}</{tag}>'
