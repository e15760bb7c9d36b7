"""Reads sitemaps, and RSS and Atom feeds, as lists of links."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import NamedTuple

from lxml import etree
from w3lib.html import remove_tags, replace_entities

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.html.links import MAX_ANCHOR
from topiccrawl.records import Kind, Link, Page, Place, Reason
from topiccrawl.urls import is_media, resolve

# The limits of the sitemap protocol. URLs after the first MAX_URLS are ignored.
MAX_URLS = 50_000
MAX_BYTES = 50 * 1024 * 1024
HALF_LIFE = 30  # days: an entry this much older than the newest is half as fresh
_CONTEXT = 160  # characters of an entry's description
_URL_LINE = re.compile(rb"(?<!\S)(https?://\S++)")


class _Item(NamedTuple):
    href: str
    title: str = ""
    description: str = ""
    day: date | None = None
    place: Place = Place.LIST


def read_sitemap(url: str, body: bytes) -> Page:
    """Parses a sitemap, a news sitemap or a sitemap index. It may be XML or plain text, and may be gzipped."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise UnreadableError(Reason.BROKEN, "the gzip file is broken") from None
    if len(body) > MAX_BYTES:
        raise UnreadableError(Reason.TOO_LARGE, f"the sitemap unpacks to more than {MAX_BYTES // 2**20} MB")
    body = body.lstrip(b"\xef\xbb\xbf \t\r\n")
    if body.startswith(b"http"):
        return _page(url, "", (_Item(line[1].decode(errors="replace")) for line in _URL_LINE.finditer(body)))
    if not body.startswith(b"<"):
        raise UnreadableError(Reason.UNWANTED_TYPE, "it is a gzip file, but not a sitemap")
    return _page(url, "", _sitemap_items(body))


def read_feed(url: str, body: bytes, content_type: str = "") -> Page:
    """Parses an RSS or Atom feed."""
    import feedparser

    headers = {"content-location": url, "content-type": content_type or "application/xml"}
    try:
        feed = feedparser.parse(
            io.BytesIO(body), response_headers=headers, resolve_relative_uris=False, sanitize_html=False
        )
    except (ValueError, OverflowError):  # feedparser raises these for a character reference that is out of range
        raise UnreadableError(Reason.BROKEN, "the feed is broken") from None
    items = (
        _Item(
            href=entry.link,
            title=_plain(entry.get("title")),
            description=_plain(entry.get("summary")),
            day=stamp and date(*stamp[:3]),
        )
        for entry in feed.entries
        if entry.get("link")
        for stamp in [entry.get("published_parsed") or entry.get("updated_parsed")]
    )
    return _page(url, _plain(feed.feed.get("title")), items)


def _plain(markup: str | None) -> str:
    return tidy(replace_entities(remove_tags((markup or "")[:2000])))


def _sitemap_items(body: bytes) -> Iterator[_Item]:
    entries = etree.iterparse(io.BytesIO(body), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):  # the entries before the error are still used
        for _, entry in entries:
            day = None
            with suppress(ValueError):
                stamp = entry.findtext("{*}news/{*}publication_date") or entry.findtext("{*}lastmod") or ""
                day = date.fromisoformat(stamp.strip()[:10])
            title, words = (tidy(entry.findtext(f"{{*}}news/{{*}}{name}") or "") for name in ("title", "keywords"))
            place = Place.FEED if entry.tag.endswith("sitemap") else Place.LIST
            yield _Item(
                href=(entry.findtext("{*}loc") or "").strip(), title=title, description=words, day=day, place=place
            )
            entry.clear()


def _page(url: str, title: str, listed: Iterable[_Item]) -> Page:
    items = list(islice(listed, MAX_URLS))
    newest = max((item.day for item in items if item.day), default=date.min)
    links: dict[str, Link] = {}
    for item in items:
        target = resolve(item.href, url)
        if target and target != url and (item.place is Place.FEED or not is_media(target)):
            fresh = 0.5 ** ((newest - item.day).days / HALF_LIFE) if item.day else 0.0
            link = Link(
                url=target,
                anchor=item.title[:MAX_ANCHOR],
                context=item.description[:_CONTEXT],
                place=item.place,
                fresh=fresh,
            )
            links.setdefault(target, link)
    return Page(url=url, kind=Kind.LIST, title=title, links=tuple(links.values()), feed=True)
