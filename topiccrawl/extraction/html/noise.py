"""Removes the words inside a paragraph or a heading that are no part of it: anti-copy noise and edit links."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_INLINE = ":is(span, font, a, i, em, b, u, s, small)"
_CANDIDATES = "[style*=none i], [style*=hidden i], [style*=':0'], [style*=': 0'], .jammer, [class*=edit]"
_UNSEEN = re.compile(
    r"display\s{0,3}:\s{0,3}none|visibility\s{0,3}:\s{0,3}hidden|(?:font-size|opacity)\s{0,3}:\s{0,3}0(?![.\d])",
    re.IGNORECASE,
)
_EDIT_LINK = re.compile(
    r"[\[\s]*(?:(?:edit(?: source| section)?|[编編][辑輯](?:源代码|原始碼|本段)?)[\s|\]]*){1,2}", re.IGNORECASE
)
_LONGEST_NOISE = 80  # characters: a longer hidden text is the rest of a paragraph, behind a "more" button


def remove_noise(tree: LexborHTMLParser) -> None:
    # Last first, so that an element is removed before the one that contains it.
    for node in reversed(tree.css(f"{_INLINE}:is({_CANDIDATES})")):
        if _is_noise(node):
            node.decompose()
    for node in reversed(tree.css(":is(h1, h2, h3, h4, h5, h6) > :is(a, span, small, sup)")):
        if "[" in (text := node.text()[:_LONGEST_NOISE]) and _EDIT_LINK.fullmatch(text):
            node.decompose()


def _is_noise(node: LexborNode) -> bool:
    attributes = node.attributes
    name = attributes.get("class") or ""
    if "editsection" in name or ("edit" in name and _EDIT_LINK.fullmatch(node.text()[:_LONGEST_NOISE])):
        return True
    # Discuz, the most common Chinese forum software, hides `jammer` in its style sheet.
    if name != "jammer" and not _UNSEEN.search(attributes.get("style") or ""):
        return False
    is_leaf = node.tag != "a" and not any(child.is_element_node for child in node.iter())
    return is_leaf and len(node.text()) <= _LONGEST_NOISE
