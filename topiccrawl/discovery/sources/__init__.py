"""Sources: adapters that read what a site publishes about its own pages, such as an API, an index or a search.

A source has a `name`. Its `offer` says whether a page declares it, and its `read` turns a response into previews.
"""

import pkgutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from selectolax.lexbor import LexborHTMLParser

from topiccrawl.errors import CrawlError
from topiccrawl.records import Extent, HttpResponse, Preview

__all__ = ["Extent", "Listing", "Offer", "Preview", "SeedPage", "Source"]

# In order of what a request buys. Those that need no keywords come first.
BUILT_IN = tuple(
    f"{__name__}.{name}"
    for name in (
        *("manuals.MkDocs", "manuals.Sphinx", "apis.WordPress", "apis.MediaWiki"),
        *("searches.Form", "searches.OpenSearch", "contents.LlmsText", "contents.AllPages"),
    )
)


@dataclass(frozen=True, slots=True)
class SeedPage:
    """A page that may declare sources. `base` is the URL that its links start from."""

    base: str
    tree: LexborHTMLParser
    response: HttpResponse


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer:
    """How a site can be asked: for an `index` that needs no words, by a `search`, or both."""

    index: str = ""
    search: str = ""  # a URL with {query}
    encoding: str = "utf-8"  # of the query
    is_extra: bool = False  # it shows little of each page, so it is read beside a search
    source: str = ""  # the crawler fills it in


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """What one response shows. Its URLs may be relative."""

    previews: Sequence[Preview] = ()
    further: Sequence[str] = ()  # the pages that continue it
    requests_left: int | None = None  # in an index's first page: how many more it takes to read all of it
    search: str = ""  # a URL with {query} that the response has made known


class Source(Protocol):
    """It is made with no arguments. `read` runs in a child process, with limits on time and memory."""

    name: str

    def offer(self, page: SeedPage) -> Offer | None: ...

    def read(self, response: HttpResponse, query: str) -> Listing: ...


def load_sources(own: Iterable[str] = ()) -> dict[str, Source]:
    """By name: the user's own sources, and then the built-in ones."""
    sources: dict[str, Source] = {}
    for path in (*own, *BUILT_IN):
        try:
            source = pkgutil.resolve_name(path)()
            sources.setdefault(source.name, source)
        except Exception as error:  # importing runs the user's code, which can raise anything
            raise CrawlError(f"TOPICCRAWL_SOURCES: cannot load {path!r} ({error})") from error
    return sources
