"""Reads a successful response, whatever its format."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode

from topiccrawl.discovery.feeds import latest_time, read_feed, read_sitemap
from topiccrawl.discovery.sources import Listing, Source
from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.ages import date_before
from topiccrawl.extraction.files.attachments import read_attachment
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.html.article import body_addresses, read_article
from topiccrawl.extraction.html.limits import PageRefused
from topiccrawl.extraction.html.links import MAX_ANCHOR
from topiccrawl.extraction.html.markup import Markup, parse
from topiccrawl.extraction.html.page import read_page, robots_rules
from topiccrawl.extraction.html.selecting import select_fields
from topiccrawl.extraction.summary import summarize
from topiccrawl.process_pool import ProcessDiedError, ProcessPool
from topiccrawl.records import Article, Extent, HttpResponse, Kind, Link, Page, Place, Preview, Reason
from topiccrawl.relevance.topic import Topic
from topiccrawl.urls import is_media, resolve

logger = logging.getLogger(__name__)

# What one response of a source may bring.
MOST_PREVIEWS, MOST_FURTHER = 20_000, 200
PREVIEW_CHARACTERS, MOST_PREVIEW_CHARACTERS = 20_000, 20_000_000
HALF_HIT = 20  # the place among a search's hits that counts half as much as the first


class Reading(NamedTuple):
    """A parsed page, and what its article is extracted from, so that nothing is parsed twice."""

    page: Page
    source: Markup | Article | None = None  # the article itself if the process pool has read it; nothing for a feed
    encoding: str = "utf-8"  # of the page, and so of the queries in its links
    listing: Listing | None = None  # of a source; its previews are in the page's links

    def article(self) -> Article:
        """Extracts the article."""
        if isinstance(self.source, Markup):
            return read_article(self.page, self.source, self.encoding)
        return self.source or Article(self.page.title, "")

    def addresses(self) -> list[str]:
        """Texts that change when the main text's links or pictures do. It is far quicker than `article`."""
        if isinstance(self.source, Markup):
            return body_addresses(self.source)
        return [self.source.markdown] if self.source else []


def read_html(response: HttpResponse, html: str | None = None) -> Reading:
    """Reads a web page, which may have been decoded already. Raises UnreadableError for one past a limit."""
    if html is None:
        html = decoded(response)
    refresh, robots = response.header("Refresh"), response.header("X-Robots-Tag")
    try:
        markup = parse(html, response.url if response.is_rendered else None)
        encoding = response.encoding or "utf-8"
        return Reading(read_page(response.url, markup, encoding, refresh=refresh, robots=robots), markup, encoding)
    except PageRefused as refusal:
        raise UnreadableError(Reason.TOO_LARGE, str(refusal)) from None


def decoded(response: HttpResponse) -> str:
    """A web page's text, in the charset that was found for it."""
    return html_to_unicode(f"charset={response.encoding}", response.body)[1]


def read_file(response: HttpResponse, found: Format, anchor: str) -> Reading:
    """Reads any format in full. It is meant for the process pool, and raises UnreadableError."""
    if found is Format.HTML:
        reading = read_html(response)
        return reading._replace(source=reading.article())
    if found is Format.SITEMAP:
        return Reading(read_sitemap(response.url, response.body))
    if found is Format.FEED:
        return Reading(read_feed(response.url, response.body, response.header("Content-Type")))
    article = read_attachment(response, found, anchor)
    noindex = not robots_rules(response.header("X-Robots-Tag"), "").isdisjoint(("noindex", "none"))
    return Reading(Page(response.url, Kind.DOCUMENT, article.title, article.text, noindex=noindex), article)


def read_source(response: HttpResponse, source: Source, query: str) -> Reading:
    """Reads a source's response. It is meant for the process pool, and raises UnreadableError."""
    try:
        listing = source.read(response, query)
        links: dict[str, Link] = {}
        room = MOST_PREVIEW_CHARACTERS
        for place, (href, title, text, extent, tags, modified) in enumerate(listing.previews[:MOST_PREVIEWS]):
            if (url := resolve(href, response.url)) and not is_media(url) and url not in links:
                shown = text[: min(PREVIEW_CHARACTERS, max(room // (len(listing.previews) - place), 0))]
                preview = Preview(url, title[:MAX_ANCHOR], shown, Extent(extent), tags[:PREVIEW_CHARACTERS])
                hit = bool(query) / (1 + place / HALF_HIT)
                links[url] = Link(url, preview.title, preview=preview, hit=hit, modified=latest_time(modified))
                room -= len(shown)
        further = [url for href in listing.further[:MOST_FURTHER] if (url := resolve(href, response.url))]
    except MemoryError:
        raise
    except Exception as error:  # noqa: BLE001 - the response may be anything, and the source a user's
        raise UnreadableError(Reason.BROKEN, f"the {source.name} cannot be read: {error!r:.200}") from None
    page = Page(response.url, Kind.LIST, links=tuple(links.values()), feed=True)
    return Reading(page, listing=replace(listing, previews=(), further=further))


def item_fields(reading: Reading, topic: Topic, given: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Extracts the fields of a kept page. Those that are `given` are kept, and the summary is made from them."""
    fields = dated_fields(asdict(reading.article()) | dict(given or {}))
    return {"summary": summarize(fields["title"], fields["text"], topic.weigh)} | fields


def dated_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """An article's fields, with an age such as "3 days ago" turned into a date by `fetched_at`."""
    if (age := fields.pop("age")) is not None and fields.get("fetched_at") and not fields["published"]:
        fields["published"] = date_before(fields["fetched_at"], age, fields["language"])
    return fields


def item_fields_of_html(response: HttpResponse, topic: Topic, given: Mapping[str, Any]) -> dict[str, Any]:
    """`item_fields` for the process pool, to which a parsed page cannot be sent."""
    return item_fields(read_html(response), topic, given)


def own_fields(response: HttpResponse, selectors: Mapping[str, str], pool: ProcessPool) -> dict[str, str]:
    """What the `fields` argument selects in a web page. It blocks, for at most the pool's time limit."""
    if not selectors or format_of(response.media_type, response.body) is not Format.HTML:
        return {}
    try:
        return pool.call_and_wait(select_fields, decoded(response), selectors)
    except (ProcessDiedError, MemoryError) as error:
        logger.error("%s is stored without its fields: %s. Try simpler selectors", response.url, unreadable(error))
        return {}


def page_fields(page: Page) -> dict[str, Any]:
    """The fields of a stored document that come from the parsed page, and are no part of the item."""
    return {
        "canonical": page.canonical,
        "series": page.series,
        "part": page.part,
        "section": page.section,
        "tags": page.tags,
        "files": [link.url for link in page.links if link.place in (Place.ATTACHMENT, Place.EMBEDDED)],
    }


def unreadable(error: ProcessDiedError | MemoryError) -> UnreadableError:
    """The error for a file that took too much time or memory, or crashed its process."""
    if isinstance(error, MemoryError):
        return UnreadableError(Reason.TOO_LARGE, "it took too much memory to read")
    return UnreadableError(Reason.TOO_LARGE if error.overdue else Reason.BROKEN, str(error))
