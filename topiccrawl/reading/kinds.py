"""Whether a page's main text makes it a document, a list or an error page."""

import re

from topiccrawl.reading.body import is_linkish, is_prose
from topiccrawl.reading.layout import Layout, Line

_SHORTEST_DOCUMENT = 35  # characters
_LONGEST_ERROR = 300  # characters: an article about missing pages is longer
_NOT_FOUND = re.compile(
    r"(?:页面|頁面|网页|網頁|文章|内容|內容|帖子|主题|信息|博文|视频|资源)[^。，]{0,6}(?:不存在|未找到|[没沒]有?找到|找不到|已被?[删刪]除|[丢走]失)"
    r"|(?:找不到|未找到|无法找到)[^。，]{0,8}(?:页|頁|文章)|^\W{0,3}(?:error |http )?404(?:\W{0,3}$|\s?(?:error|错误|页面))"
    r"|(?:page|file|article|404|url)\W{1,3}(?:was )?not found|^not found\W?$"
    r"|page\b[^.]{0,40}(?:(?:not|n['’]t) (?:be found|exist)|no longer (?:exists|available))"
    r"|(?:not|n['’]t) find (?:the|that|this) page",
    re.IGNORECASE,
)
_ASKS_FOR_SCRIPT = re.compile(r"(?:enable|requires?|turn on|启用|开启|啟用)[^.。]{0,20}javascript", re.IGNORECASE)
_LEADS_ON = re.compile(r"跳转|跳轉|转向|redirect|has moved", re.IGNORECASE)
_CUT_SHORT = re.compile(r"(?:\.\.\.|…|详细|详情|全文|更多|read more|continue reading)\W{0,4}$", re.IGNORECASE)


def is_error(title: str, text: str) -> bool:
    if len(text) > _LONGEST_ERROR:
        return False
    return bool(_NOT_FOUND.search(title) or (len(text) < _LONGEST_ERROR / 2 and _NOT_FOUND.search(text)))


def asks_for_script(text: str) -> bool:
    return len(text) < _LONGEST_ERROR / 2 and bool(_ASKS_FOR_SCRIPT.search(text))


def announces_redirect(text: str) -> bool:
    return len(text) < _LONGEST_ERROR / 2 and bool(_LEADS_ON.search(text))


def is_document(layout: Layout, span: range, body: list[Line], headline: int | None) -> bool:
    """Whether the main text is there for its own sake, and is not the teasers or the blurb of a list."""
    size = sum(line.size - line.linked for line in body)
    prose = [line for line in body if is_prose(line)]
    if not prose and sum(len(line.text) for line in body) < _SHORTEST_DOCUMENT:
        return False
    content = [line for line in layout.lines if not line.furniture]
    titles = [line for line in content if line.linked >= 24 and is_linkish(line)]
    if len(titles) < 3 and len(layout.anchors) < 30:
        return bool(prose) or size > sum(line.linked for line in content)
    if not prose:
        return size > 2 * sum(line.linked for line in content)
    if _are_teasers(layout.lines[max(0, span.start - 1) : span.stop], len(prose)):
        return False
    prose_size = sum(line.size for line in prose)
    linked = sum(line.linked for line in titles)
    under_headline = headline is not None and span.start - headline <= 15 and not layout.lines[headline].linked
    if under_headline and headline is not None and layout.lines[headline].size >= 24:
        return prose_size * 30 > linked or prose_size > 600
    return prose_size * 2 > linked or (prose_size > 1500 and prose_size * 6 > linked)


def _are_teasers(lines: list[Line], paragraphs: int) -> bool:
    """Whether most paragraphs follow a linked title or break off."""
    teasers, since_title = 0, 99
    for line in lines:
        since_title += 1
        if line.furniture:
            continue
        if line.linked >= 15 and is_linkish(line):
            since_title = 0
        elif is_prose(line):
            teasers += line.size < 900 and (since_title <= 2 or bool(_CUT_SHORT.search(line.text[-24:])))
            since_title = 99
    return teasers >= 3 and teasers >= 0.6 * paragraphs
