"""Reads sitemaps, and RSS and Atom feeds, as lists of links."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from time import strftime, struct_time
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode
from w3lib.html import remove_tags, replace_entities

from topiccrawl.discovery.sitemap_xml import sitemap_entries
from topiccrawl.discovery.sources.markup import plain_text
from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.html.links import MAX_ANCHOR, SHORTEST_EXCERPT
from topiccrawl.records import TIME_FORMAT, Extent, Kind, Link, Page, Place, Preview, Reason
from topiccrawl.urls import is_media, resolve

# The limits of the sitemap protocol. URLs after the first MAX_URLS are ignored.
MAX_URLS = 50_000
MAX_BYTES = 50 * 1024 * 1024
HALF_LIFE = 30  # days: an entry this much older than the newest is half as fresh
_CONTEXT = 160  # characters of an entry's description
_ZONES = timedelta(days=1)  # a site's date can be this far ahead of UTC's
_URL_LINE = re.compile(r"(?<!\S)https?://\S++", re.ASCII)
# W3C dates, which may end after the year or the month; also with other separators, or none.
_DATE = re.compile(r"(\d{4})(?:[-/.年]?(\d\d?)(?:[-/.月]?(\d\d?))?)?(?!\d)")
# A CDATA section, or an ampersand with the reference that it begins, if it begins one.
_AMPERSAND = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#(\d++);|#[xX]([0-9a-fA-F]++);|\w++;)?", re.DOTALL)


class _Item(NamedTuple):
    href: str
    title: str = ""
    description: str = ""
    day: date | None = None
    place: Place = Place.LIST
    text: str = ""  # a feed may have all of it
    tags: str = ""
    modified: str = ""


def read_sitemap(url: str, body: bytes, *, today: date | None = None) -> Page:
    """Parses a sitemap, a news sitemap or a sitemap index. It may be XML or plain text, and may be gzipped."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise UnreadableError(Reason.BROKEN, "the gzip file is broken") from None
    if len(body) > MAX_BYTES:
        raise UnreadableError(Reason.TOO_LARGE, f"the sitemap unpacks to more than {MAX_BYTES // 2**20} MB")
    text = html_to_unicode(None, body)[1].lstrip("\ufeff \t\r\n")
    if text.startswith("http"):
        return _page(url, "", (_Item(line[0]) for line in _URL_LINE.finditer(text)), today)
    if not text.startswith("<"):
        raise UnreadableError(Reason.UNWANTED_TYPE, "it is a gzip file, but not a sitemap")
    return _page(url, "", _sitemap_items(text), today)


def read_feed(url: str, body: bytes, content_type: str = "", *, today: date | None = None) -> Page:
    """Parses an RSS or Atom feed."""
    import feedparser

    headers = {"content-location": url, "content-type": content_type or "application/xml"}
    if b"\0" not in body[:4]:  # in UTF-16 and UTF-32, a byte is not a character
        body = _AMPERSAND.sub(_repair_reference, body)
    try:
        feed = feedparser.parse(
            io.BytesIO(body), response_headers=headers, resolve_relative_uris=False, sanitize_html=False
        )
    except (ValueError, OverflowError):  # feedparser raises these for a character reference that is out of range
        raise UnreadableError(Reason.BROKEN, "the feed is broken") from None
    items = (
        _Item(
            href=href,
            title=_plain(entry.get("title")),
            description=_plain(entry.get("summary")),
            text=plain_text(entry.content[0].value) if entry.get("content") else "",
            tags="\n".join(tag.get("term") or "" for tag in entry.get("tags", ())),
            # The entry's own `get` warns of a missing `updated_parsed`.
            day=_day_of_time(entry.get("published_parsed")) or _day_of_time(dict.get(entry, "updated_parsed")),
            modified=strftime(TIME_FORMAT, updated) if (updated := dict.get(entry, "updated_parsed")) else "",
        )
        for entry in feed.entries
        if (href := _address(entry))
    )
    return _page(url, _plain(feed.feed.get("title")), items, today)


def _address(entry: Any) -> str:
    """feedparser takes an entry's `link` only from a link to HTML, or else from its id, which may be no address."""
    files = (link.get("href") for link in entry.get("links", ()) if link.get("rel") in ("alternate", "enclosure"))
    file = next(filter(None, files), "")
    return str((entry.get("guidislink") and file and not is_media(file) and file) or entry.get("link") or file)


def latest_time(stated: str) -> str:
    """The last moment that an ISO 8601 day or time may mean, as times are stored. Empty if it is neither."""
    try:
        moment = datetime.fromisoformat(stated)
        moment += timedelta(days=1) if len(stated) <= len("2025-03-31") else timedelta()
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).strftime(TIME_FORMAT)
    except (ValueError, OverflowError):
        return ""


def _repair_reference(match: re.Match[bytes]) -> bytes:
    """Escapes a bare ampersand, and drops a reference to no character, for which feedparser gives up the whole feed."""
    if match[0] == b"&":
        return b"&amp;"
    if digits := match[1] or match[2]:
        code = int(digits.lstrip(b"0")[:8] or b"0", 10 if match[1] else 16)  # eight digits are out of range already
        return b"" if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF else b"&#%d;" % code
    return match[0]


def _day_of_time(time: struct_time | None) -> date | None:
    with suppress(ValueError, OverflowError):
        return date(*time[:3]) if time else None
    return None


def _day_of_text(text: str) -> date | None:
    """A year or a month stands for its first day."""
    if match := _DATE.match(text):
        with suppress(ValueError):
            return date(*(int(part or 1) for part in match.groups()))
    return None


def _plain(markup: str | None) -> str:
    return tidy(replace_entities(remove_tags((markup or "")[:2000])))


def _sitemap_items(text: str) -> Iterator[_Item]:
    for entry in sitemap_entries(text):
        yield _Item(
            href=entry.loc,
            title=tidy(entry.title),
            description=tidy(entry.keywords),
            day=_day_of_text(entry.publication_date) or _day_of_text(entry.lastmod),
            place=Place.FEED if entry.is_sitemap else Place.LIST,
            modified=entry.lastmod,
        )


def _preview(url: str, item: _Item) -> Preview | None:
    if len(item.text) > len(item.description):
        return Preview(url, item.title, item.text, Extent.WHOLE, item.tags)
    is_excerpt = len(item.description.encode(errors="replace")) >= SHORTEST_EXCERPT
    return Preview(url, item.title, item.description, Extent.EXCERPT, item.tags) if is_excerpt else None


def _page(url: str, title: str, listed: Iterable[_Item], today: date | None) -> Page:
    """A date in the future counts as none: all other entries would look old beside it."""
    latest = (today or datetime.now(UTC).date()) + _ZONES
    items = [item._replace(day=None) if item.day and item.day > latest else item for item in islice(listed, MAX_URLS)]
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
                preview=_preview(target, item),
                modified=latest_time(item.modified),
            )
            links.setdefault(target, link)
    return Page(url=url, kind=Kind.LIST, title=title, links=tuple(links.values()), feed=True)
