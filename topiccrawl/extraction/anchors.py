"""The places in a document that a URL's fragment can name: headings, defined terms, and a PDF's pages."""

import json
import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from topiccrawl.extraction.blocks import Block, to_markdown

KEY_CHARACTERS = 40
OUTER_ELEMENTS = 5  # around a heading, that may begin with it

MARKERS = r"(?:[ >]|[-*+] |\d{1,9}[.)] )*"  # of the lists and quotes that a line stands in
_NOT_WORDS = re.compile(rf"^{MARKERS}|[\W_]+")


def anchors_of(blocks: Iterable[Block]) -> str:
    """JSON with the key of each block that has an anchor, and that anchor. Empty if none has one."""
    places = [(line_key(to_markdown([block])), block.anchor) for block in blocks if block.anchor is not None]
    return json.dumps(places, ensure_ascii=False) if any(anchor for _, anchor in places) else ""


def line_key(markdown: str) -> str:
    """What a block is known by in the document's Markdown. Only a heading's begins with `#`."""
    line = markdown[: 5 * KEY_CHARACTERS].partition("\n")[0]
    return "#" * line.startswith("#") + _NOT_WORDS.sub("", line)[:KEY_CHARACTERS]


def anchor_at(text: LexborNode, tags: tuple[str, ...]) -> str | None:
    """The id of the element of these tags that a text stands in, or of one within it, or just before or around it.

    None if the text stands in no such element.
    """
    element = text.parent
    for _ in range(OUTER_ELEMENTS):
        if element is None or element.tag in tags:
            break
        element = element.parent
    if element is None or element.tag not in tags:
        return None
    if own := element.id or next(filter(None, map(_name, element.css("a, span[id]"))), ""):
        return own
    for _ in range(OUTER_ELEMENTS):
        before = element.prev
        while before is not None and not before.text().strip():
            if before.is_element_node and (name := _name(before)):
                return (element.parent and _is_section(element.parent) and element.parent.id) or name
            before = before.prev
        if before is not None or (element := element.parent) is None or element.tag in ("body", "main"):
            break
        if element.id:
            return element.id
    return ""


def _is_section(element: LexborNode) -> bool:
    return element.tag == "section" or "section" in (element.attributes.get("class") or "")


def _name(element: LexborNode) -> str:
    return element.id or (element.tag == "a" and element.attributes.get("name")) or ""
