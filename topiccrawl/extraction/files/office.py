"""Reads the documents, workbooks and slides of Microsoft Office and WPS."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block, Heading, Paragraph, plain
from topiccrawl.extraction.files.containers import open_container
from topiccrawl.extraction.files.content import Content, check_length
from topiccrawl.extraction.files.html_blocks import html_blocks
from topiccrawl.extraction.files.text_files import tabbed_blocks
from topiccrawl.records import Reason

if TYPE_CHECKING:
    from office_oxide import Document

_WORKBOOKS = ("xls", "xlsx")
# office-oxide's HTML stops at a sheet's 10,000th row, and takes kilobytes of memory for a cell. Its text does neither.
_MANY_ROWS, _MANY_CELLS = 9_000, 100_000
# A sum in an XLS file comes with its binary error, as 0.30000000000000004. Excel shows 15 digits.
_INEXACT = re.compile(r"(?<=>)-?(?=[0-9.]{17,22}<)[0-9]+\.[0-9]*(?:0{4}|9{4})[0-9]{1,3}(?=<)")
_UNNAMED = re.compile(r"(?:Sheet|Slide|工作表) ?\d*", re.IGNORECASE)


def read_office(body: bytes, url: str) -> Content:
    """Raises UnreadableError for a file that is encrypted, broken, too large, or of another program."""
    from office_oxide import Document, OfficeOxideError

    kind, title, data = open_container(body)
    try:
        with Document.from_bytes(data, kind) as document:
            text = check_length(document.plain_text())
            if kind not in _WORKBOOKS:
                blocks = html_blocks(document.to_html(), url)
            elif text.count("\n") > _MANY_ROWS or text.count("\t") > _MANY_CELLS:
                blocks = list(tabbed_blocks(text.split("\n")))
            else:
                blocks = list(_shown_sheets(document, url))
    except OfficeOxideError as error:
        if "encrypted" in str(error):  # the library has one class for all its errors
            raise UnreadableError(Reason.ENCRYPTED, "the Office file is encrypted") from None
        raise UnreadableError(Reason.BROKEN, f"the {kind.upper()} file is broken") from None
    blocks = [b for b in blocks if not (isinstance(b, Heading) and _UNNAMED.fullmatch(plain(b.content)))]
    match blocks:
        case [Heading(), Paragraph(caption), *_] if kind in _WORKBOOKS:  # a sheet's name, and its table's title
            return Content(title, blocks, plain(caption))
    return Content(title, blocks)


def _shown_sheets(workbook: "Document", url: str) -> Iterator[Block]:
    """The sheets that are neither hidden nor empty, each under its name if there are several."""
    markup = _INEXACT.sub(lambda number: f"{float(number[0]):.15g}", workbook.to_html())
    parts = zip(workbook.to_ir()["sections"], markup.split("<hr />"), strict=False)
    sheets = [html_blocks(html, url) for section, html in parts if not section.get("hidden")]
    sheets = [blocks for blocks in sheets if len(blocks) > 1]
    for name, *blocks in sheets:
        yield from blocks if len(sheets) == 1 else (name, *blocks)
