"""Marks the lines in the regions around a page's content: menus, sidebars, footers, comments and hidden boxes."""

import re
from functools import lru_cache
from itertools import accumulate

from topiccrawl.extraction.html.layout import DECLARED_BODY, Box, Layout

_BOILERPLATE_TAGS = frozenset(
    """aside dialog figcaption footer menu nav""".split()  # noqa: SIM905
)
_BOILERPLATE_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|footer|foot|side|aside|ads?|tags?|meta|toc|bio|author|byline|credits?"
    r"|alert|toast)(?![a-z])|sidebar|breadcrumb|crumbs|related|recommend|share|sharing|social|copyright|cookie"
    r"|newsletter|subscri|promo|advert|popup|modal|login|disclaimer|caption|toolbar|footer|navbox|reflist|signature"
)
RELATED_HEADING = re.compile(
    r"\W{0,2}(?:(?:相[关關]|推[荐薦]|[热熱][门門点點]|延伸|精彩|更多|猜你)"
    r"(?:阅读|閱讀|新[闻聞]|文章|推[荐薦]|链接|报道|資訊|资讯|喜[欢歡])|[为為][你您]推[荐薦]"
    r"|[你您]可能.{0,3}(?:喜[欢歡]|想看|感[兴興]趣.{0,4})|(?:其他人|大家)[也都还還]在看|看过.{2,4}的人还看.?|関連記事"
    r"|(?:related|recommended|more|popular|trending) (?:articles|posts|stories|news|content)|more (?:in|from) .{2,30}"
    r"|most (?:read|popular|viewed)(?: in .{2,20})?|you (?:may|might) (?:also )?like|don['’]t miss|read next)\W{0,3}",
    re.IGNORECASE,
)
_COMMENT_NAME = re.compile(r"comment(?!ary)", re.IGNORECASE)
_NEVER_WRAPPER = re.compile(r"foot|copyright|cookie", re.IGNORECASE)
_STATE_NAME = re.compile(r"(?:has|with|no|is|tag|category|author)[-_]\S*|\S*[-_]embed")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_TEASER_LINES = 6  # a related story is a link and at most a few lines about it
_SHORT_TEXT = 300  # bytes: a box with less prose does not contain an article
_WRAPPER_SHARE = 0.6  # a box with a larger share of the page's prose is not boilerplate, whatever its name


def mark_regions(layout: Layout) -> None:
    """Sets `boilerplate` and `comment` on the lines of the layout."""
    boilerplate: list[Box] = []
    comments: list[Box] = []
    for box in layout.boxes:
        if box.tag == "body":
            continue
        if (
            box.tag in _BOILERPLATE_TAGS
            or box.hidden
            or box.role in ("navigation", "complementary", "dialog")
            or _names_boilerplate(box.name)
        ):
            boilerplate.append(box)
        elif "omment" in box.name and _COMMENT_NAME.search(box.name):
            comments.append(box)
    _mark_boilerplate(layout, boilerplate, comments)
    _mark_related_links(layout)


@lru_cache(maxsize=8192)
def _names_boilerplate(name: str) -> bool:
    words = (word for word in _CAMEL.sub("-", name).lower().split() if not _STATE_NAME.fullmatch(word))
    return any(_BOILERPLATE_NAME.search(word) for word in words)


def _mark_boilerplate(layout: Layout, boilerplate: list[Box], comments: list[Box]) -> None:
    """Marks the lines of boilerplate boxes. Skips a box that wraps the article, such as one named `content-sidebar`."""
    lines = layout.lines
    prose = [0, *accumulate(line.size - line.linked if line.size > 60 else 0 for line in lines)]
    headlines = [0, *accumulate(line.tag == "h1" and not line.linked and line.size > 12 for line in lines)]
    body = next((box.start for box in layout.boxes if DECLARED_BODY in box.name), -1)
    for boxes in (boilerplate, comments):
        marked_from = len(lines)
        for box in reversed(boxes):
            size = prose[box.end] - prose[box.start]
            if box.start >= marked_from or (headlines[box.end] > headlines[box.start] and size > _SHORT_TEXT):
                continue
            may_wrap = boxes is boilerplate and box.tag not in _BOILERPLATE_TAGS and not _NEVER_WRAPPER.search(box.name)
            holds_body = box.start <= body < box.end
            if may_wrap and size > _SHORT_TEXT and (holds_body or size > _WRAPPER_SHARE * prose[-1]):
                continue
            marked_from = box.start
            for line in lines[box.start : box.end]:
                line.comment = boxes is comments and not line.boilerplate
                line.boilerplate = True


def _mark_related_links(layout: Layout) -> None:
    """Marks as boilerplate the boxes that have a heading such as "Related stories" and then links, not the article."""
    lines = layout.lines
    openers = {n for n, line in enumerate(lines) if line.size < 45 and not (line.boilerplate or line.linked)}
    openers = {n for n in openers if RELATED_HEADING.fullmatch(lines[n].text)}
    if not openers:
        return
    headlines = [0, *accumulate(line.tag == "h1" for line in lines)]
    links = [0, *accumulate(2 * line.linked > line.size for line in lines)]
    for start, end, *_ in layout.boxes:
        if start in openers and links[end] > links[start]:
            openers.remove(start)
            if headlines[start] == headlines[end] and _TEASER_LINES * (links[end] - links[start]) >= end - start:
                for line in lines[start:end]:
                    line.boilerplate = True
