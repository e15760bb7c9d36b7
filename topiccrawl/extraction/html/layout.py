"""Turns a parsed page into lines of text, the boxes that contain them, and the anchors in them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.html.limits import MAX_NESTING, check_depth

_ACTING_ATTRIBUTES = frozenset(
    {"data-method", "data-turbo-method", "data-ajax-method", "data-confirm", "data-turbo-confirm", "onclick"}
    | {"hx-post", "hx-put", "hx-patch", "hx-delete", "hx-confirm"}
)
_SKIPPED_TAGS = frozenset(
    """-comment script style noscript template svg select textarea button iframe object video audio canvas input
    title meta link rt noembed noframes""".split()  # noqa: SIM905
)
_BLOCKS = frozenset(
    """address article aside blockquote body center dd details dialog div dl dt fieldset figcaption figure footer
    form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_LABELS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "dt"))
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
_PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".webp")
_COMMENT_NAME = re.compile(r"comment(?!ary)", re.IGNORECASE)
_NEVER_WRAPPER = re.compile(r"foot|copyright|cookie", re.IGNORECASE)
_STATE_NAME = re.compile(r"(?:has|with|no|is|tag|category|author)[-_]\S*|\S*[-_]embed")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HIDDEN = re.compile(r"display\s{0,3}:\s{0,3}none", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\xad"))
_LONGEST_NAME = 200  # characters: the rest of a longer class list is styling and feature flags
_TEASER_LINES = 6  # a related story is a link and at most a few lines about it
_DECLARED_BODY = "articleBody"  # the schema.org property
_SHORT_TEXT = 300  # bytes: a box with less prose does not contain an article
_WRAPPER_SHARE = 0.6  # a box with a larger share of the page's prose is not boilerplate, whatever its name


@dataclass(slots=True)
class Line:
    """What a browser shows as one paragraph. Sizes are in UTF-8 bytes, which makes Han and Latin text comparable."""

    text: str
    size: int
    linked: int  # bytes of anchor text
    tag: str
    boilerplate: bool = False  # part of a menu, sidebar, footer or the like, or hidden
    after_image: bool = False  # it follows an image in the same block
    comment: bool = False  # boilerplate only because it is part of the readers' comments


class Box(NamedTuple):
    """A block element, as a range of lines."""

    start: int
    end: int
    tag: str
    name: str  # its class and id


class Anchor(NamedTuple):
    href: str
    text: str
    line: int
    block: int
    acts: bool = False  # a script sends it with another method than GET, or asks the user first


@dataclass(slots=True)
class Layout:
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # inner before outer
    anchors: list[Anchor] = field(default_factory=list)


def tidy(text: str) -> str:
    """The text on one line, with single spaces."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(text.translate(_INVISIBLE).split())


def lay_out(tree: LexborHTMLParser) -> Layout:
    """Builds the layout in one pass over the body, without recursion."""
    layout = Layout()
    lines, boxes, anchors = layout.lines, layout.boxes, layout.anchors
    boilerplate: list[Box] = []
    comments: list[Box] = []
    pieces: list[str] = []
    linked: list[str] = []
    # Each entry is an open element, its tag, and the line count, block number and block tag from before it opened.
    stack: list[tuple[LexborNode, str, int, int, str]] = []
    block = blocks = anchor_start = 0
    picture = -1  # the number of lines before the open block's last picture
    block_tag = "body"
    href: str | None = None
    acts = False

    def end_line() -> None:
        nonlocal anchor_start
        whole = "".join(pieces)
        for part in whole.split("\n") if block_tag == "pre" else (whole,):
            # A line that is only an image URL is data for a gallery's script.
            if (text := tidy(part)) and not (text.endswith(_PICTURES) and "//" in text[:8]):
                size = share = len(text.encode())
                if not linked or block_tag == "pre":
                    share = 0
                elif len(linked) < len(pieces):
                    share = min(size, len(" ".join("".join(linked).split()).encode()))
                lines.append(Line(text=text, size=size, linked=share, tag=block_tag, after_image=picture == len(lines)))
        pieces.clear()
        linked.clear()
        anchor_start = 0

    node = tree.body
    while node is not None or stack:
        if node is None:
            node, tag, start, block, outer_tag = stack.pop()
            if tag in _BLOCKS:
                if pieces:
                    end_line()
                if len(lines) > start:
                    attributes = node.attributes
                    box = Box(start=start, end=len(lines), tag=tag, name=_name(attributes) if attributes else "")
                    boxes.append(box)
                    if tag in _BOILERPLATE_TAGS or (
                        attributes and tag != "body" and _is_boilerplate(box.name, attributes)
                    ):
                        boilerplate.append(box)
                    elif "omment" in box.name and _COMMENT_NAME.search(box.name) and tag != "body":
                        comments.append(box)
                block_tag, picture = outer_tag, -1
            elif tag == "a" and href is not None:
                text = lines[start].text if len(lines) > start else tidy("".join(pieces[anchor_start:]))
                if href:
                    anchors.append(Anchor(href=href, text=text or _label(node), line=start, block=block, acts=acts))
                href = None
            elif tag in ("td", "th") and pieces:
                pieces.append(" ")
        elif not pieces and node.is_empty_text_node:
            pass  # indentation in the HTML source, which need not be decoded
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            if pieces or not text.isspace():
                pieces.append(text)
                if href is not None:
                    linked.append(text)
        elif tag == "br":
            if pieces:
                end_line()
        elif tag == "img":
            picture = -1 if pieces else len(lines)
        elif tag not in _SKIPPED_TAGS and not (tag == "a" and block_tag in _LABELS and _is_permalink(node)):
            is_block = tag in _BLOCKS
            if is_block and pieces:
                end_line()
            stack.append((node, tag, len(lines), block, block_tag))
            if len(stack) > MAX_NESTING:
                check_depth(len(stack))
            if is_block:
                block_tag = tag
                if tag not in ("li", "tr", "dd", "dt", "h2", "h3", "h4"):
                    block = blocks = blocks + 1
            elif tag == "a":
                attributes = node.attributes
                # An `<a>` with no href still looks like a link, unless a name or an id makes it a link target.
                href = attributes.get("href") or (None if "name" in attributes or "id" in attributes else "")
                if block_tag == "h1" and href and href.startswith("#") and len(href) > 1:
                    href = None  # a heading that links to itself is still a heading
                anchor_start, acts = len(pieces), len(attributes) > 1 and _acts(attributes)
            node = node.first_child
            continue
        node = node.next
    _mark_boilerplate(layout, boilerplate, comments)
    _mark_related_links(layout)
    return layout


def _name(attributes: dict[str, str | None]) -> str:
    name = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"[:_LONGEST_NAME]
    return f"{name} {_DECLARED_BODY}" if attributes.get("itemprop") == _DECLARED_BODY else name


def _label(anchor: LexborNode) -> str:
    """Returns the label of an anchor that has no text: its `title`, or the `alt` of its image."""
    image = anchor.first_child
    while image is not None and not image.is_element_node:
        image = image.next
    return tidy(anchor.attributes.get("title") or (image is not None and image.attributes.get("alt")) or "")


def _acts(attributes: dict[str, str | None]) -> bool:
    if _ACTING_ATTRIBUTES.isdisjoint(attributes):
        return False
    if "confirm(" in (attributes.get("onclick") or ""):
        return True
    named = _ACTING_ATTRIBUTES.intersection(attributes) - {"onclick"}
    return any((attributes[name] or "").lower() != "get" for name in named)


def _is_permalink(anchor: LexborNode) -> bool:
    """Whether the anchor is a heading's link to itself, shown as one sign such as # or ¶."""
    if not (anchor.attributes.get("href") or "").startswith("#"):
        return False
    sign = anchor.text(deep=False, strip=True)
    return len(sign) == 1 and not sign.isalnum()


def _is_boilerplate(name: str, attributes: dict[str, str | None]) -> bool:
    if (
        _names_boilerplate(name)
        or "hidden" in attributes
        or attributes.get("role") in ("navigation", "complementary", "dialog")
    ):
        return True
    return "style" in attributes and bool(_HIDDEN.search(attributes["style"] or ""))


@lru_cache(maxsize=8192)
def _names_boilerplate(name: str) -> bool:
    words = (word for word in _CAMEL.sub("-", name).lower().split() if not _STATE_NAME.fullmatch(word))
    return any(_BOILERPLATE_NAME.search(word) for word in words)


def _mark_boilerplate(layout: Layout, boilerplate: list[Box], comments: list[Box]) -> None:
    """Marks the lines of boilerplate boxes. Skips a box that wraps the article, such as one named `content-sidebar`."""
    lines = layout.lines
    prose = [0, *accumulate(line.size - line.linked if line.size > 60 else 0 for line in lines)]
    headlines = [0, *accumulate(line.tag == "h1" and not line.linked and line.size > 12 for line in lines)]
    body = next((box.start for box in layout.boxes if _DECLARED_BODY in box.name), -1)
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
    for start, end, _, _ in layout.boxes:
        if start in openers and links[end] > links[start]:
            openers.remove(start)
            if headlines[start] == headlines[end] and _TEASER_LINES * (links[end] - links[start]) >= end - start:
                for line in lines[start:end]:
                    line.boilerplate = True
