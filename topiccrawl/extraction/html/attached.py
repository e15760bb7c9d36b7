"""Finds the files that belong to a notice, and the pictures that stand for its text."""

import re
from itertools import takewhile

from topiccrawl.extraction.html.body import is_mostly_links, is_prose
from topiccrawl.extraction.html.layout import Anchor, Line
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.extraction.html.pictures import picture_source
from topiccrawl.extraction.written_dates import parse_date
from topiccrawl.records import TITLE_ANCHOR_BYTES

MOST_FILES = 30  # a page with more is a list of them
MOST_PICTURES = 12
SIGNATURE, LONGEST_DATE = 5, 20  # lines, and characters
REACH = 12  # lines between the text, or a file, and the next file
LITTLE_TEXT = 200  # bytes of prose, in a notice whose text is elsewhere

_FILE = re.compile(r"\.(?:pdf|docx?|wps|rtf|xlsx?|et|pptx?)(?![\w.])", re.IGNORECASE)
_LABEL = re.compile(
    r"附件|附表|附錄|附录|相关文件|文件下载|\b(?:attach(?:ed|ments?)|annex|enclosures?)\b", re.IGNORECASE
)
_NOTICE = re.compile(
    r"通知|公告|公示|通告|告知|决定|批复|声明|\b(?:notice|announcement|circular|order)\b", re.IGNORECASE
)


def attached_files(markup: Markup) -> list[Anchor]:
    """The links to files that stand in or below the text, under a label or on a line of their own.

    A file that a sentence or a list of references cites is only a link.
    """
    lines, span = markup.layout.lines, markup.span
    start = span.start if markup.headline is None else min(markup.headline, span.start)
    found: list[Anchor] = []
    end = max(span.stop, start)
    for anchor in markup.layout.anchors:
        if start <= anchor.line < min(end + REACH, len(lines)) and _FILE.search(f"{anchor.href} {anchor.text}"):
            line, above = lines[anchor.line], lines[max(anchor.line - 2, start) : anchor.line + 1]
            follows = bool(found) and anchor.line - found[-1].line <= 2
            is_alone = not line.boilerplate and is_mostly_links(line) and anchor.line <= span.stop and line.tag != "li"
            if follows or any(_LABEL.search(each.text) for each in above) or (is_alone and "://" not in anchor.href):
                found.append(anchor)
                end = max(end, anchor.line)
    return found if len(found) <= MOST_FILES else []


def is_only_files(markup: Markup, files: list[Anchor]) -> bool:
    """Whether the page is a headline with its attachments, and lists nothing else."""
    if not files or markup.headline is None:
        return False
    own, lines = {anchor.line for anchor in files}, markup.layout.lines
    between = range(markup.headline + 1, files[-1].line + 1)
    lists_more = any(
        n not in own and lines[n].linked >= TITLE_ANCHOR_BYTES and not lines[n].boilerplate for n in between
    )
    return not lists_more and any(_LABEL.search(lines[number].text) for number in between)


def text_pictures(markup: Markup) -> list[str]:
    """The addresses of the pictures below a notice's headline, if it has next to no text."""
    layout, headline = markup.layout, markup.headline
    if headline is None or not layout.pictures or not _NOTICE.search(markup.title):
        return []
    below = [line for line in layout.lines[headline + 1 :] if not line.boilerplate]
    linked = sum(line.linked >= TITLE_ANCHOR_BYTES for line in below[:REACH])
    if sum(line.size for line in below if is_prose(line)) > LITTLE_TEXT or linked > 2:
        return []
    near = (node for number, node in layout.pictures if headline < number <= headline + REACH / 2)
    sources = [picture_source(node.attributes) for node in near if not (node.parent and node.parent.tag == "a")]
    return list(filter(None, sources))[:MOST_PICTURES]


def with_file_lines(markup: Markup, body: list[Line]) -> list[Line]:
    """The body with the lines that link to its files, in the page's order."""
    if not (files := attached_files(markup)):
        return body
    lines = markup.layout.lines
    chosen = set(map(id, body)) | {id(lines[anchor.line]) for anchor in files}
    above = range(max(files[0].line - 2, 0), files[0].line)
    chosen |= {id(lines[n]) for n in above if n != markup.headline and _LABEL.search(lines[n].text)}
    # The issuer and the date stand below the files.
    below = list(takewhile(lambda line: not (line.linked or line.boilerplate), lines[files[-1].line + 1 :][:SIGNATURE]))
    dated = next((at for at, line in enumerate(below, 1) if len(line.text) < LONGEST_DATE and parse_date(line.text)), 0)
    chosen.update(map(id, below[:dated]))
    return [line for line in lines if id(line) in chosen]
