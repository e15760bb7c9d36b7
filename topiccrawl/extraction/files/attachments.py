"""Extracts the text of PDF and DOCX files. Their parsers can hang or crash, so this runs in the process pool."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.dates import parse_date
from topiccrawl.extraction.formats import OFFICE
from topiccrawl.extraction.html.headline import MAX_TITLE
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.language import language_of
from topiccrawl.records import Article, Reason

MAX_PDF_PAGES = 1_000
MAX_UNPACKED = 100_000_000  # bytes: the total size of a DOCX file after decompression
_MIN_TEXT_PER_PAGE = 10  # characters per page: a scanned file may still have a stamp or page numbers as text
_FULL_LINE = 0.8  # share of the usual line width: a line this long was wrapped, so its paragraph continues
_DATE_LINE = 24  # characters
_EDGE_LINES = 4  # lines at the start and at the end of a file that are searched for a date

_FILE_NAME = re.compile(r"\.(?:pdf|docx?|wps|rtf|txt|indd|dvi|tex)\W{0,2}$", re.IGNORECASE)
_NO_TITLE = re.compile(
    r"\W*(?:(?:untitled|word document|microsoft word.*|download|click|here|view|open|file|pdf|docx?|attachment|more"
    r"|点击|下载|查看|附件|全文|文件|无标题|更多)\b[\W\d]*+|(?:点击|下载|查看|附件)[\W\d]*+)*+",
    re.IGNORECASE,
)


def read_pdf(body: bytes, anchor: str) -> Article:
    """Extracts the article of a PDF. Raises UnreadableError for a scanned, encrypted, broken or oversized file."""
    import pypdfium2 as pdfium

    try:
        with pdfium.PdfDocument(body) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise UnreadableError(Reason.TOO_LARGE, f"the PDF has more than {MAX_PDF_PAGES:,} pages")
            pages = [page.get_textpage().get_text_bounded() for page in pdf]
            title = pdf.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise UnreadableError(Reason.ENCRYPTED, "the PDF is encrypted") from None
        raise UnreadableError(Reason.BROKEN, "the PDF is broken") from None
    # PDFium marks the hyphen of a word that is split over two lines with a control character.
    lines = [tidy(line) for page in pages for line in re.sub("[\x02\ufffe]", "", page).splitlines()]
    if sum(map(len, lines)) < _MIN_TEXT_PER_PAGE * len(pages):
        raise UnreadableError(Reason.SCANNED, "the PDF has no text, so it seems to be scanned")
    return _article(title, anchor, _paragraphs([line for line in lines if line and not line.strip("-— ").isdigit()]))


def read_docx(body: bytes, anchor: str) -> Article:
    """Extracts the article of a DOCX file. Raises UnreadableError if it is encrypted, broken, empty or oversized."""
    import docx

    if body.startswith(OFFICE):
        raise UnreadableError(Reason.ENCRYPTED, "the Office file is encrypted")
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as parts:
            size = sum(part.file_size for part in parts.infolist())
        document = docx.Document(io.BytesIO(body)) if size <= MAX_UNPACKED else None
        lines = [tidy(line) for line in _docx_lines(document)] if document else []
    except Exception:  # noqa: BLE001 - python-docx passes on whatever its zip and XML parsers raise
        raise UnreadableError(Reason.BROKEN, "the DOCX file is broken") from None
    if document is None:
        raise UnreadableError(Reason.TOO_LARGE, f"the DOCX file unpacks to more than {MAX_UNPACKED // 10**6} MB")
    return _article(document.core_properties.title, anchor, filter(None, lines))


def _docx_lines(container: Any) -> Iterator[str]:
    """Yields the paragraphs and table rows, in order."""
    for block in container.iter_inner_content():
        if hasattr(block, "rows"):
            # python-docx repeats a merged cell once for each column that it spans.
            yield from (" ".join(dict.fromkeys(cell.text for cell in row.cells)) for row in block.rows)
        else:
            yield block.text


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Joins the lines that were wrapped at the margin."""
    widths = sorted(len(line.encode()) for line in lines)
    pieces: list[str] = []
    for line in lines:
        pieces += [" " * (bool(pieces) and pieces[-1][-1].isascii() and line[0].isascii()), line]
        if len(line.encode()) < _FULL_LINE * widths[len(widths) * 3 // 4] or line[-1] in "。！？.!?":
            yield "".join(pieces)
            pieces = []
    if pieces:
        yield "".join(pieces)


def _article(stated_title: str, anchor: str, paragraphs: Iterable[str]) -> Article:
    lines = list(paragraphs)
    if not lines:
        raise UnreadableError(Reason.NO_TEXT, "the file has no text")
    titles = ("" if _FILE_NAME.search(stated_title) else tidy(stated_title), _FILE_NAME.sub("", anchor))
    title = next((title for title in titles if not _NO_TITLE.fullmatch(title[:MAX_TITLE])), lines[0])
    dates = (parse_date(line) for line in [*lines[:_EDGE_LINES], *lines[-_EDGE_LINES:]] if len(line) <= _DATE_LINE)
    text = "\n".join(lines)
    return Article(
        title=title[:MAX_TITLE], text=text, published=next(filter(None, dates), None), language=language_of(text)
    )
