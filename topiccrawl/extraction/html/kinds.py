"""Classifies a page by its main text: a document, a list or an error page."""

import re
from itertools import pairwise
from urllib.parse import urlsplit

from topiccrawl.extraction.dates import byline
from topiccrawl.extraction.html.body import is_mostly_links, is_prose
from topiccrawl.extraction.html.boilerplate import is_notice
from topiccrawl.extraction.html.layout import FOLD_HEAD, Line
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.extraction.written_dates import parse_date
from topiccrawl.records import TITLE_ANCHOR_BYTES

_SHORTEST_DOCUMENT = 35  # characters
_SMALL_PAGE = 12  # lines
_FEW_LINES = 5  # in a text this short, a disclaimer may be the only prose
_FRONT_PAGE_ANCHORS = 30
_TEASER_REACH = 4  # lines: a date and a few counters may come between a linked title and its teaser
_HEADLINE_REACH = 25  # lines of byline and buttons between a headline and its text
_FEW_LABELS = 200  # bytes: a page with less text, and no sentence, is a form or a media player
_TEXT_PER_LINK = 10  # bytes of its own for each byte of anchors: a page with more has nothing to list
_LONG_TEXT = 1_200  # bytes
_SECTIONS = 3  # a page with so many headings that are no links, each above a paragraph, has a text of its own
_CODE_LINES = 3  # a list of links shows no code
_ROOT = re.compile(r"/?(?:(?:index|default)\.\w{3,5})?")
_FULL_STOP = re.compile(r"。|[^.][.!?][\"”’)\]]?$|[a-z]\. [A-Z]|，.{10,200}[！？]$")
_LONGEST_ERROR = 300  # characters: an article about missing pages is longer
_NOT_FOUND = re.compile(
    r"(?:页面|頁面|网页|網頁|文章|内容|內容|帖子|主题|信息|博文|视频|资源)"
    r"[^。，]{0,6}(?:不存在|未找到|[没沒]有?找到|找不到|已被?[删刪]除|[丢走]失)"
    r"|(?:找不到|未找到|无法找到)[^。，]{0,8}(?:页|頁|文章)"
    r"|^\W{0,3}(?:error |http )?404(?:\W{0,3}$|\s?(?:error|错误|页面))"
    r"|(?:page|file|article|404|url)\W{1,3}(?:was )?not found|^not found\W?$"
    r"|(?:page|this (?:topic|article|post))"
    r"\b[^.]{0,40}(?:(?:not|n['’]t) (?:be found|exist)|no longer (?:exists|available))"
    r"|(?:not|n['’]t) find (?:the|that|this) page",
    re.IGNORECASE,
)
_ASKS_FOR_SCRIPT = re.compile(r"(?:enable|requires?|turn on|启用|开启|啟用)[^.。]{0,20}javascript", re.IGNORECASE)
_REDIRECT_NOTICE = re.compile(r"跳转|跳轉|转向|redirect|has moved", re.IGNORECASE)
_TRUNCATED = re.compile(r"(?:\.\.\.|…|详细|详情|全文|更多|read more|continue reading)\W{0,4}$", re.IGNORECASE)


def is_error(title: str, text: str) -> bool:
    if len(text) > _LONGEST_ERROR:
        return False
    said = text if len(text) < _LONGEST_ERROR / 2 else text.partition("\n")[0][: _LONGEST_ERROR // 6]
    return bool(_NOT_FOUND.search(title) or _NOT_FOUND.search(said))


def asks_for_script(text: str) -> bool:
    return len(text) < _LONGEST_ERROR / 2 and bool(_ASKS_FOR_SCRIPT.search(text))


def announces_redirect(text: str) -> bool:
    return len(text) < _LONGEST_ERROR / 2 and bool(_REDIRECT_NOTICE.search(text))


def is_front_page(url: str, markup: Markup) -> bool:
    """Whether the page is the root of a host and has many links. It is then a list, even if it has some prose."""
    parts = urlsplit(url)
    if parts.query or not _ROOT.fullmatch(parts.path):
        return False
    return len(markup.layout.anchors) >= _FRONT_PAGE_ANCHORS


def is_document(markup: Markup, body: list[Line]) -> bool:
    """Whether the main text is the page's own content, and not the teasers or the introduction of a list."""
    lines, span, headline = markup.layout.lines, markup.span, markup.headline
    if markup.layout.fields or (markup.layout.folds and 2 * sum(line.tag == FOLD_HEAD for line in body) > len(body)):
        return True
    if len(body) <= _FEW_LINES:
        body = [line for line in body if not is_notice(line)]
    size = sum(line.size - line.linked for line in body)
    content = [line for line in lines if not line.boilerplate]
    linked = sum(line.linked for line in content if line.linked >= TITLE_ANCHOR_BYTES and is_mostly_links(line))
    if len(content) <= _SMALL_PAGE and linked < max(size, 100):
        if any(map(is_prose, body)):
            return True
        is_bare = len(markup.layout.anchors) < _FRONT_PAGE_ANCHORS and size > sum(line.linked for line in content)
        return is_bare and sum(len(line.text) for line in body) >= _SHORTEST_DOCUMENT
    paragraphs = [line for line in body if _is_paragraph(line)]
    prose = sum(line.size for line in paragraphs)
    has_headline = (
        headline is not None and lines[headline].size >= 18 and -3 <= span.start - headline <= _HEADLINE_REACH
    )
    in_span = sum(line.size for line in lines[span.start : span.stop] if not line.boilerplate)
    if paragraphs and has_headline and sum(line.tag == "pre" for line in body) >= _CODE_LINES:
        return True
    # A digest is an article, although it links to what it quotes.
    is_declared = has_headline and "article:published_time" in markup.meta
    if not is_declared and _are_teasers(lines[max(0, span.start - 1) : span.stop], len(paragraphs)):
        return False
    if has_headline and body and in_span < 2 * size and (any(map(is_prose, body)) or size > 300) and _is_dated(markup):
        return True
    if not paragraphs:
        return len(markup.layout.anchors) < _SMALL_PAGE and size > max(4 * linked, _FEW_LABELS)
    # A manual's page may be mostly code, tables and short definitions. A table of contents in it counts as links.
    anchors = sum(line.linked for number, line in enumerate(lines) if number in span or not line.boilerplate)
    if size > max(_TEXT_PER_LINK * anchors, 2 * _FEW_LABELS):
        return True
    if size > 2 * _FEW_LABELS and not any(map(is_mostly_links, (*content, *lines[span.start : span.stop]))):
        return True  # its links are all inside its text, so it lists nothing
    if _own_sections(body) >= _SECTIONS:
        return True
    share = prose / sum(line.size for line in content)
    if prose > _LONG_TEXT and prose > 0.6 * in_span:
        return share > (0.15 if has_headline else 0.3)
    return share > (0.25 if has_headline else 0.45)


def _is_paragraph(line: Line) -> bool:
    if line.size < 45 or line.tag[0] == "h" or _TRUNCATED.search(line.text[-24:]):
        return False
    return bool(_FULL_STOP.search(line.text)) or (line.size > 200 and is_prose(line))


def _own_sections(body: list[Line]) -> int:
    return sum(above.tag[0] == "h" and not above.linked and _is_paragraph(line) for above, line in pairwise(body))


def _is_dated(markup: Markup) -> bool:
    """Whether the page is dated like an article: once, near the headline. A list has a date in every row."""
    dates = sum(parse_date(text) is not None for text in byline(markup))
    return 1 <= dates <= 3 or "article:published_time" in markup.meta


def _are_teasers(lines: list[Line], paragraphs: int) -> bool:
    """Whether most paragraphs follow a linked title or are truncated."""
    teasers, since_title = 0, 99
    for line in lines:
        since_title += 1
        if line.boilerplate:
            continue
        if line.linked >= 15 and is_mostly_links(line):
            since_title = 0
        elif is_prose(line):
            teasers += line.size < 900 and (since_title <= _TEASER_REACH or bool(_TRUNCATED.search(line.text[-24:])))
            since_title = 99
    return teasers >= 3 and teasers >= 0.7 * paragraphs
