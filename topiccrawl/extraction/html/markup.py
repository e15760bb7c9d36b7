"""A page parsed once, with what both readings need from it."""

from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from topiccrawl.extraction.html.body import main_range
from topiccrawl.extraction.html.headline import confirmed_headline, find_headline, find_section
from topiccrawl.extraction.html.layout import Layout, lay_out
from topiccrawl.extraction.html.limits import check_markup

AGENT = "topiccrawl"


class Markup(NamedTuple):
    tree: LexborHTMLParser
    layout: Layout
    meta: dict[str, str]  # by lower-case name
    span: range  # the lines of the main text
    title: str
    headline: int | None  # the title's line
    section: str


def parse(html: str) -> Markup:
    """Raises PageRefused for a page past a limit. The first meta tag of a name counts, but robots tags add up."""
    check_markup(html)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)  # quicker, and nothing changes the tree
    meta: dict[str, str] = {}
    for tag in tree.tags("meta"):
        given = tag.attributes
        name = given.get("name") or given.get("property") or given.get("http-equiv") or given.get("itemprop")
        if name and (content := given.get("content")):
            name = name.strip().lower()
            if name in ("robots", AGENT) and name in meta:
                meta[name] = f"{content},{meta[name][:200]}"
            else:
                meta.setdefault(name, content)
    layout = lay_out(tree)
    title = tree.css_first("title")
    stated = title.text() if title else ""
    span = main_range(layout, confirmed_headline(layout, stated, meta))
    headline, line = find_headline(layout, span, stated, meta)
    return Markup(tree, layout, meta, span, headline, line, find_section(stated, headline))
