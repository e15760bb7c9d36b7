"""A site's own search page, as its form or its OpenSearch description declares it."""

import re
from collections.abc import Iterator
from urllib.parse import quote_plus, unquote_plus, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import resolve_encoding

from topiccrawl.discovery.sources import Extent, Listing, Offer, Preview, SeedPage
from topiccrawl.discovery.sources.markup import declared
from topiccrawl.extraction.html.page import read_list
from topiccrawl.records import HttpResponse, Link, Place
from topiccrawl.urls import resolve

_SEARCH = re.compile(r"search|搜索|搜尋|检索|檢索|查询|查找|搜一?[搜下]|关键[词字]|關鍵[詞字]", re.IGNORECASE)
_QUERY_NAME = re.compile(r"q|s|wd|kw|query|key_?words?|(?:search|srch)\w*", re.IGNORECASE)
_NEXT = re.compile(
    r"\W{0,3}(?:(?:next|older|more)(?: \w+){0,2}|[下后後]一?[页頁]|[后後]\d+[个個条])\W{0,3}|[>›»→]", re.IGNORECASE
)
_OTHER_PURPOSE = "textarea, input[type=password i], input[type=email i], input[type=file i], input[type=tel i]"
_TEXT_BOXES = "input[name]:is(:not([type]), [type=text i], [type=search i])"
_OPTIONAL = re.compile(r"\{[\w:]+\?\}")


class Form:
    """A GET form that says that it searches, and has one box for words."""

    name = "search form"

    def offer(self, page: SeedPage) -> Offer | None:
        for form in page.tree.css("form:is(:not([method]), [method=get i], [method=''])"):
            if (box := _search_box(form)) and (action := resolve(form.attributes.get("action") or "", page.base)):
                encoding = _query_encoding(form.attributes.get("accept-charset") or page.response.encoding or "")
                pairs = (
                    f"{_quoted(name, encoding)}={'{query}' if value is None else _quoted(value, encoding)}"
                    for name, value in _fields(form, box)
                )
                return Offer(search=f"{action.partition('?')[0]}?{'&'.join(pairs)}", encoding=encoding)
        return None

    def read(self, response: HttpResponse, query: str) -> Listing:
        return read_hits(response, query)


class OpenSearch:
    """A description that names the search page. It costs a request, so a form is preferred."""

    name = "OpenSearch"

    def offer(self, page: SeedPage) -> Offer | None:
        url = declared(page, 'link[type="application/opensearchdescription+xml"]')
        return Offer(index=url) if url else None

    def read(self, response: HttpResponse, query: str) -> Listing:
        if query:
            return read_hits(response, query)
        tag = LexborHTMLParser(response.body).css_first('url[type="text/html"]:is(:not([method]), [method=get i])')
        if not (tag and "{searchTerms}" in (template := tag.attributes.get("template") or "")):
            raise ValueError("it names no search page")
        template = re.sub(r"\{start(?:Page|Index)\??\}", "1", template.replace("{searchTerms}", "{query}"))
        return Listing(search=urljoin(response.url, _OPTIONAL.sub("", template)))


def read_hits(response: HttpResponse, query: str) -> Listing:
    """The links outside a page's menus and other searches, and its next page."""
    page, following = read_list(response)
    parameters = set(response.url.partition("?")[2].split("&"))
    asking = {
        pair for pair in parameters if unquote_plus(pair.partition("=")[2], response.encoding or "utf-8") == query
    }
    asking |= {pair.replace("%20", "+") for pair in asking} | {pair.replace("+", "%20") for pair in asking}

    def is_search(link: Link) -> bool:
        return not asking.isdisjoint(link.url.partition("?")[2].split("&"))

    hits = [
        link for link in page.links if link.place in (Place.LIST, Place.TEXT) and link.anchor and not is_search(link)
    ]
    own = [link for link in page.links if is_search(link) or link.place is Place.PAGER]
    number = re.search(r"(?:page[=/]|[?&]p(?:aged|n|g)?=)(\d{1,4})", response.url)
    nexts = [link.url for link in own if _NEXT.fullmatch(link.anchor)] or [
        link.url
        for link in own
        if link.anchor.strip("[]").removeprefix("Page ") == str(int(number[1]) + 1 if number else 2)
    ]
    return Listing(
        previews=[
            Preview(_without_highlights(link.url, query), link.anchor, *_snippet(link))
            for link in hits
            if not link.acts
        ],
        further=[following] if following else nexts[:1],
    )


def _snippet(link: Link) -> tuple[str, Extent]:
    return (link.preview.text, Extent.SNIPPET) if link.preview else ("", Extent.TITLE)


def _without_highlights(url: str, query: str) -> str:
    """Many searches pass the words on to each hit, which would give a page another address for each query."""
    address, _, rest = url.partition("?")
    words, pairs = {query.lower(), *query.lower().split()}, rest.split("&")
    kept = [
        pair
        for pair in pairs
        if unquote_plus(pair.partition("=")[2]).lower().strip('"*') not in words or pair.startswith(("id=", "title="))
    ]
    return f"{address}?{'&'.join(kept)}".removesuffix("?")


def _search_box(form: LexborNode) -> LexborNode | None:
    boxes = form.css(_TEXT_BOXES)
    if not boxes or form.css_first(_OTHER_PURPOSE):
        return None
    named = [box for box in boxes if _QUERY_NAME.fullmatch(box.attributes["name"] or "")]
    parts = (form, *boxes, *form.css("button, input[type=submit i], input[type=image i]"))
    said = " ".join(f"{' '.join(filter(None, part.attributes.values()))} {part.text()[:40]}" for part in parts)
    if len(named) == 1 and (_SEARCH.search(said) or len(boxes) == 1):
        return named[0]
    return boxes[0] if len(boxes) == 1 and _SEARCH.search(said) else None


def _fields(form: LexborNode, box: LexborNode) -> Iterator[tuple[str, str | None]]:
    """What a browser sends when Enter is pressed. The box's value is None."""
    for tag in form.css(":is(input, select)[name]:not([disabled])"):
        given = tag.attributes
        name, kind = given["name"] or "", (given.get("type") or "text").lower()
        if tag.mem_id == box.mem_id:
            yield name, None
        elif tag.tag == "select":
            if chosen := tag.css_first("option[selected]") or tag.css_first("option"):
                yield name, chosen.attributes.get("value", chosen.text(strip=True)) or ""
        elif kind in ("radio", "checkbox"):
            if "checked" in given:
                yield name, given.get("value") or "on"
        elif kind not in ("submit", "button", "image", "reset"):
            yield name, given.get("value") or ""
    if buttons := form.css(":is(input, button)[type=submit i][name]"):
        yield buttons[0].attributes["name"] or "", buttons[0].attributes.get("value") or ""


def _query_encoding(label: str) -> str:
    encoding = resolve_encoding(label.replace(",", " ").partition(" ")[0]) or "utf-8"
    return "utf-8" if encoding.lower().startswith("utf") else encoding


def _quoted(text: str, encoding: str) -> str:
    return quote_plus(text, encoding=encoding, errors="xmlcharrefreplace")
