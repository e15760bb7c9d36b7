"""Marks the lines in the regions around a page's content: menus, sidebars, footers, comments and hidden boxes."""

import re
from bisect import bisect
from collections import Counter
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from string import digits

from topiccrawl.extraction.html.body import is_prose
from topiccrawl.extraction.html.layout import DECLARED_BODY, FOLD_HEAD, Box, Layout, Line
from topiccrawl.extraction.html.reference import reference_fields

_BOILERPLATE_TAGS = frozenset(("aside", "dialog", "figcaption", "footer", "menu", "nav"))
_BOILERPLATE_ROLES = frozenset(("navigation", "complementary", "dialog", "alertdialog", "contentinfo"))
_BOILERPLATE_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|side|aside|ads?|tags|meta|toc|bio|author|byline|credits?"
    r"|alert|toast)(?![a-z])|footer|sidebar|breadcrumb|crumbs|related|recommend|share|sharing|social"
    r"|newsletter|subscri|promo|advert|login|disclaimer|caption|toolbar|nav(?:box|header)|reflist"
    r"|signature|tag[-_]?(?:list|cloud)"
)
_STRONG_NAME = re.compile(r"footer(?![a-z])|(?<![a-z])foot(?![a-z])|copyright|cookie|consent|popup|modal")
_HEADER_NAME = re.compile(r"(?<!\S)(?:top|(?:site-)?header|masthead)(?!\S)")
_HIDING_CLASSES = frozenset(("hide", "hidden", "d-none", "ttc"))  # the last is a tooltip of Doxygen
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-]")
_NOTE_NAME = re.compile(r"admonition|callout|footnote|deprecat", re.IGNORECASE)
_PAGING = re.compile(
    r"(?:\W{0,4}(?:prev(?:ious)?|up|next|home|contents|index|[上下]一[页頁级]|起始页)\b){2,6}\W{0,4}$"
    r"|(?:next|previous): .{1,200}\bup: ",
    re.IGNORECASE,
)
RELATED_HEADING = re.compile(
    r"\W{0,2}(?:(?:相[关關]|推[荐薦]|[热熱][门門点點]|延伸|精彩|更多|猜你)"
    r"(?:阅读|閱讀|新[闻聞]|文章|推[荐薦]|链接|报道|資訊|资讯|喜[欢歡])|[为為][你您]推[荐薦]"
    r"|[你您]可能.{0,3}(?:喜[欢歡]|想看|感[兴興]趣.{0,4})|(?:其他人|大家)[也都还還]在看|看过.{2,4}的人还看.?|関連記事"
    r"|(?:related|recommended|more|popular|trending) (?:articles|posts|stories|news|content)|more (?:in|from) .{2,30}"
    r"|most (?:read|popular|viewed)(?: in .{2,20})?|you (?:may|might) (?:also )?like|don['’]t miss|read next)\W{0,3}",
    re.IGNORECASE,
)
_COMMENT_NAME = re.compile(
    r"comment(?!ary|ed|able)|(?:customer|product|user)[-_]{0,2}review|(?<![a-z])reviews?[-_]{0,2}(?:list|widget)"
)
# Words that give a box's state or its article's tags and author, and not its purpose.
_STATE_NAME = re.compile(
    r"(?:has|with|no|is|tag|category|author(?![-_]+(?:bio|box|info|card|profile|desc)))[-_]\S*"
    r"|\S*[-_](?:embed|open|closed|enabled)"
)
# A BEM modifier, a layout, a UUID or a digest.
_NO_PURPOSE = re.compile(r"(?<=[a-z])--\S+|side-by-side|[\da-f]{8}-[\da-f-]{27}|[\da-f]{32,}")
_FOLDED_NAME = re.compile(r"accordion|collaps|expand|faq|tab-?(?:pane|content)|read-?more", re.IGNORECASE)
_CODE_NAME = re.compile(r"(?:func|method|member|type|class)\w{0,5}[-_]?signature|hljs|^token ", re.IGNORECASE)
_FULL_STOP = re.compile(r"。|[.!?！？]\W?$|\. ")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_TEASER_LINES = 6  # a related story is a link and at most a few lines about it
_SHORT_TEXT = 300  # bytes: a box with less prose does not contain an article
_WRAPPER_SHARE = 0.6  # a box with a larger share of the page's prose is not boilerplate, whatever its name
_PART_SHARE = 0.25  # this share is enough for a long text with few links
_LONG_TEXT = 1_000  # bytes
_FEW_LINKS = 0.15  # bytes of anchors for each byte of prose
_PROSE_LINE = 60  # bytes: a shorter line is usually a label
_NO_TEXT = 100  # bytes: a page that shows less prose has its text somewhere else
_SECTION_HEADINGS = frozenset(("h2", "h3", "h4", "h5", "h6"))
_NAMED_BY_TEXT = _SECTION_HEADINGS | {"h1", "dt", "pre"}  # their ids are made from their words


class _Sign(IntEnum):
    """What suggests that a box is not content, from the weakest evidence to the strongest."""

    NONE = 0
    COMMENT = 1
    NAME = 2  # a word in its class or id
    HIDDEN = 3
    PURPOSE = 4  # its tag, its role, or a name that content never has


def mark_regions(layout: Layout) -> None:
    """Sets `boilerplate` and `comment` on the lines of the layout, and finds its `fields` among the others."""
    lines = layout.lines
    _mark_listings(layout)
    signs = [(box, sign) for box in reversed(layout.boxes) if (sign := _sign(box))]
    evidence = _Evidence(layout, signs)
    for is_comment in (False, True):
        marked_from = len(lines)
        for box, sign in signs:
            if box.start < marked_from and (sign is _Sign.COMMENT) == is_comment and not evidence.outweighs(box, sign):
                marked_from = box.start
                if not is_comment and (box.tag == "aside" or box.tag not in _BOILERPLATE_TAGS) and box.role != "dialog":
                    layout.suspects.append(box)
                for line in lines[box.start : box.end]:
                    line.comment = is_comment and not line.boilerplate
                    line.boilerplate = True
    for line in lines:
        if line.linked and not line.boilerplate and _PAGING.match(line.text):
            line.boilerplate = True
    _mark_related_links(layout)
    _mark_announcement(layout)
    layout.fields = reference_fields(lines)


def _sign(box: Box) -> _Sign:
    if box.tag == "body" or box.role == "tabpanel":
        return _Sign.NONE
    if box.tag in _BOILERPLATE_TAGS or box.role in _BOILERPLATE_ROLES:
        return _Sign.NONE if box.tag == "aside" and _NOTE_NAME.search(box.name) else _Sign.PURPOSE
    named = _name_sign(_classes(box) if box.tag in _NAMED_BY_TEXT else box.name)
    if named is _Sign.NAME and box.tag in _SECTION_HEADINGS and box.name[-1:].strip():
        named = _Sign.NONE  # a heading with an id is there to be linked to, and its class only styles it
    return max(named, _Sign.HIDDEN) if box.hidden and not _FOLDED_NAME.search(box.name) else named


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _classes(box: Box) -> str:
    return box.name.rpartition(" ")[0]


@lru_cache(maxsize=8192)
def _name_sign(name: str) -> _Sign:
    if _NOTE_NAME.search(name) or _CODE_NAME.search(name):
        return _Sign.NONE
    plain = _NO_PURPOSE.sub("", _CAMEL.sub("-", name).lower())
    words = [word for word in plain.split() if not _STATE_NAME.fullmatch(word)]
    if any(map(_STRONG_NAME.search, words)):
        return _Sign.PURPOSE
    if not _HIDING_CLASSES.isdisjoint(words) and not _SHOWN_WHEN_WIDE.search(name):
        return _Sign.HIDDEN
    if any(map(_BOILERPLATE_NAME.search, words)):
        return _Sign.NAME
    return _Sign.COMMENT if any(map(_COMMENT_NAME.search, words)) else _Sign.NONE


def _prose_size(line: Line) -> int:
    return line.size - line.linked if line.size > _PROSE_LINE or line.tag == "pre" else 0


class _Evidence:
    """Weighs the text in a box against the sign that the box is boilerplate."""

    def __init__(self, layout: Layout, signs: list[tuple[Box, _Sign]]) -> None:
        self._layout = layout
        self._lines = lines = layout.lines
        sizes = list(map(_prose_size, lines))
        self._prose = [0, *accumulate(sizes)]
        self._headlines = [n for n, line in enumerate(lines) if line.tag == "h1" and not line.linked and line.size > 12]
        self._body = next((box.start for box in layout.boxes if DECLARED_BODY in box.name), -1)
        for box, sign in signs:
            if sign >= _Sign.HIDDEN and not self._holds_article(box):
                sizes[box.start : box.end] = [0] * (box.end - box.start)
        self._shown = sum(sizes)
        self._by_class: Counter[str] = Counter()  # a text may be split over several boxes of one class
        for box, sign in signs:
            if sign is _Sign.NAME and (size := sum(sizes[box.start : box.end])) > _SHORT_TEXT:
                self._by_class[_classes(box)] += size
        self._signs = signs

    def outweighs(self, box: Box, sign: _Sign) -> bool:
        """Whether the box is content after all, like a wrapper named `content-sidebar` or a section on cookies."""
        if box.end - box.start == 1 and self._lines[box.start].tag == FOLD_HEAD:
            return not _sign(box._replace(name=_classes(box)))  # its id is made from its words
        size = self._prose[box.end] - self._prose[box.start]
        if not size:
            return False
        if self._holds_article(box) or self._is_section(box):
            return True
        if size <= _SHORT_TEXT or sign is _Sign.PURPOSE:
            return False
        if sign is _Sign.HIDDEN:
            lines = self._lines[box.start : box.end]
            is_text = 3 * sum(line.size for line in lines if is_prose(line)) > sum(line.size for line in lines)
            return is_text and size > _WRAPPER_SHARE * self._prose[-1] and not self._shows_sentence
        if sign is _Sign.COMMENT:
            return self._shown - size < _NO_TEXT
        if size > _WRAPPER_SHARE * self._shown:
            return True
        alike = max(size, self._by_class[_classes(box)])
        return alike > max(_LONG_TEXT, _PART_SHARE * self._shown) and self._linked(box) < _FEW_LINKS * size

    def _holds_article(self, box: Box) -> bool:
        if self._prose[box.end] - self._prose[box.start] <= _SHORT_TEXT:
            return False
        return box.start <= self._body < box.end or bisect(self._headlines, box.start - 1) < bisect(
            self._headlines, box.end - 1
        )

    def _linked(self, box: Box) -> int:
        return sum(line.linked for line in self._lines[box.start : box.end])

    def _is_section(self, box: Box) -> bool:
        """Whether the box is one of a text's sections, and only its id, which names its subject, is suspect."""
        if box.hidden or box.tag not in ("section", "div") or not self._has_heading(box) or _name_sign(_classes(box)):
            return False
        is_text = self._linked(box) < self._prose[box.end] - self._prose[box.start]
        is_named_by_heading = _letters(box.name.rpartition(" ")[2]) == _letters(self._lines[box.start].text)
        return is_text and (
            (box.tag, _classes(box).rstrip(digits)) in self._section_kinds
            or (is_named_by_heading and not RELATED_HEADING.fullmatch(self._lines[box.start].text))
        )

    def _has_heading(self, box: Box) -> bool:
        return self._lines[box.start].tag[0] == "h" and box.end - box.start > 1

    @cached_property
    def _shows_sentence(self) -> bool:
        """Whether there is prose outside all suspect boxes."""
        shown = [is_prose(line) and bool(_FULL_STOP.search(line.text)) for line in self._lines]
        for box, _ in self._signs:
            if not self._holds_article(box):
                shown[box.start : box.end] = [False] * (box.end - box.start)
        return any(is_shown and 2 * line.linked < line.size for is_shown, line in zip(shown, self._lines, strict=True))

    @cached_property
    def _section_kinds(self) -> set[tuple[str, str]]:
        """The tags and classes of the boxes that have a heading, prose, and an id that is not suspect."""
        return {
            (box.tag, _classes(box).rstrip(digits))
            for box in self._layout.boxes
            if (box.tag == "section" or _classes(box))
            and box.name[-1:].strip()
            and self._has_heading(box)
            and self._prose[box.end] > self._prose[box.start]
            and not _sign(box)
        }


def _mark_listings(layout: Layout) -> None:
    """Makes code of the listings that Doxygen sets as a `div` for each line, with its names as links."""
    if listings := [box for box in layout.boxes if box.name == "fragment "]:
        code_lines = {box.start for box in layout.boxes if _classes(box) == "line"}
        for number in code_lines.intersection(chain.from_iterable(range(box.start, box.end) for box in listings)):
            layout.lines[number].tag, layout.lines[number].linked = "pre", 0


def _mark_announcement(layout: Layout) -> None:
    """Marks as boilerplate a sentence with a link above the site's header, such as a call to take a survey."""
    if not layout.lines or (first := layout.lines[0]).boilerplate or not (first.linked and is_prose(first)):
        return
    below = (box for box in layout.boxes if box.start == 1)
    first.boilerplate = first.size < _SHORT_TEXT and any(
        box.tag == "header" or box.role == "banner" or _HEADER_NAME.search(box.name) for box in below
    )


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
