"""Reads one web page, with no crawl."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from w3lib.encoding import html_to_unicode

from topiccrawl.errors import ArgumentError
from topiccrawl.extraction.ages import date_before
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.html.article import read_article
from topiccrawl.extraction.html.limits import PageRefused
from topiccrawl.extraction.html.markup import parse
from topiccrawl.extraction.html.page import read_page
from topiccrawl.extraction.html.selecting import select_fields
from topiccrawl.own_fields import parse_fields
from topiccrawl.records import TIME_FORMAT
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
        markup = parse(text)
        article = read_article(read_page(url, markup, encoding), markup, encoding)
    except PageRefused as refusal:
        raise ArgumentError({"html": str(refusal)}) from None
    published = article.published
    if not published and article.age is not None:
        published = date_before(datetime.now(UTC).strftime(TIME_FORMAT), article.age, article.language)
    return ExtractedPage(
        url=url,
        title=article.title,
        text=article.text,
        markdown=article.markdown,
        published=published,
        language=article.language,
        author=article.author,
        source=article.source,
        fields=select_fields(text, selectors) if selectors else {},
    )
