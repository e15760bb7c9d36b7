"""The posts of a forum thread, where replies are the content and not furniture."""

import re
from collections import Counter

from topiccrawl.reading.body import is_linkish
from topiccrawl.reading.layout import Line
from topiccrawl.reading.markup import Markup

_POST_BODY = re.compile(
    r"(?:post|reply|comment|answer|message|floor)[-_]?(?:body|content|text|message|detail)|\bcooked\b", re.IGNORECASE
)
_FORUM_NAME = re.compile(r"(?<![a-z])(?:forum|bbs|discussion|question|viewthread|postlist)", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:(?:回复|点赞|赞|举报|引用|只看该作者|楼主|沙发|板凳|展开|收起|有用|删除|reply|quote|like|report)\b|[\W\d])++$"
    r"|.{0,24}(?:\d ?(?:秒|分钟|小时|天|周|个月|年)前|\b(?:minute|hour|day|month|year)s? ago|\d\d?[-/月]\d\d?日? \d\d?:\d\d"
    r"|\d{4}-\d\d-\d\d)[^。，]{0,16}$",
    re.IGNORECASE,
)
_SHORT_OPENING = 400  # bytes: under a longer text on a page that is no forum's, posts are readers' comments


def thread_lines(markup: Markup) -> list[Line]:
    """The opening post and the replies; none if the page is not a thread."""
    lines, span = markup.layout.lines, markup.span
    posts = [box for box in markup.layout.boxes if len(box.name) > 5 and _POST_BODY.search(box.name, 0, 200)]
    if len(posts) < 2:
        return []
    name, count = Counter(box.name.split()[0] for box in posts).most_common(1)[0]
    if count < 2:
        return []
    replies: set[int] = set()
    covered_from = len(lines)
    for box in reversed(posts):
        if box.start < covered_from and box.name.split()[0] == name:
            replies.update(range(box.start, box.end))
            covered_from = box.start
    opening = [n for n in span if n < covered_from and not lines[n].furniture and lines[n].text != markup.title]
    is_forum = any(
        box.start <= covered_from < box.end and _FORUM_NAME.search(box.name, 0, 200) for box in markup.layout.boxes
    )
    if not is_forum and sum(lines[n].size for n in opening) > _SHORT_OPENING:
        return []
    if sum(lines[n].tag[0] == "h" and bool(lines[n].linked) for n in range(covered_from, max(replies))) >= count - 1:
        return []  # posts under linked headings are the teasers of a blog's front page
    shown = (lines[n] for n in sorted({*opening, *replies}) if lines[n].comment or not lines[n].furniture)
    return [line for line in shown if not is_linkish(line) and not (line.size < 90 and _LABEL.match(line.text))]
