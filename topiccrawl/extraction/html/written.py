"""Puts into a page the HTML that its scripts would put there: `document.write`, CDATA records and streamed parts."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.html.javascript import UNKNOWN, calls_of, tokens_of

MAX_WRITTEN = 2_000_000  # characters that a page's scripts may write
_MOST_STREAMED = 200  # parts of one page
_LONGEST_PLAIN = 200_000  # characters: a longer script is a library

_START = re.compile(r"<(?:(script)\b[^<>]{0,1000}>|!--|!\[CDATA\[)", re.IGNORECASE)
_SCRIPT_END = re.compile(r"</script\s{0,9}>", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_LOGIC = re.compile(r"\b(?:function|if|for|while|switch)\b|=>")
_LINK = re.compile(r"<a\s", re.IGNORECASE)
_LINK_PARTS = re.compile(r"(<a\s[^<>]*+>)|(</a>)|(</?li\b)[^<>]*+>|<[^<>]*+>|([^<]++)", re.IGNORECASE)
_HREF = re.compile(r"""href\s*+=\s*+(?:"[^"]*+|'[^']*+|[^\s>]*+)""", re.IGNORECASE)
_NOT_CONTENT = re.compile(r"<(?:script|style|link|iframe|object|textarea|meta|base|!--)", re.IGNORECASE)
_TWO_IDS = re.compile(r"""\(["']([\w:-]{1,40})["'], ?["']([\w:-]{1,40})["']""")


def with_written(html: str) -> str:
    """Returns the HTML with what each script writes after that script, and with CDATA records opened.

    This is done before parsing, because a script may write only the start tag of an element.
    """
    if "document.write" not in html and "<![CDATA[" not in html:
        return html
    pieces, copied, room = [], 0, MAX_WRITTEN
    for start, end, written in _insertions(html):
        if (room := room - len(written)) < 0:
            break
        pieces += [html[copied:start], written]
        copied = end
    return "".join((*pieces, html[copied:]))


def _insertions(html: str) -> Iterator[tuple[int, int, str]]:
    """Yields the ranges to replace, each with its new HTML."""
    position = 0
    while opening := _START.search(html, position):
        if opening[1]:
            if not (closing := _SCRIPT_END.search(html, opening.end())):
                return
            position = closing.end()
            if written := _written_by(html[opening.end() : closing.start()]):
                yield position, position, written
        else:
            is_comment = opening[0] == "<!--"
            if (end := html.find("-->" if is_comment else "]]>", opening.start() + 2)) < 0:
                return
            position = end + 3
            if not is_comment and _LINK.search(record := html[opening.end() : end]):
                yield opening.start(), position, record


def _written_by(script: str) -> str:
    if "<![CDATA[" in script and script.lstrip().startswith("<") and not script.lstrip().startswith(("<!-", "<![")):
        records = (record for record in _CDATA.findall(script) if _LINK.search(record))
        return "".join(_only_links(r) if _NOT_CONTENT.search(r) else f"<div>{r}</div>" for r in records)
    if "document.write" not in script or len(script) > _LONGEST_PLAIN:
        return ""
    has_logic = bool(_LOGIC.search(script))
    if has_logic and not _LINK.search(script):
        return ""
    written = ""
    for name, arguments in calls_of(tokens_of(script)):
        if name in ("document.write", "document.writeln") and len(written) <= MAX_WRITTEN:
            written += "".join(arguments)
    is_certain = not (has_logic or UNKNOWN in written or _NOT_CONTENT.search(written))
    return written if is_certain else _only_links(written)


def _only_links(html: str) -> str:
    """The links whose URLs are known. The rest of what a script may or may not write is left out."""
    pieces, is_open = [], False
    for start, end, row, text in _LINK_PARTS.findall(html):
        if start:
            if (href := _HREF.search(start)) and UNKNOWN not in href[0]:
                pieces.append("</a> " * is_open + start)
                is_open = True
        elif end and is_open:
            pieces.append("</a> ")
            is_open = False
        elif row:
            pieces.append(f"{row}>")
        elif is_open:
            pieces.append(text)
    return "".join(pieces).replace(UNKNOWN, "")


def place_streamed(tree: LexborHTMLParser) -> None:
    """Moves each part that the server sent late, in a hidden element, to the `<template>` that holds its place.

    A call such as `swap("place", "part")` names the two.
    """
    places = {tag.id: tag for tag in tree.tags("template") if tag.id}
    if not places:
        return
    parts = {tag.id: tag for tag in tree.css("[hidden][id]")}
    pairs = (pair.groups() for tag in tree.tags("script") for pair in _TWO_IDS.finditer(tag.text()))
    named = (ids for pair in pairs for ids in (pair, pair[::-1]) if ids[0] in places and ids[1] in parts)
    for place_id, part_id in islice(named, _MOST_STREAMED):
        place, part = places.pop(place_id), parts.pop(part_id)
        if not _is_within(place, part):
            _remove_fallback(place)
            del part.attrs["hidden"]
            place.insert_after(part, move=True)


def _is_within(node: LexborNode | None, outer: LexborNode) -> bool:
    while node is not None and node.mem_id != outer.mem_id:
        node = node.parent
    return node is not None


def _remove_fallback(place: LexborNode) -> None:
    """Removes the "Loading" that follows a place, if comments enclose the two."""
    if not (place.prev and place.prev.is_comment_node and "$?" in (place.prev.comment_content or "")):
        return
    while (node := place.next) and not (node.is_comment_node and node.comment_content == "/$"):
        node.decompose(recursive=False)
