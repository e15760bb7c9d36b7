"""Finds the entries of an XML sitemap, each by itself, so that a fault in one costs no other.

An XML parser cannot do that: it stops at the first fault, or, if told to recover, drops every later `&amp;`.
"""

import html
import re
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import NamedTuple

# An opening tag's prefix and name, and the text between it and the next tag.
_ELEMENT = re.compile(
    r"<([\w.-]++:)?(url|sitemap|loc|lastmod|news|title|keywords|publication_date)(?:\s[^<>]*+)?>([^<]*+)(?=<)"
)
_REFERENCE = re.compile(r"&(#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,8};|\w{1,32};)")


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
    text = _replace_sections(text, "<![CDATA[", "]]>", html.escape)
    text = _replace_sections(text, "<!--", "-->", lambda _: "")
    kind, own, news = "", "", ""  # the entry's name, and the prefixes of its own and its news elements
    fields: dict[str, str] = {}

    def entry() -> SitemapEntry:
        names = (f"{own}loc", f"{own}lastmod", f"{news}title", f"{news}keywords", f"{news}publication_date")
        return SitemapEntry(
            kind == "sitemap", *(_REFERENCE.sub(_unescape, fields.get(name, "")).strip() for name in names)
        )

    for match in _ELEMENT.finditer(text):
        prefix, name, content = match.groups("")
        if name in ("url", "sitemap") and (not kind or prefix == own):
            if kind and fields:
                yield entry()
            kind, own, news, fields = name, prefix, "", {}
        elif name == "news":
            news = prefix
        else:
            fields.setdefault(prefix + name, content)
    if kind and fields:
        yield entry()


def _replace_sections(text: str, opening: str, closing: str, replace: Callable[[str], str]) -> str:
    """Replaces what stands between the two marks. A section that is not closed before the next begins is left."""
    parts = text.split(opening)
    for at in range(1, len(parts)):
        inside, is_closed, after = parts[at].partition(closing)
        parts[at] = replace(inside) + after if is_closed else inside
    return "".join(parts)


def _unescape(match: re.Match[str]) -> str:
    """An ampersand that begins no known reference stays as it is."""
    return html.unescape(match[0]) if match[1].startswith("#") else html5.get(match[1], match[0])
