"""Reads the documents, workbooks and slides of Microsoft Office and WPS."""

import re
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Heading, Paragraph, plain
from topiccrawl.extraction.files.containers import open_container
from topiccrawl.extraction.files.content import Content, check_length
from topiccrawl.extraction.files.html_blocks import html_blocks
from topiccrawl.extraction.files.sheets import sheet_blocks
from topiccrawl.extraction.files.word_markup import with_spelled_markup
from topiccrawl.records import Reason
from topiccrawl.text.normalize import HAN

_WORKBOOKS = ("xls", "xlsx")
_FIXED_WIDTH = re.compile(r"font-family:'[^']{0,40}?(?:Courier|Consolas|Menlo|Monaco|Console|\bMono\b|\bCode\b)")
_CHINESE_PROSE = re.compile(rf"[\s\d.、（(“《]*[{HAN}]")
_TOO_DEEP = "[nested table deeper than "  # office-oxide writes this in the place of what it leaves out
_UNNAMED = re.compile(r"(?:Sheet|Slide|工作表) ?\d*", re.IGNORECASE)


def read_office(body: bytes, url: str) -> Content:
    """Raises UnreadableError for a file that is encrypted, broken, too large, or of another program."""
    from office_oxide import Document, OfficeOxideError

    kind, title, data = file = open_container(body)
    if kind in _WORKBOOKS:
        blocks = [
            b for b in sheet_blocks(file) if not (isinstance(b, Heading) and _UNNAMED.fullmatch(plain(b.content)))
        ]
        match blocks:
            case [Heading(), Paragraph(caption), *_]:  # a sheet's name, and its table's title
                return Content(title, blocks, plain(caption))
        return Content(title, blocks)
    try:
        with Document.from_bytes(data, kind) as document:
            if _TOO_DEEP in check_length(document.plain_text()):
                raise UnreadableError(Reason.TOO_LARGE, "its tables are nested too deeply")
            html = with_spelled_markup(_with_code(document.to_html()))
            # office-oxide counts each list of a DOC file from 1, also one that goes on after a paragraph, and it
            # numbers the bullets within a numbered list. A bullet is better than a wrong number.
            if kind == "doc" and html.count("<ol") > 1:
                html = html.replace("<ol", "<ul").replace("</ol>", "</ul>")
            blocks = html_blocks(html, url)
    except OfficeOxideError as error:
        if "encrypted" in str(error):  # the library has one class for all its errors
            raise UnreadableError(Reason.ENCRYPTED, "the Office file is encrypted") from None
        raise UnreadableError(Reason.BROKEN, f"the {kind.upper()} file is broken") from None
    return Content(title, [b for b in blocks if not (isinstance(b, Heading) and _UNNAMED.fullmatch(plain(b.content)))])


def _with_code(html: str) -> str:
    """Makes code of each run of paragraphs in a fixed-width font, unless the whole document is typed in one."""
    if not _FIXED_WIDTH.search(html):
        return html
    tree = LexborHTMLParser(html)
    nodes = [node for node in tree.css("body > *") if node.text().strip()]
    runs = [list(run) for is_code, run in groupby(nodes, _is_code) if is_code]
    if all(_is_code(node) for node in nodes if node.tag == "p"):
        return html
    for first, *rest in runs:
        lines = [_lines_of(first)]
        while rest and (node := first.next):
            if node.mem_id == rest[0].mem_id:
                rest.pop(0)
            if node.tag == "p":
                lines.append(_lines_of(node))
            node.decompose()
        code = tree.create_node("pre")
        code.insert_child("\n".join(lines))
        first.replace_with(code)
    return tree.html or ""


def _is_code(node: LexborNode) -> bool:
    # Word's "Plain Text" style gives Chinese prose the font Courier New.
    if node.tag != "p" or _CHINESE_PROSE.match(node.text()):
        return False
    fonts = [span.attributes.get("style") or "" for span in node.css("span") if span.text().strip()]
    return bool(fonts) and all(map(_FIXED_WIDTH.search, fonts))


def _lines_of(paragraph: LexborNode) -> str:
    nodes = paragraph.traverse(include_text=True)
    return "".join("\n" if node.tag == "br" else node.text_content or "" for node in nodes).replace("\xa0", " ")
