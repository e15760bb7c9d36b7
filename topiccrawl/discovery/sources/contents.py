"""Lists of a site's pages that give little more than their titles: `llms.txt`, and a wiki's list of all pages."""

import re

from topiccrawl.discovery.sources import Extent, Listing, Offer, Preview, SeedPage
from topiccrawl.discovery.sources.markup import declared
from topiccrawl.extraction.html.page import read_list
from topiccrawl.records import HttpResponse, Place

_ITEM = re.compile(r"^[ \t]{0,8}[-*] \[([^\[\]\n]{1,300})\]\(([^()\s]{1,2000})\):? ?(.*)", re.MULTILINE)
_ALL_PAGES = (
    'link[rel="contents"][href*="do=index"]',
    'a[href*=":AllPages" i]',
    'a[href*=":%E6%89%80%E6%9C%89%E9%A1%B5%E9%9D%A2"]',
)
_FURTHER = re.compile(r"[?&](?:from|idx)=[^&]")  # MediaWiki's next page, and DokuWiki's namespaces


class LlmsText:
    """A Markdown list of links, each with a description."""

    name = "llms.txt"

    def offer(self, page: SeedPage) -> Offer | None:
        url = declared(page, ':is(link, a)[href$="llms.txt"]')
        return Offer(index=url, is_extra=True) if url else None

    def read(self, response: HttpResponse, query: str) -> Listing:
        items = _ITEM.findall(response.body.decode("utf-8-sig", "replace"))
        return Listing(previews=[Preview(url, title, text.strip()) for title, url, text in items])


class AllPages:
    """MediaWiki's and DokuWiki's own lists."""

    name = "list of all pages"

    def offer(self, page: SeedPage) -> Offer | None:
        url = next(filter(None, (declared(page, selector) for selector in _ALL_PAGES)), None)
        return Offer(index=url, is_extra=True) if url else None

    def read(self, response: HttpResponse, query: str) -> Listing:
        links = read_list(response)[0].links
        further = [link.url for link in links if _FURTHER.search(link.url) and "returnto" not in link.url]
        pages = (link for link in links if link.anchor and link.place is not Place.FEED and link.url not in further)
        return Listing(previews=[Preview(link.url, link.anchor, "", Extent.TITLE) for link in pages], further=further)
