"""Extracts the posts of a forum thread. There, replies are content and not boilerplate."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate, pairwise

from topiccrawl.extraction.html.body import SENTENCE_MARK, is_mostly_links, is_prose
from topiccrawl.extraction.html.layout import Box, Line
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.records import TITLE_ANCHOR_BYTES

_POST_BODY = re.compile(
    r"(?:post|reply|comment|answer|message|floor)[-_]?(?:body|content|text|message|detail)|\bcooked\b", re.IGNORECASE
)
_FORUM_NAME = re.compile(r"(?<![a-z])(?:forum|bbs|discussion|question|viewthread|postlist)", re.IGNORECASE)
_FORUM_SOFTWARE = re.compile(r"discuz|discourse|phpbb|phpwind|vbulletin|xenforo|mybb|nodebb", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:(?:回复|点赞|赞|举报|引用|只看该作者|楼主|沙发|板凳|展开|收起|有用|删除|reply|quote|like|report)\b|[\W\d])++$"
    r"|.{0,24}(?:\d ?(?:秒|分钟|小时|天|周|个月|年)前|\b(?:minute|hour|day|month|year)s? ago"
    r"|\d\d?[-/.月]\d\d?日? \d\d?:\d\d|\d{4}-\d\d?-\d\d?)[^。，]{0,16}$",
    re.IGNORECASE,
)
_LONGEST_LABEL = 90  # bytes
_SHORT_OPENING = 400  # bytes: outside a forum, the posts under a longer text are readers' comments
_LABEL_COST = 20  # bytes subtracted for a name or a button, so that a post's text scores more than the box around it


def thread_lines(markup: Markup) -> list[Line]:
    """Returns the lines of the opening post and the replies, or an empty list if the page is not a thread."""
    lines, span = markup.layout.lines, markup.span
    is_forum = _is_forum(markup)
    posts = _find_posts(markup, named_only=not is_forum)
    if not posts:
        return []
    first, last = posts[0].start, posts[-1].start
    opening = [n for n in span if n < first and not lines[n].boilerplate]
    if not is_forum and sum(lines[n].size for n in opening) > _SHORT_OPENING:
        return []
    if sum(line.tag[0] == "h" and line.linked > TITLE_ANCHOR_BYTES for line in lines[first:last]) >= len(posts) - 1:
        return []  # posts under linked headings are the teasers of a front page
    if not any(_line_score(lines[n]) > 0 for n in opening):
        top = first if markup.headline is None else markup.headline
        opening = [n for n in range(top, first) if _line_score(lines[n]) > 0]
    numbers = sorted({*opening, *(n for post in posts for n in range(post.start, post.end))})
    post_lines = [lines[n] for n in numbers if _is_post_text(lines[n]) and lines[n].text != markup.title]
    size = sum(line.size for line in post_lines)
    # A forum's index has more linked titles than post text. An article that only looks like a thread has most of its
    # prose outside the posts.
    titles = sum(line.linked for line in lines[first:last] if line.linked > TITLE_ANCHOR_BYTES and _is_shown_link(line))
    prose = sum(lines[n].size for n in span if is_prose(lines[n]) and not lines[n].boilerplate)
    return post_lines if size > max(titles, prose / 2) else []


def _is_shown_link(line: Line) -> bool:
    return not line.boilerplate and is_mostly_links(line)


def _is_forum(markup: Markup) -> bool:
    """Whether the generator meta tag, or the name of a box around the headline or the text, indicates a forum."""
    if _FORUM_SOFTWARE.search(markup.meta.get("generator", "")):
        return True
    start = markup.span.start
    top = start if markup.headline is None else markup.headline
    around = (box for box in markup.layout.boxes if box.start <= top < box.end or box.start <= start < box.end)
    return any(_names_forum(box.name) for box in around)


def _find_posts(markup: Markup, *, named_only: bool) -> list[Box]:
    """Returns the boxes of the class that repeats down the page and contains the most post text."""
    classes: dict[str, list[Box]] = defaultdict(list)
    top = markup.headline or 0
    for box in markup.layout.boxes:
        if len(box.name) > 1 and box.start >= top and (not named_only or _names_post(box.name)):
            alike = classes[box.name.lstrip().partition(" ")[0]]
            while alike and alike[-1].start >= box.start:
                alike.pop()
            alike.append(box)
    # Posts have names and dates between them. Boxes with nothing between them are the paragraphs of one text.
    repeated = [boxes for boxes in classes.values() if any(a.end < b.start for a, b in pairwise(boxes))]
    if not repeated:
        return []
    totals = [0, *accumulate(map(_line_score, markup.layout.lines))]

    def score(boxes: list[Box]) -> int:
        return sum(totals[box.end] - totals[box.start] for box in boxes)

    best = max(repeated, key=score)
    return best if score(best) > 0 else []


@lru_cache(maxsize=8192)
def _names_post(name: str) -> bool:
    return bool(_POST_BODY.search(name))


@lru_cache(maxsize=8192)
def _names_forum(name: str) -> bool:
    return bool(_FORUM_NAME.search(name))


def _is_post_text(line: Line) -> bool:
    if (line.boilerplate and not line.comment) or is_mostly_links(line):
        return False
    return line.size >= _LONGEST_LABEL or not _LABEL.match(line.text)


def _line_score(line: Line) -> int:
    if _is_post_text(line) and (line.size >= 45 or line.tag in ("p", "pre") or SENTENCE_MARK.search(line.text)):
        return line.size - line.linked
    return -_LABEL_COST if line.comment or not line.boilerplate else -1
