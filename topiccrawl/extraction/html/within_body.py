"""Takes back the prose, tables and warnings within a body that only a class, an id or a fold has marked."""

import re

from topiccrawl.extraction.html.body import is_mostly_links, is_prose
from topiccrawl.extraction.html.boilerplate import is_notice
from topiccrawl.extraction.html.layout import FOLD_HEAD, Box, Layout, Line
from topiccrawl.extraction.html.regions import RELATED_HEADING

MOST_LINKED = 0.3  # of a box's text
_WARNING = re.compile(
    r"(?<![a-z])(?:alert|warning|caution|danger|important|note|notice|tip)(?![a-z])|警告|注意", re.IGNORECASE
)
# Of a box about a picture, the writer or the site, which it also shows by its form.
_CAPTION = re.compile(r"caption|credit|gallery|slide|video|author|byline|bio", re.IGNORECASE)
_APPEAL = re.compile(
    r"newsletter|subscri(?:be|ption today)|sign up|your inbox|log ?in to|we use cookies|your browser|订阅|登录后",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[。！？]|\w[.!?][\"”’)]?(?: |$)")


def restore_body(layout: Layout, span: range) -> None:
    """A box stays out only with a second sign: links, a picture, an appeal to the reader, or a place after the text."""
    inside = [box for box in layout.suspects if span.start <= box.start and box.end <= span.stop]
    lines = layout.lines
    if not inside or not (prose := [n for n in span if not lines[n].boilerplate and is_prose(lines[n])]):
        return
    said = "".join(lines[number].text for number in prose)
    for box in inside:
        own = lines[box.start : box.end]
        is_table = sum(line.tag == "tr" for line in own) > 1
        sentences = [line for line in own if _SENTENCE.search(line.text) and line.text.strip('"“”') not in said]
        if not (is_table or sentences) or _has_second_sign(box, own):
            continue
        if box.hidden or "hid" in box.name:
            belongs: object = box.start > span.start and _is_question(lines[box.start - 1])
        else:
            is_section = box.tag == "section" and own[0].tag[0] == "h"
            belongs = (
                is_table
                or is_section
                or _WARNING.search(f"{box.name} {own[0].text[:12]}")
                or (box.start < prose[-1] and any(map(is_prose, own)))
            )
        for line in own if belongs else ():
            line.boilerplate = line.tag == "figcaption" or (is_mostly_links(line) and line.tag != "tr")


def _has_second_sign(box: Box, lines: list[Line]) -> bool:
    if sum(line.linked for line in lines) > MOST_LINKED * sum(line.size for line in lines) and lines[-1].tag != "tr":
        return True
    if _CAPTION.search(box.name) and lines[-1].tag != "tr":
        return True
    return any(is_notice(line) or _APPEAL.search(line.text) or RELATED_HEADING.fullmatch(line.text) for line in lines)


def _is_question(line: Line) -> bool:
    """Whether a line is the visible head of a fold."""
    return not line.boilerplate and (
        line.tag[0] == "h" or line.tag in ("dt", "summary", FOLD_HEAD) or line.text[-1] in "?？"
    )
