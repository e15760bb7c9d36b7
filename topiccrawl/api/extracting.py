"""Reads one web page, with no crawl."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from w3lib.encoding import html_to_unicode

from topiccrawl.errors import ArgumentError, UnreadableError
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.html.selecting import select_fields
from topiccrawl.own_fields import parse_fields
from topiccrawl.reading import dated_fields, read_html
from topiccrawl.records import TIME_FORMAT, HttpResponse
from topiccrawl.typed_urls import typed_url


@dataclass(frozen=True, slots=True, kw_only=True)
class ExtractedPage:
    """A page's main content. The names are those of the `pages` view."""

    url: str
    title: str
    text: str = field(repr=False)
    markdown: str = field(repr=False)
    published: str | None
    language: str | None
    author: str | None
    source: str | None
    fields: dict[str, str] = field(hash=False)


def extract(html: str | bytes, url: str, *, fields: str | Mapping[str, str] | None = None) -> ExtractedPage:
    """The `title`, `text`, `markdown` and `published` date of a page, without its menus and other boilerplate.

    `url` is the page's address, from which its links are made absolute. Nothing is requested.
    `fields` are your own, by CSS selector, as in a crawl: `{"price": ".price"}`.
    Raises ArgumentError for a bad URL or selector, or a page past the limits in docs/documents.md.
    """
    try:
        url = typed_url(url)
    except ValueError as error:
        raise ArgumentError({"url": str(error)}) from None
    try:
        selectors = parse_fields({} if fields is None else fields)
    except ValueError as error:
        raise ArgumentError({"fields": str(error)}) from None
    if not isinstance(html, str | bytes):
        raise ArgumentError({"html": f"give the page's HTML as str or bytes, not as {type(html).__name__}"})
    if isinstance(html, bytes) and format_of("text/html", html) is not Format.HTML:
        raise ArgumentError({"html": "this is a file, not a web page; a crawl with its URL as the seed reads it"})
    encoding, text = html_to_unicode(None, html, url=url) if isinstance(html, bytes) else ("utf-8", html)
    try:
        article = read_html(HttpResponse(url, 200, (), b"", encoding), text).article()
    except UnreadableError as error:
        raise ArgumentError({"html": error.detail}) from None
    values = dated_fields(asdict(article) | {"fetched_at": datetime.now(UTC).strftime(TIME_FORMAT)})
    del values["fetched_at"], values["anchors"]
    return ExtractedPage(url=url, **values, fields=select_fields(text, selectors) if selectors else {})
