"""Writes as text what a page says only by its looks: a power, a symbol, a clause's letter, an icon in a table."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.html.pictures import picture_source
from topiccrawl.extraction.numerals import lettered
from topiccrawl.extraction.superscripts import from_symbol_font, raised

_SYMBOL_FONT = re.compile(r"""(?:^|[;\s])font-family:\s{0,3}["']?symbol["']?\s{0,3}(?:[;,]|$)""", re.IGNORECASE)
_LONGEST_ICON = 20  # characters of its description


def spell_out_signs(tree: LexborHTMLParser, html: str) -> None:
    """Without this, 10<sup>6</sup> would read as 106, and a μ in the font Symbol as m."""
    for node in reversed(tree.tags("sup")):
        before: LexborNode | None = node
        while before is not None and before.prev is None and before.parent and before.parent.tag in ("span", "font"):
            before = before.parent
        if before is not None and (before := before.prev) is not None and before.text()[-1:].isdigit():
            if node.next is not None and node.next.text().startswith(("/", "⁄")):  # the 1 of 2 1/2
                node.insert_before(" ")
                continue
            for text in [each for each in node.traverse(include_text=True) if each.is_text_node]:
                text.replace_with(raised(text.text_content or ""))
    for node in tree.css("font[face=symbol i], span[style*=symbol i]") if "ymbol" in html else ():
        if node.tag == "font" or _SYMBOL_FONT.search(node.attributes.get("style") or ""):
            for text in [each for each in node.iter(include_text=True) if each.is_text_node]:
                text.replace_with(from_symbol_font(text.text_content or ""))
    for node in tree.css("ol[type]:not([reversed]), td > img[alt]:only-child"):
        given = node.attributes
        if node.tag == "ol" and given["type"] in ("a", "A", "i", "I"):
            start = int(digits) if (digits := (given.get("start") or "")[:4]).isdecimal() else 1
            for number, item in enumerate([each for each in node.iter() if each.tag == "li"], start):
                first = next(
                    (each for each in item.traverse(include_text=True) if each.is_text_node and each.text().strip()),
                    None,
                )
                if first is not None:
                    first.insert_before(f"{lettered(number, given['type'])}. ")
        elif node.tag == "img" and node.parent and not (node.parent.text().strip() or picture_source(given)):
            node.replace_with((given["alt"] or "")[:_LONGEST_ICON])
