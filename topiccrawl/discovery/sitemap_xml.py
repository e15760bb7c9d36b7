"""Finds the entries of an XML sitemap, each by itself, so that a fault in one costs no other.

An XML parser cannot do that: it stops at the first fault, or, if told to recover, drops every later `&amp;`.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

# A section or a comment that is never closed fails to match where the next one begins, which keeps the search linear.
_CDATA = r"<!\[CDATA\[(?:[^<\]]++|(?!<!\[CDATA\[|\]\]>).)*+\]\]>"
_COMMENT = r"<!--(?:[^<-]++|(?!<!--|-->).)*+-->"
_NAMES = "url|sitemap|loc|lastmod|news|title|keywords|publication_date"
# An opening tag's prefix and name, and the text that follows it.
_ELEMENT = re.compile(
    rf"{_COMMENT}|{_CDATA}|<([\w.-]++:)?({_NAMES})(?:\s[^<>]*+)?>((?:[^<]++|{_CDATA}|{_COMMENT})*+)", re.DOTALL
)
_ESCAPE = re.compile(rf"({_CDATA})|{_COMMENT}|&(#\d{{1,8}};|#[xX][0-9a-fA-F]{{1,8}};|\w{{1,32}};)", re.DOTALL)


class SitemapEntry(NamedTuple):
    """A `url` element, or an index's `sitemap` element. The last three fields are those of a news sitemap."""

    is_sitemap: bool
    loc: str
    lastmod: str
    title: str
    keywords: str
    publication_date: str


def sitemap_entries(text: str) -> Iterator[SitemapEntry]:
    """The entries in their order. The last one of a file that is cut off counts only if its `loc` is whole."""
    kind, own, news = "", "", ""  # the entry's name, and the prefixes of its own and its news elements
    fields: dict[str, str] = {}

    def entry() -> SitemapEntry:
        names = (f"{own}loc", f"{own}lastmod", f"{news}title", f"{news}keywords", f"{news}publication_date")
        return SitemapEntry(
            kind == "sitemap", *(_ESCAPE.sub(_unescape, fields.get(name, "")).strip() for name in names)
        )

    for match in _ELEMENT.finditer(text):
        prefix, name, content = match.groups("")
        if name in ("url", "sitemap") and (not kind or prefix == own):
            if kind and fields:
                yield entry()
            kind, own, news, fields = name, prefix, "", {}
        elif name == "news":
            news = prefix
        elif name and match.end() < len(text):
            fields.setdefault(prefix + name, content)
    if kind and fields:
        yield entry()


def _unescape(match: re.Match[str]) -> str:
    """An ampersand that begins no known reference stays as it is."""
    section, reference = match.groups("")
    if not reference:
        return section.removeprefix("<![CDATA[").removesuffix("]]>")
    return html.unescape(match[0]) if reference.startswith("#") else html5.get(reference, match[0])
