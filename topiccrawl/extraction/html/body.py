"""Finds the lines of a page that are its main text."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice, takewhile

from topiccrawl.extraction.html.layout import FOLD_HEAD, Box, Layout, Line
from topiccrawl.records import TITLE_ANCHOR_BYTES

SENTENCE_MARK = re.compile(r"[。！？，；]|[.!?,;][\"”’)]?(?:\s|$)")
# Bytes subtracted per line, so that labels, dates and buttons lower a box's score and sentences raise it.
_LINE_COST = 15
_TIGHTER_SHARE = 0.9  # an inner box with this share of the best score is the article without the boilerplate around it
_BODY_NAME = re.compile(r"(?:article|entry|post|story|news|blog)[-_]{0,2}(?:body|content|text)", re.IGNORECASE)
_BODY_REACH = 20  # lines of byline and buttons between a headline and its text
_DECLARED_SHARE = 0.5  # a smaller share is enough for a box that is named as the article body
_FRAGMENT_SHARE = 0.4  # a box with a smaller share of the declared body is only one passage of the article
_SMALL_PRINT = 600  # bytes: a notice or a site's description is rarely longer
_FOOTER = re.compile(
    r"©|Copyright\W{0,3}\d|All [Rr]ights [Rr]eserved|版权所有|版權所有|ICP[备证備]|公网安备"
    r"|(?:We use|site uses) cookies"
)
_FOOTER_START = 6  # characters
_SECTIONS = 2  # so many headings beside the best box show that it is one section of a text
_SECTION_LINKS = 0.35  # the bytes of links and labels that such sections may have for each byte of text
_FRAGMENT_LINKS = 2  # the same, where they have more text than the best box, as on a product's or a service's page
_SEE_ALSO = re.compile(r"(?:see also|参见|另请?参[见阅]|另见) ?[:：]?", re.IGNORECASE)
_MOST_CITED = 10  # lines of links: more are a table of contents
_OWN_WORDS = 12  # bytes: fewer are the separators between links
_FOLDS = 2  # so many folds are a list of questions or of operations
_TEXT_TAGS = frozenset(("p", "pre", "li", "dt", "dd", "tr", "blockquote"))


def is_mostly_links(line: Line) -> bool:
    """Whether the line is mostly anchor text. A sentence that contains many links does not count."""
    if line.linked * 2 <= line.size:
        return False
    return line.linked > 0.8 * line.size or line.size - line.linked < 40 or not SENTENCE_MARK.search(line.text)


def is_prose(line: Line) -> bool:
    return line.size >= 45 and line.tag[0] != "h" and bool(SENTENCE_MARK.search(line.text))


def _is_footer(line: Line) -> bool:
    """A sentence that only speaks of a copyright is none."""
    if line.size >= 400 or line.tag == "pre" or not (sign := _FOOTER.search(line.text)):
        return False
    return sign.start() < _FOOTER_START or not (is_prose(line) and line.text[-1] in ".。") or sign[0][:3] == "All"


def _line_score(line: Line) -> float:
    if line.boilerplate:
        return -min(line.size, 60) / 2
    if (line.linked and is_mostly_links(line)) or (line.size > 24 and _is_footer(line)):
        return -_LINE_COST - line.size / 2
    if is_prose(line):
        return line.size - line.linked - _LINE_COST
    return (
        0
        if line.tag in ("tr", "pre", "p", "li", "dd") and line.size < 45
        else (line.size - line.linked) / 3 - _LINE_COST
    )


def _line_scores(lines: list[Line], headline: int | None) -> Iterator[float]:
    """Yields each line's score. It is lower above the headline, far below it, and for a teaser under a linked title."""
    trust, after_title = 1.0, False
    for number, line in enumerate(lines):
        score = _line_score(line)
        if score > 0:
            if headline is not None and number <= headline:
                score *= 0.2
            score *= trust * (0.4 if after_title and line.size < 500 else 1)
        after_title = line.linked >= TITLE_ANCHOR_BYTES and is_mostly_links(line)
        if after_title and headline is not None and number > headline and not line.boilerplate:
            trust = max(0.2, trust * 0.95)
        yield score


def main_range(layout: Layout, headline: int | None) -> range:
    """Returns the lines of the main text."""
    return _with_folds(layout, _best_range(layout, headline))


def _with_folds(layout: Layout, span: range) -> range:
    """Widens a text to the folds under its `h1`. Their heads are short and seldom sentences, so they score badly."""
    lines = layout.lines
    heads = [number for number in layout.folds if not lines[number].boilerplate]
    if len(heads) < _FOLDS:
        return span
    top = next((n for n in reversed(range(heads[0])) if lines[n].tag == "h1" and not lines[n].boilerplate), None)
    around = next((box for box in layout.boxes if box.start <= heads[0] and heads[-1] < box.end), None)
    if top is None or around is None:
        return span
    whole = range(min(top, span.start), max(around.end, span.stop))
    added = [lines[number] for number in whole if number not in span and not lines[number].boilerplate]
    return whole if sum(line.linked for line in added) <= _SECTION_LINKS * sum(line.size for line in added) else span


def _best_range(layout: Layout, headline: int | None) -> range:
    """Returns the lines of the box with the best score: the most prose, and the fewest anchors and labels."""
    totals = [0.0, *accumulate(_line_scores(layout.lines, headline))]
    scores = [totals[box.end] - totals[box.start] for box in layout.boxes]
    if not scores:
        return range(0)
    most = max(scores)
    index = scores.index(most)
    best = layout.boxes[index]
    if layout.fields:
        return _reference_range(layout, best, headline)
    declared = None if headline is None else _declared_body(layout, headline)
    if declared and _was_missed(layout.lines, declared, best):
        return range(declared.start, declared.end)
    if most <= 0:
        return range(len(layout.lines))
    if declared and best.start <= declared.start and _is_unique(layout, declared):
        inner = layout.boxes.index(declared)
        if inner < index and scores[inner] >= _DECLARED_SHARE * most:
            index, best, most = inner, declared, scores[inner]
    for box, score in zip(reversed(layout.boxes[:index]), reversed(scores[:index]), strict=True):
        if box.end <= best.start:
            break
        if score >= _TIGHTER_SHARE * most and box.end - box.start > 2 and box.tag not in ("ul", "ol", "table"):
            best = box
    if not (declared and declared.start <= best.start and best.end <= declared.end and _is_unique(layout, declared)):
        best = _manual_page(layout, best, headline) or _with_other_sections(layout, best, headline)
    if best.end - best.start == 1:
        return _with_neighbours(layout.lines, best.start)
    if headline is not None and best.start < headline < best.end and totals[best.end] - totals[headline] > most / 2:
        return range(headline, best.end)
    return range(best.start, best.end)


def _reference_range(layout: Layout, best: Box, headline: int | None) -> range:
    """Returns the whole description of a class or a module, although its summaries and signatures score badly."""
    first, last = layout.fields[0], layout.fields[-1]
    if best.tag != "body":
        first, last = min(first, best.start), max(last, best.end - 1)
    around = [box for box in layout.boxes if box.start <= first and last < box.end]
    whole = next((box for box in around if _is_main(box)), None)
    whole = whole or next((box for box in around if box.tag not in ("dl", "dd", "li", "ul")), best)
    starts_inside = headline is not None and whole.start < headline <= layout.fields[0]
    return range(headline if headline and starts_inside else whole.start, whole.end)


def _is_main(box: Box) -> bool:
    return box.tag == "main" or box.role == "main"


def _manual_page(layout: Layout, best: Box, headline: int | None) -> Box | None:
    """Returns the page's main element, if that begins with the headline, shows code, and lists no links."""
    main = next(
        (box for box in layout.boxes if box.start <= best.start and best.end <= box.end and _is_main(box)), None
    )
    if not main:
        return None
    lines = [line for line in layout.lines[main.start : main.end] if not line.boilerplate]
    if not (main.start == headline or (lines and lines[0].tag == "h1")):
        return None
    return main if any(line.tag == "pre" for line in lines) and not any(map(is_mostly_links, lines)) else None


def _with_other_sections(layout: Layout, best: Box, headline: int | None) -> Box:
    """Widens the best box to the boxes around it, as long as what they add is more of the same text."""
    lines = layout.lines
    around = [box for box in layout.boxes if box.start <= best.start and best.end <= box.end]
    size, seen = _unlinked_size(lines, best), best
    text = other = headings = 0
    for box in around:
        start = headline if headline is not None and box.start <= headline <= seen.start else box.start
        for line in (*lines[start : seen.start], *lines[seen.end : box.end]):
            if line.boilerplate:
                continue
            if not _is_text(line):
                other += max(line.size, 2 * _LINE_COST)
            elif line.tag not in ("li", "dd", "tr") or is_prose(line):
                text += line.size - line.linked
                headings += line.tag[0] == "h" and (line.tag != "h1" or lines[best.start].tag == "h1")
        seen = box._replace(start=start)
        is_headed = box.start == headline and box.tag == "section"
        allowed = _FRAGMENT_LINKS if text > max(size, _SMALL_PRINT) else _SECTION_LINKS
        if text and (is_headed or other <= (allowed * text if headings >= _SECTIONS else 0)):
            best, size = seen, size + text
            text = other = headings = 0
        if _is_main(box):
            break
    return best


def _is_text(line: Line) -> bool:
    if is_mostly_links(line) or _is_footer(line):
        return False
    return line.tag in _TEXT_TAGS or line.tag[0] == "h" or is_prose(line)


def _is_unique(layout: Layout, declared: Box) -> bool:
    """Whether no later box has the same class. Some sites split a body into many such boxes, with adverts between."""
    kind = declared.name.split()[0]
    return not any(box.start >= declared.end and box.name.startswith(kind) for box in layout.boxes)


def _declared_body(layout: Layout, headline: int) -> Box | None:
    """Returns the first box under the headline whose class, id or `itemprop` names it as the article body."""
    shown = (n for n in range(headline, len(layout.lines)) if not layout.lines[n].boilerplate)
    reach = next(islice(shown, _BODY_REACH, None), len(layout.lines))
    near = (box for box in layout.boxes if headline <= box.start <= reach and _BODY_NAME.search(box.name))
    return next((box for box in near if box.end > headline + 1 and _unlinked_size(layout.lines, box)), None)


def _unlinked_size(lines: list[Line], box: Box) -> int:
    return sum(line.size - line.linked for line in lines[box.start : box.end] if not line.boilerplate)


def _was_missed(lines: list[Line], declared: Box, best: Box) -> bool:
    """Whether the declared body should replace the box with the best score.

    It should if that box is a small part of a body that is mostly links and labels, or is small print far from it.
    """
    size = _unlinked_size(lines, best)
    if declared.start <= best.start and best.end <= declared.end:
        return size < _FRAGMENT_SHARE * _unlinked_size(lines, declared)
    is_apart = best.end <= declared.start or best.start >= declared.end + _BODY_REACH
    return is_apart and size < max(_SMALL_PRINT, _unlinked_size(lines, declared))


def _with_neighbours(lines: list[Line], number: int) -> range:
    """Extends a single paragraph with the paragraphs and tables next to it, for text that has no box of its own."""
    start, end = number, number + 1
    while start and _is_paragraph(lines[start - 1]):
        start -= 1
    while end < len(lines) and _is_paragraph(lines[end]):
        end += 1
    return range(start, end)


def _is_paragraph(line: Line) -> bool:
    return not line.boilerplate and not is_mostly_links(line) and (line.tag in ("p", "tr") or is_prose(line))


def main_lines(layout: Layout, span: range, title: str) -> list[Line]:
    """Returns the lines in `span`, without boilerplate, lines of links and the headline.

    An API reference keeps its lines of links, which are signatures and cross-references.
    """
    lines = layout.lines[span.start : span.stop]
    is_manual = any(line.tag in ("pre", "dt") for line in lines)
    definitions = {box.start for box in layout.boxes if box.tag == "dd"} if is_manual else ()
    cited = _introduced_links(lines) if is_manual else ()
    return [
        line
        for number, line in enumerate(lines)
        if not (line.boilerplate or line.text == title or _is_footer(line))
        and (
            not is_mostly_links(line)
            or layout.fields
            or _is_cited_url(line)
            or _is_entry(line)
            or number in cited
            or (line.tag[0] == "h" and any(below.tag == FOLD_HEAD for below in lines[number + 1 : number + 3]))
            or (span.start + number + 1 in definitions and _is_term(lines, number))
            or (is_manual and (_is_whole_section(lines, number) or _has_own_words(line)))
        )
    ]


def _introduced_links(lines: list[Line]) -> set[int]:
    """Returns the numbers of the few lines of links that follow "See also", or a sentence that ends with a colon."""
    found: set[int] = set()
    for number, line in enumerate(lines):
        if not line.boilerplate and (_SEE_ALSO.fullmatch(line.text) or (line.text[-1] in ":：" and line.size >= 45)):
            links = list(takewhile(is_mostly_links, lines[number + 1 : number + 2 + _MOST_CITED]))
            if len(links) <= _MOST_CITED:
                found.update(range(number + 1, number + 1 + len(links)))
    return found


def _is_term(lines: list[Line], number: int) -> bool:
    """Whether the line is a term with a definition. In a table of contents, more links follow it."""
    return lines[number].tag == "dt" and any(not is_mostly_links(line) for line in lines[number + 1 : number + 2])


def _has_own_words(line: Line) -> bool:
    """Whether the line is a paragraph with words between its links, like "See A and B for details"."""
    return line.tag in ("p", "li", "dd") and line.size - line.linked >= _OWN_WORDS


def _is_whole_section(lines: list[Line], number: int) -> bool:
    """Whether the line is the only paragraph under its heading, like the references under "See also"."""
    if not number or lines[number].tag != "p" or lines[number - 1].tag not in ("h2", "h3", "h4"):
        return False
    return all(line.tag[0] == "h" or line.boilerplate for line in lines[number + 1 : number + 2])


def _is_cited_url(line: Line) -> bool:
    """Whether the line is a paragraph that shows a URL as text. Such a link is part of the article."""
    return line.tag == "p" and "://" in line.text


def _is_entry(line: Line) -> bool:
    """Whether the line is a table's row or a defined term with some words of its own between its links."""
    return line.tag in ("tr", "dt") and line.linked < 0.85 * line.size
