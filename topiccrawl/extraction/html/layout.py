"""Turns a parsed page into lines of text, the boxes that contain them, and the anchors in them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.html.formulas import find_formulas
from topiccrawl.extraction.html.limits import MAX_NESTING, check_depth

_ACTING_ATTRIBUTES = frozenset(
    {"data-method", "data-turbo-method", "data-ajax-method", "data-confirm", "data-turbo-confirm", "onclick"}
    | {"hx-post", "hx-put", "hx-patch", "hx-delete", "hx-confirm"}
)
SKIPPED_TAGS = frozenset(
    """-comment script style noscript template svg select textarea button iframe object video audio canvas input
    title meta link rt rp noembed noframes""".split()  # noqa: SIM905
)
_BLOCKS = frozenset(
    """address article aside blockquote body center dd details dialog div dl dt fieldset figcaption figure footer
    form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_LABELS = _HEADINGS | {"dt"}
_PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".webp")
_HIDDEN = re.compile(r"display\s{0,3}:\s{0,3}none", re.IGNORECASE)
INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\xad"))
_LONGEST_NAME = 200  # characters: the rest of a longer class list is styling and feature flags
FOLD_HEAD = "button"  # the tag of a line that opens a folded part of the text
DECLARED_BODY = "articleBody"  # the schema.org property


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
    # Its text nodes, formulas, pictures and ends of cells. The lines of one `pre` share a list.
    nodes: list[LexborNode] = field(default_factory=list, compare=False, repr=False)


class Box(NamedTuple):
    """A block element, as a range of lines."""

    start: int
    end: int
    tag: str
    name: str  # its class and id
    role: str = ""
    hidden: bool = False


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
    pictures: list[tuple[int, LexborNode]] = field(default_factory=list)  # those before a line, with its number
    formulas: dict[int, str] = field(default_factory=dict)  # as `find_formulas` gives them
    suspects: list[Box] = field(default_factory=list)  # boilerplate by their name, or as hidden or aside; outer first
    folds: list[int] = field(default_factory=list)  # the numbers of the lines that are a `FOLD_HEAD`
    fields: list[int] = field(default_factory=list)  # as `reference_fields` gives them


def tidy(text: str) -> str:
    """The text on one line, with single spaces."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(text.translate(INVISIBLE).split())


def lay_out(tree: LexborHTMLParser) -> Layout:
    """Builds the layout in one pass over the body, without recursion."""
    formulas = find_formulas(tree)
    layout = Layout(formulas=formulas)
    lines, boxes, anchors = layout.lines, layout.boxes, layout.anchors
    pieces: list[str] = []
    linked: list[str] = []
    nodes: list[LexborNode] = []
    # Each entry is an open element, its tag, and the line count, block number and block tag from before it opened.
    stack: list[tuple[LexborNode, str, int, int, str]] = []
    block = blocks = anchor_start = 0
    picture = -1  # the number of lines before the open block's last picture
    block_tag = "body"
    href: str | None = None
    acts = False

    def end_line() -> None:
        nonlocal anchor_start, nodes
        whole = "".join(pieces)
        for part in whole.split("\n") if block_tag == "pre" else (whole,):
            # A line that is only an image URL is data for a gallery's script.
            if (text := tidy(part)) and not (text.endswith(_PICTURES) and "//" in text[:8]):
                size = share = len(text.encode())
                if not linked or block_tag == "pre":
                    share = 0
                elif len(linked) < len(pieces):
                    share = min(size, len(" ".join("".join(linked).split()).encode()))
                lines.append(Line(text, size, share, block_tag, after_image=picture == len(lines), nodes=nodes))
        pieces.clear()
        linked.clear()
        nodes = []
        anchor_start = 0

    node = tree.body
    while node is not None or stack:
        if node is None:
            node, tag, start, block, outer_tag = stack.pop()
            if tag in _BLOCKS:
                if pieces:
                    end_line()
                if len(lines) > start:
                    boxes.append(_box(start, len(lines), tag, node.attributes))
                block_tag, picture = outer_tag, -1
            elif tag == "a" and href is not None:
                text = lines[start].text if len(lines) > start else tidy("".join(pieces[anchor_start:]))
                if href:
                    anchors.append(Anchor(href=href, text=text or _label(node), line=start, block=block, acts=acts))
                href = None
            elif tag in ("td", "th") and pieces:
                pieces.append(" ")
                nodes.append(node)
            elif tag == "label" and pieces and "for" in node.attrs:
                pieces.append(" ")  # the labels of tabs stand apart, with no space in the source
        elif not pieces and node.is_empty_text_node:
            pass  # indentation in the HTML source, which need not be decoded
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            if pieces or not text.isspace():
                pieces.append(text)
                nodes.append(node)
                if href is not None:
                    linked.append(text)
        elif formulas and node.mem_id in formulas:
            if tex := formulas[node.mem_id]:
                pieces.append(tex)
                nodes.append(node)
        elif tag == "br":
            if pieces:
                end_line()
        elif tag == "img":
            picture = -1 if pieces else len(lines)
            if pieces:
                nodes.append(node)
            else:
                layout.pictures.append((picture, node))
        elif tag == "button" and block_tag not in _LABELS:
            if head := _fold_head(node):
                end_line()
                layout.folds.append(len(lines))
                lines.append(head)
        elif (tag not in SKIPPED_TAGS or (tag == "button" and _opens_fold(node))) and not (
            tag == "a" and block_tag in _LABELS and _is_permalink(node)
        ):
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
                if block_tag in _HEADINGS and href and href.startswith("#") and len(href) > 1:
                    href = None  # a heading that links to itself is still a heading
                anchor_start, acts = len(pieces), len(attributes) > 1 and _acts(attributes)
            node = node.first_child
            continue
        node = node.next
    return layout


def _opens_fold(button: LexborNode) -> bool:
    return "aria-expanded" in button.attrs and "aria-haspopup" not in button.attrs


def _fold_head(button: LexborNode) -> Line | None:
    """The text of a button that opens a fold, if it is a question or has several parts. Other buttons are controls."""
    if not _opens_fold(button):
        return None
    parts, nodes = [""], []
    stack = [button]
    while stack:
        if (node := stack.pop()).is_text_node:
            parts[-1] += node.text_content or ""
            nodes.append(node)
        elif node is button or node.tag not in SKIPPED_TAGS:
            parts += [""] * (node.tag in _BLOCKS)
            stack += reversed(list(node.iter(include_text=True)))
    text = tidy(" ".join(parts))
    is_text = text.endswith(("?", "？")) or sum(any(map(str.isalpha, part)) or "/" in part for part in parts) > 1
    return Line(text, len(text.encode()), 0, FOLD_HEAD, nodes=nodes) if is_text and len(text) > 1 else None


def _name(attributes: dict[str, str | None]) -> str:
    name = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"[:_LONGEST_NAME]
    return f"{name} {DECLARED_BODY}" if attributes.get("itemprop") == DECLARED_BODY else name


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


def _box(start: int, end: int, tag: str, attributes: dict[str, str | None]) -> Box:
    if not attributes:
        return Box._make((start, end, tag, "", "", False))
    if len(attributes) == 1 and (name := attributes.get("class")):
        return Box._make((start, end, tag, f"{name} "[:_LONGEST_NAME], "", False))
    return Box._make((start, end, tag, _name(attributes), attributes.get("role") or "", _is_hidden(attributes)))


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or ("style" in attributes and bool(_HIDDEN.search(attributes["style"] or "")))
