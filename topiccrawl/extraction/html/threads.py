"""Extracts the posts of a forum thread. There, replies are content and not boilerplate."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import accumulate, pairwise

from topiccrawl.extraction.html.body import SENTENCE_MARK, is_mostly_links, is_prose
from topiccrawl.extraction.html.headline import MAX_TITLE
from topiccrawl.extraction.html.layout import Box, Line
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.records import TITLE_ANCHOR_BYTES

_POST_BODY = re.compile(
    r"(?:post|reply|comment|answer|message|floor|user)[-_]{0,2}(?:body|content|text|message|detail)|\bcooked\b",
    re.IGNORECASE,
)
_FORUM_NAME = re.compile(r"(?<![a-z])(?:forum|bbs|discussion|question|viewthread|postlist)", re.IGNORECASE)
_FORUM_SOFTWARE = re.compile(r"discuz|discourse|phpbb|phpwind|vbulletin|xenforo|mybb|nodebb|flarum", re.IGNORECASE)
_FORUM_SITE = re.compile(r"\bforums?\W*(?:$|[-|•])|\w(?:论坛|論壇|贴吧)\W*(?:$|[-_|])", re.IGNORECASE)
_THREAD_URL = re.compile(
    r"[/.](?:threads?|forums?|bbs|questions|discussions?)[/.-]|viewtopic|showthread", re.IGNORECASE
)
_THREAD_TYPES = ("DiscussionForumPosting", "QAPage")  # of schema.org
_BUTTON = re.compile(
    r"回复|点赞|赞|举报|引用|只看该作者|楼主|沙发|板凳|展开|收起|有用|删除|\b(?:reply|quote|like|report)\b",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d:\d\d|(?:19|20)\d\d\b|\d ?(?:[a-z]{1,7} ago|[ydh]\b|\w{1,2}前)|\d-\d\d")
_STAMP_REACH = 20  # lines of a writer's details before the first post
_NUMBER = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d]")
_STAMP = re.compile(
    r".{0,40}(?:\d ?(?:秒|分钟|小时|天|周|个月|年)前|\b(?:minute|hour|day|month|year)s? ago"
    r"|\d\d?[-/.月]\d\d?日? \d\d?:\d\d|\d{4}-\d\d?-\d\d?|\d{4},? (?:at )?\d\d?:\d\d)[^。，]{0,16}$"
    r"|(?:last )?(?:edited|modified)\b.{0,40}\d|.{1,60} (?:said|wrote):$|click to expand",
    re.IGNORECASE,
)
_LONGEST_LABEL = 90  # bytes
_SHORT_OPENING = 400  # bytes: outside a forum, the posts under a longer text are readers' comments
_MANY_POSTS = 3  # a short line that this many posts have is a badge or a button
_REPLY_PREFIX = re.compile(r"^(?:re|回复) ?[:：] ?", re.IGNORECASE)
_PURITY = 6  # the power of its share of text that weighs a kind of box, so that posts beat the boxes around them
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
    if not _names_post(posts[0].name) and not any(
        _TIME.search(line.text) for line in lines[max(0, first - _STAMP_REACH) : last] if line.size < 2 * _LONGEST_LABEL
    ):
        return []  # posts are dated
    # Some forums repeat the thread's title as a link above every post, so each different title counts once.
    links = {_REPLY_PREFIX.sub("", line.text): line for line in lines[first:last] if _is_linked_title(line)}
    if sum(line.tag[0] == "h" for line in links.values()) >= max(len(posts) - 1, 2 * is_forum):
        return []  # posts under linked headings are the teasers of a front page
    top = markup.headline
    if top is not None and (is_forum or not opening):
        opening = [n for n in range(top, first) if _line_score(lines[n]) > 0 or (n in span and lines[n].tag == "li")]
    if not any(_line_score(lines[n]) > 0 and not _REPLY_PREFIX.match(lines[n].text) for n in opening):
        opening = []
    numbers = sorted({*opening, *(n for post in posts for n in range(post.start, post.end))})
    spanned = lines[numbers[0] : posts[-1].end]
    counts = Counter(line.text for line in spanned if line.size < _LONGEST_LABEL and line.tag != "pre")
    labels = {markup.title, *(text for text, count in counts.items() if count >= _MANY_POSTS)}
    post_lines = [
        lines[n]
        for n in numbers
        if (_is_post_text(lines[n]) or _is_shared_link(lines[n])) and lines[n].text not in labels
    ]
    size = sum(line.size for line in post_lines if not is_mostly_links(line))
    # A forum's index has more linked titles than post text. An article that only looks like a thread has most of its
    # prose outside the posts.
    titles = sum(line.linked for line in links.values() if not line.boilerplate)
    prose = sum(
        lines[n].size
        for n in span
        if is_prose(lines[n]) and not lines[n].boilerplate and not (is_forum and n >= posts[-1].end)
    )
    return post_lines if size > max(titles, prose / (4 if is_forum else 2)) else []


def _is_linked_title(line: Line) -> bool:
    return line.linked > TITLE_ANCHOR_BYTES and is_mostly_links(line) and "://" not in line.text


def _is_forum(markup: Markup) -> bool:
    """Whether the page's metadata, or the name of a box around the headline or the text, indicates a forum."""
    meta = markup.meta
    if _FORUM_SOFTWARE.search(meta.get("generator", "")) or _THREAD_URL.search(meta.get("og:url", "")):
        return True
    start = markup.span.start
    top = start if markup.headline is None else markup.headline
    around = (box for box in markup.layout.boxes if box.start <= top < box.end or box.start <= start < box.end)
    if any(_names_forum(box.name) for box in around):
        return True
    for node in markup.tree.css('title, [itemtype], script[type="application/ld+json"]'):
        if node.tag == "title":
            if _FORUM_SITE.search(node.text()[: 2 * MAX_TITLE].replace(markup.title, "", 1)):
                return True
        elif any(kind in (node.attributes.get("itemtype") or node.text()) for kind in _THREAD_TYPES):
            return True
    return False


def _find_posts(markup: Markup, *, named_only: bool) -> list[Box]:
    """Returns the boxes of the kind that repeats down the page and has the most post text and the fewest labels."""
    kinds: dict[tuple[str, str], list[Box]] = defaultdict(list)
    top = markup.headline or 0
    for box in markup.layout.boxes:
        if len(box.name) > 1 and box.start >= top and (not named_only or _names_post(box.name)):
            for kind in _kinds(box.name):
                alike = kinds[box.tag, kind]
                while alike and alike[-1].start >= box.start:
                    alike.pop()
                alike.append(box)
    # Posts have names and dates between them. Boxes with nothing between them are the paragraphs of one text.
    repeated = [boxes for boxes in kinds.values() if _are_apart(boxes)]
    if not repeated:
        return []
    scores = list(map(_line_score, markup.layout.lines))
    texts = [0, *accumulate(max(score, 0) for score in scores)]
    labels = [0, *accumulate(max(-score, 0) for score in scores)]

    def score(boxes: list[Box]) -> float:
        text = sum(texts[box.end] - texts[box.start] for box in boxes)
        label = sum(labels[box.end] - labels[box.start] for box in boxes)
        return text * (text / (text + label or 1)) ** _PURITY

    best = max(repeated, key=score)
    return best if score(best) > 0 else []


def _are_apart(boxes: list[Box]) -> bool:
    gaps = sum(a.end < b.start for a, b in pairwise(boxes))
    return gaps > 0 and (boxes[0].tag != "p" or gaps == len(boxes) - 1)


@lru_cache(maxsize=8192)
def _kinds(name: str) -> tuple[str, ...]:
    """The words of a box's class and id without their numbers. Every post's box has one of them."""
    return tuple(dict.fromkeys(_NUMBER.sub("", name).split()))


@lru_cache(maxsize=8192)
def _names_post(name: str) -> bool:
    return bool(_POST_BODY.search(name))


@lru_cache(maxsize=8192)
def _names_forum(name: str) -> bool:
    return bool(_FORUM_NAME.search(name))


def _is_post_text(line: Line) -> bool:
    if (line.boilerplate and not line.comment) or is_mostly_links(line):
        return False
    if line.size >= _LONGEST_LABEL or line.tag == "pre":
        return True
    return bool(_LETTER.search(_BUTTON.sub("", line.text))) and not _STAMP.match(line.text)


def _is_shared_link(line: Line) -> bool:
    return (line.comment or not line.boilerplate) and "://" in line.text


def _line_score(line: Line) -> int:
    if _is_post_text(line) and (line.size >= 45 or line.tag in ("p", "pre") or SENTENCE_MARK.search(line.text)):
        return line.size - line.linked
    return -_LABEL_COST if line.comment or not line.boilerplate else -_LABEL_COST // 2
