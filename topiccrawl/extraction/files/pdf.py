"""Reads PDF files. liteparse finds their blocks, and PDFium their scanned pages and raised digits."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block
from topiccrawl.extraction.files import ocr
from topiccrawl.extraction.files.content import Content
from topiccrawl.extraction.files.pdf_blocks import PdfPage, continued, without_running_lines
from topiccrawl.extraction.superscripts import lowered, raised
from topiccrawl.records import Reason

MAX_PDF_PAGES = 1_000
_MIN_TEXT_PER_PAGE = 10  # characters: a scanned page may still have a stamp or its number as text
_SCAN_SHARE = 0.3  # of a page, that a picture must cover
_SCAN_PIXELS = 2000  # along a page's longer side
_SHIFT, _SMALLER = (
    0.12,
    0.85,
)  # of the size of the character before: how far a raised one stands off, and how large it is
# PDFium writes a hyphen at a line's end as one of these two.
_WHOLE_WORD = re.compile(r"(?<![a-z\x02\ufffe])[a-z]++(?:-[a-z]++)?(?![\x02\ufffe])")
_MOST_SHAPES = 500  # of a page, among which a line through a text is looked for
_CONTEXT = 10  # characters by which a raised run is found again
_FIRST_PAGES = 3  # that must bear out the title which the file states


def read_pdf(body: bytes) -> Content:
    """Raises UnreadableError."""
    import pypdfium2 as pdfium
    from liteparse import LiteParse, ParseError

    try:
        with pdfium.PdfDocument(body) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise UnreadableError(Reason.TOO_LARGE, f"the PDF has more than {MAX_PDF_PAGES:,} pages")
            title, levels = "", {}
            with suppress(UnicodeDecodeError):  # a title that was cut inside a character does not spoil the text
                title = pdf.get_metadata_value("Title")
                levels = {"".join(mark.get_title().split()): mark.level + 1 for mark in pdf.get_toc()}
            texts = [_text_and_scripts(page) for page in pdf]
            scans = _scans(pdf, [len(text.strip()) for text, _ in texts])
        parser = LiteParse(ocr_enabled=False, extract_blocks=True, quiet=True, num_workers=1, max_pages=MAX_PDF_PAGES)
        parsed = parser.parse(body).pages
    except (pdfium.PdfiumError, ParseError) as error:
        if getattr(error, "err_code", None) in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise UnreadableError(Reason.ENCRYPTED, "the PDF is encrypted") from None
        raise UnreadableError(Reason.BROKEN, "the PDF is broken") from None
    words = {word for text, _ in texts for word in _WHOLE_WORD.findall(text.lower())}
    pages = [PdfPage(page, texts[page.page_num - 1][1], levels, words) for page in parsed]
    without_running_lines(pages)
    blocks: list[Block] = []
    for page in pages:
        own, before = scans.get(page.number - 1) or list(page.blocks()), len(blocks)
        for place, block in enumerate(own):
            blocks[-1:] = continued(blocks[-1:], block, words, at_top=not place)
        if len(blocks) > before:
            blocks[before] = replace(blocks[before], anchor=f"page={page.number}")
    opening = " ".join(text for text, _ in texts[:_FIRST_PAGES])
    headline = pages[0].headline() if pages else ""
    return Content(title if not headline or _fits(title, opening) else headline, blocks)


def _fits(title: str, text: str) -> bool:
    """A file often has the title of the template that it was made from, or of its program."""
    words = re.findall(r"[^\W\d_\u3400-\u9fff]{3,}|[\u3400-\u9fff]{2}", title.lower())
    return 2 * sum(word in text.lower() for word in words) > len(words)


def _scans(pdf: Any, characters: list[int]) -> dict[int, list[Block]]:
    """What is read in the pages that have a picture in place of text."""
    numbers = [n for n, count in enumerate(characters) if count < _MIN_TEXT_PER_PAGE and _is_scan(pdf[n])]
    is_scanned = sum(characters) < _MIN_TEXT_PER_PAGE * len(characters) or 2 * len(numbers) > len(characters)
    if is_scanned and not numbers:  # its letters may be drawn as shapes
        numbers = [n for n, count in enumerate(characters) if count < _MIN_TEXT_PER_PAGE]
    if is_scanned and not ocr.can_read_scans():
        raise UnreadableError(Reason.SCANNED, "the PDF has no text, so it seems to be scanned")
    if is_scanned and len(numbers) > ocr.MOST_PAGES:
        raise UnreadableError(Reason.TOO_LARGE, f"the PDF has more than {ocr.MOST_PAGES} scanned pages")
    return {
        n: ocr.scanned_blocks(pdf[n].render(scale=_SCAN_PIXELS / max(*pdf[n].get_size(), 1)).to_pil())
        for n in (numbers[: ocr.MOST_PAGES] if ocr.can_read_scans() else ())
    }


def _is_scan(page: Any) -> bool:
    import pypdfium2 as pdfium

    bounds = (picture.get_bounds() for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > _SCAN_SHARE * page.get_width() * page.get_height())


def _text_and_scripts(page: Any) -> tuple[str, list[tuple[str, str, str]]]:
    """A page's text; and each raised, lowered or struck run: what precedes it, how it reads flat, and how it should."""
    characters = page.get_textpage()
    text = characters.get_text_range()
    is_aligned = len(text) == characters.count_chars()
    return text, [*_scripts(characters, text), *_struck(page, characters, text)] if is_aligned else []


def _struck(page: Any, characters: Any, text: str) -> Iterator[tuple[str, str, str]]:
    """The runs that a thin line crosses from their first character to their last."""
    import pypdfium2 as pdfium

    for shape in islice(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_PATH], max_depth=1), _MOST_SHAPES):
        left, bottom, right, top = shape.get_bounds()
        middle, inset = (bottom + top) / 2, min((right - left) / 3, 3.0)
        ends = (
            [characters.get_index(x, middle, 1.5, 0) for x in (left + inset, right - inset)] if top - bottom < 2 else []
        )
        if len(ends) == 2 and None not in ends and 0 <= ends[0] <= ends[1] and "\n" not in text[ends[0] : ends[1]]:
            boxes = (characters.get_charbox(at, loose=True) for at in ends)
            if all(0.35 < (middle - low) / max(high - low, 1) < 0.65 for _, low, _, high in boxes):
                yield "".join(text[max(ends[0] - _CONTEXT, 0) : ends[0]].split()), text[ends[0] : ends[1] + 1], ""


def _scripts(characters: Any, text: str) -> Iterator[tuple[str, str, str]]:
    def shift(at: int, base: int) -> float:
        """How far a smaller character stands above another, as a share of that one's height; otherwise 0."""
        (_, bottom, _, top), (_, low, _, high) = (characters.get_charbox(n, loose=True) for n in (at, base))
        if not (0 < top - bottom < _SMALLER * (high - low) and low < top and bottom < high):
            return 0.0
        return float((bottom - low) / (high - low))

    end = 0
    for found in re.finditer(r"[-−–]?\d", text):
        start = found.start()
        base = start - 1 - (text[max(start - 2, 0) : start] == "\r\n") * 2 - (text[start - 1 : start] == " ")
        if (
            start < end
            or base < 0
            or not (text[base].isalnum() or text[base] == ")")
            or not (level := shift(start, base))
        ):
            continue
        end = start + 1
        while end < len(text) and text[end] in "0123456789.+-−" and abs(shift(end, base) - level) < _SHIFT / 2:
            end += 1
        if not 0 <= level <= 2 * _SHIFT:
            before, run = "".join(text[max(base - _CONTEXT, 0) : start].split()), text[start:end]
            yield before, run, raised(run) if level > 0 else lowered(run)
