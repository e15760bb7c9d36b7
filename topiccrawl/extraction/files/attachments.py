"""Extracts the article of an attachment. Parsers of files can hang or crash, so this runs in the process pool."""

import re

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.anchors import anchors_of
from topiccrawl.extraction.blocks import Heading, Paragraph, numbered_text, to_markdown, to_text
from topiccrawl.extraction.files.content import Content, check_length
from topiccrawl.extraction.files.exports import read_export
from topiccrawl.extraction.files.markdown import read_markdown
from topiccrawl.extraction.files.ocr import picture_blocks
from topiccrawl.extraction.files.office import read_office
from topiccrawl.extraction.files.pdf import read_pdf
from topiccrawl.extraction.files.text_files import read_rtf, read_text
from topiccrawl.extraction.files.titles import choose_title
from topiccrawl.extraction.formats import Format, has_markdown_name
from topiccrawl.extraction.html.limits import PageRefused
from topiccrawl.extraction.language import language_of
from topiccrawl.extraction.written_dates import parse_date
from topiccrawl.records import Article, HttpResponse, Reason
from topiccrawl.text.normalize import without_radicals

_DATE_LINE = 24  # characters
_EDGE_LINES = 4  # lines at the start and at the end of a file that are searched for a date
_BETWEEN_CELLS = re.compile(r"\t|[,;](?! |\d{4}$)")  # a date in a table's row is data, and not the file's own


def read_attachment(response: HttpResponse, found: Format, anchor: str) -> Article:
    """Raises UnreadableError for a file that is scanned, encrypted, broken, empty or too large."""
    try:
        stated_title, blocks, caption, published = _content(response, found)
    except RecursionError:
        raise UnreadableError(Reason.TOO_LARGE, "its parts are nested too deeply") from None
    except PageRefused as refusal:
        raise UnreadableError(Reason.TOO_LARGE, str(refusal)) from None
    text = without_radicals(check_length((numbered_text if found in (Format.PDF, Format.DOCX) else to_text)(blocks)))
    if not (lines := [line.strip() for line in text.split("\n") if line.strip()]):
        raise UnreadableError(Reason.NO_TEXT, "the file has no text")
    edges = [*lines[:_EDGE_LINES], *lines[-_EDGE_LINES:]]
    dates = (parse_date(line) for line in edges if len(line) <= _DATE_LINE and not _BETWEEN_CELLS.search(line))
    stated_title = without_radicals(stated_title)
    title = choose_title(stated_title, anchor, [without_radicals(caption), *lines] if caption else lines)
    # A first line that only stands in for a missing title is still a part of the body.
    is_headline = isinstance(blocks[0], Heading) or (isinstance(blocks[0], Paragraph) and title == stated_title)
    if is_headline and len(lines) > 1 and without_radicals(to_text(blocks[:1])) == title:
        blocks, text = blocks[1:], text.partition("\n")[2]
    return Article(
        title=title,
        text=text,
        markdown=without_radicals(to_markdown(blocks)),
        anchors=without_radicals(anchors_of(blocks)) if found is Format.PDF else "",
        published=published or next(filter(None, dates), None),
        language=language_of(text),
    )


def _content(response: HttpResponse, found: Format) -> Content:
    match found:
        case Format.PDF:
            return read_pdf(response.body)
        case Format.PICTURE:
            return Content("", picture_blocks(response.body))
        case Format.RTF:
            return read_rtf(response.body)
        case Format.EXPORT:
            return read_export(response)
        case Format.MD | Format.TXT:
            is_markdown = found is Format.MD or has_markdown_name(response.url, response.header("Content-Disposition"))
            return read_markdown(response) if is_markdown else read_text(response)
        case _:
            return read_office(response.body, response.url)
