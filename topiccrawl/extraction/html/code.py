"""Reads blocks of code, with their indentation and language, and without their line numbers."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from topiccrawl.extraction.html.layout import INVISIBLE, SKIPPED_TAGS

_LINE_NUMBERS = re.compile(r"line-?(?:nos?|num)|ln-num|blob-num|pre-numbering|(?<![\w-])(?:gutter|lnt?)(?![\w-])")
_CODE_LINE = re.compile(r"(?<![\w-])(?:(?:code|cm|view|ace|token)[-_])?line(?![\w-])")
_LISTING = re.compile(r"fragment|code|highlight|cm-content|listing", re.IGNORECASE)
_LANGUAGE = re.compile(
    r"(?<![\w-])(?:lang(?:uage)?[-:]|highlight-(?:source-)?|brush: ?|sourceCode (?!sourceCode)|src src-|hljs (?!lang))"
    r"([\w+#]+(?:-[a-z]+)?)"
)
_NO_LANGUAGE = frozenset({"default", "none", "text", "plain", "plaintext", "nohighlight", "undefined"})
_SOURCE_BREAK = re.compile(r"\n[ \t]*")  # outside a `pre`, it only formats the HTML
_TOOLTIP = "ttc"  # Doxygen's class for the hidden notes in a listing
_WRAPPERS = 3  # elements around a block that may name its language
_LINE_TAGS = frozenset({"div", "p", "li", "tr", "pre"})
_SPACES = {**INVISIBLE, 0xA0: " "}


def is_line_numbers(element: LexborNode, name: str) -> bool:
    """Whether an element of this class holds only the numbers beside a block of code."""
    return bool(_LINE_NUMBERS.search(name)) and "".join(element.text().split()).isdigit()


def is_listing(element: LexborNode, name: str) -> bool:
    """Whether a `div` of this class is a block of code that has a `div` for each line, in place of a `pre`."""
    if not _LISTING.search(name):
        return False
    children = list(element.iter())
    if len(children) == 1 and children[0].attributes.get("class") == "container":
        children = list(children[0].iter())
    names = [child.attributes.get("class") or "" for child in children if child.is_element_node]
    return bool(names) and all(name == _TOOLTIP or _CODE_LINE.search(name) for name in names)


def is_broken_into_lines(code: LexborNode) -> bool:
    """Whether a `code` element stands alone and has line breaks, which makes it a block."""
    if code.parent is None or not any(child.tag == "br" for child in code.iter()):
        return False
    return len(list(islice(code.parent.iter(include_text=True, skip_empty=True), 2))) == 1


def code_text(block: LexborNode) -> str:
    """The code as a browser shows it, without blank lines at its ends."""
    lines = [line.rstrip() for line in _shown_text(block).translate(_SPACES).split("\n")]
    return "\n".join(lines).strip("\n")


def _shown_text(block: LexborNode) -> str:
    pieces = ["\n"]
    stack: list[LexborNode] = []
    is_pre = block.tag == "pre"
    node = block.first_child
    while node is not None or stack:
        if node is None:
            node = stack.pop()
            if node.tag in _LINE_TAGS and (not pieces[-1].endswith("\n") or node.first_child is None):
                pieces.append("\n")
        elif (tag := node.tag) == "-text":
            text = node.text_content or ""
            if text := text if is_pre else _SOURCE_BREAK.sub("", text):
                pieces.append(text)
        elif tag == "br":
            pieces.append("\n")
        elif tag not in SKIPPED_TAGS and not _is_decoration(node, name := node.attributes.get("class") or ""):
            if (tag in _LINE_TAGS or ("line" in name and _CODE_LINE.search(name))) and not pieces[-1].endswith("\n"):
                pieces.append("\n")
            stack.append(node)
            node = node.first_child
            continue
        node = node.next
    return "".join(pieces)


def _is_decoration(element: LexborNode, name: str) -> bool:
    return len(name) > 1 and (name == _TOOLTIP or is_line_numbers(element, name))


def names_language(label: str, block: LexborNode) -> bool:
    """Whether a label only repeats the language that the block's markup names."""
    return label.lower() in _NO_LANGUAGE or label.lower() == code_language(block)


def code_language(block: LexborNode) -> str:
    """The language that the block, its `code` element or its wrappers name, or ""."""
    elements = [block.css_first("code"), block]
    for _ in range(_WRAPPERS):
        elements.append(elements[-1] and elements[-1].parent)
    for element in filter(None, elements):
        if element.tag in ("body", "html", "-document"):
            break  # their language is the page's
        given = element.attributes
        named = _LANGUAGE.search(given.get("class") or "")
        if language := (given.get("data-lang") or given.get("data-language") or (named and named[1]) or "").lower():
            return "" if language in _NO_LANGUAGE else language
    return ""
