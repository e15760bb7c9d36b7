"""Reads PDF files."""

import re
from contextlib import suppress
from itertools import groupby

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block, Heading
from topiccrawl.extraction.files.content import Content
from topiccrawl.extraction.files.wrapping import paragraph, unwrap, usual_width
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.records import Reason
from topiccrawl.text.normalize import without_radicals

MAX_PDF_PAGES = 1_000
_MIN_TEXT_PER_PAGE = 10  # characters per page: a scanned file may still have a stamp or page numbers as text
_SPLIT_WORD = re.compile("[\x02\ufffe]")  # PDFium's mark for the hyphen of a word that is split over two lines
_PAGE_NUMBER = re.compile(r"[-—– ]*\d+[-—– ]*|第 ?\d+ ?[页頁](?:[ ,，/]*共 ?\d+ ?[页頁])?|[Pp]age \d+(?: of \d+)?")


def read_pdf(body: bytes) -> Content:
    """A line that a bookmark names is a heading. Raises UnreadableError."""
    import pypdfium2 as pdfium

    try:
        with pdfium.PdfDocument(body) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise UnreadableError(Reason.TOO_LARGE, f"the PDF has more than {MAX_PDF_PAGES:,} pages")
            pages = [page.get_textpage().get_text_bounded() for page in pdf]
            title, levels = "", {}
            with suppress(UnicodeDecodeError):  # a title that was cut inside a character does not spoil the text
                title = pdf.get_metadata_value("Title")
                levels = {_unspaced(bookmark.get_title()): bookmark.level + 1 for bookmark in pdf.get_toc()}
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise UnreadableError(Reason.ENCRYPTED, "the PDF is encrypted") from None
        raise UnreadableError(Reason.BROKEN, "the PDF is broken") from None
    lines = [tidy(line) for page in pages for line in without_radicals(_SPLIT_WORD.sub("", page)).splitlines()]
    if sum(map(len, lines)) < _MIN_TEXT_PER_PAGE * len(pages):
        raise UnreadableError(Reason.SCANNED, "the PDF has no text, so it seems to be scanned")
    lines = [line for line in lines if line and not _PAGE_NUMBER.fullmatch(line)]
    margin = usual_width(lines)
    blocks: list[Block] = []
    for level, run in groupby(lines, lambda line: levels.get(_unspaced(line))):
        if level:
            blocks += [Heading(line, level) for line in run]
        else:
            blocks += [paragraph(text, key) for key, text in enumerate(unwrap(list(run), margin), len(blocks))]
    return Content(title, blocks)


def _unspaced(text: str) -> str:
    return "".join(text.split())
