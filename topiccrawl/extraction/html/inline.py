"""Reads the text of a line or a cell as spans: words, links, code, formulas and pictures."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from topiccrawl.extraction.blocks import Span, Style
from topiccrawl.extraction.html.contexts import Context
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.html.pictures import picture_source, pictured_formula
from topiccrawl.urls import resolve

SPACE = Span(" ")
# TeX that a script would draw in the browser. Prices and regular expressions have such signs too, but look different.
_TEX = re.compile(r"\\\((?!\?)(.{1,500}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$([^$]{1,2000})\$\$")
_TEX_SIGN = re.compile(r"\\[A-Za-z]{2}|[\w}][_^=]|\w [=+<>-] \w|^\w{1,3}$|\w\(\w")


class InlineReader:
    """Makes the spans of one page."""

    def __init__(self, base: str, encoding: str, formulas: dict[int, str]) -> None:
        self._base, self._encoding, self._formulas = base, encoding, formulas
        self._urls = {"": ""}

    def span(self, node: LexborNode, context: Context) -> Span:
        """The span of a text node, a formula or a picture. Its spaces are still those of the source."""
        if node.is_text_node:
            is_code = context.is_code or context.listing is not None
            href = "" if context.level and context.href.startswith("#") else context.href
            style = Style.STRUCK if context.is_struck else Style.CODE if is_code else Style.TEXT
            return Span(node.text_content or "", style, self._absolute(href))
        if tex := self._formulas.get(node.mem_id):
            return Span(tex, Style.FORMULA)
        if node.tag != "img":
            return SPACE
        if tex := pictured_formula(node):
            return Span(_without_delimiters(tex), Style.FORMULA)
        given = node.attributes
        url = self._absolute(picture_source(given))
        return Span(tidy(given.get("alt") or ""), Style.PICTURE, url) if url else Span("")

    def _absolute(self, href: str) -> str:
        """The http(s) address with its fragment, or "" for any other."""
        if (url := self._urls.get(href)) is None:
            url = resolve(href, self._base, self._encoding) or ""
            if url and (fragment := href.partition("#")[2]):
                url = f"{url}#{fragment}"
            self._urls[href] = url
        return url


def tidied(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans with single spaces, none of which is at the edge of a link or of code."""
    result: list[Span] = []
    space = False
    for span in spans:
        source, style, url = span
        if style is Style.PICTURE:
            text = source
        else:
            space = space or source[:1].isspace()
            if not (text := tidy(source)):
                continue
        last = result[-1] if result else None
        if last and last.style is style and last.url == url and style in (Style.TEXT, Style.CODE, Style.STRUCK):
            result[-1] = Span(f"{last.text} {text}" if space else last.text + text, style, url)
        else:
            if last and (space or last.style is style is Style.FORMULA):
                result.append(Span(" ", Style.TEXT, url if url == last.url else ""))
            result.append(Span(text, style, url))
        space = source[-1:].isspace()
    return tuple(result)


def may_have_tex(text: str) -> bool:
    return "\\" in text or "$$" in text


def with_tex(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """The spans, with the TeX in their words as formulas."""
    if not any(may_have_tex(span.text) for span in spans):
        return spans
    result = []
    for span in spans:
        start = 0
        if span.style is Style.TEXT and may_have_tex(span.text):
            for match in _TEX.finditer(span.text):
                if _TEX_SIGN.search(tex := (match[1] or match[2] or match[3]).strip()):
                    result += [span._replace(text=span.text[start : match.start()]), Span(tex, Style.FORMULA)]
                    start = match.end()
        result.append(span._replace(text=span.text[start:]) if start else span)
    return tuple(span for span in result if span.text or span.style is Style.PICTURE)


def _without_delimiters(tex: str) -> str:
    match = _TEX.fullmatch(tex)
    return (match[1] or match[2] or match[3] if match else tex.strip("$")).strip()
