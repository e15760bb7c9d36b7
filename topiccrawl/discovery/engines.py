"""Builds the request URLs for search engines, and parses the hits from their responses."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from topiccrawl.records import Page, Place
from topiccrawl.relevance.vocabulary import content_words
from topiccrawl.text.normalize import has_han, normalize
from topiccrawl.urls import host_of, is_media, resolve, site_of

MAX_HITS = 50  # from one page of results
RANK_DAMPING = 10  # for reciprocal rank fusion: tenth place in two engines equals first place in one
_ONE_WORD = 4  # Han characters: a longer run is split into words
_TERM = re.compile(r'(\S*?)["“]([^"“”]*)["”]|(\S+)')
_OPERATOR = re.compile(r"[-!:]|\w+:|(?:OR|AND|NOT)$")  # includes SearXNG's !engine and :language


class EngineResult(NamedTuple):
    """One result of a search."""

    url: str
    title: str


def is_template(engine: str) -> bool:
    """Whether the URL is a search page's template, with `{query}`. Any other URL is a SearXNG instance."""
    return "{query}" in engine


def request_url(engine: str, query: str, page: int) -> str | None:
    """Returns the URL of a page of results, counted from 1. A template without `{page}` has only page 1."""
    if is_template(engine):
        filled = engine.replace("{query}", quote(query, safe="")).replace("{page}", str(page))
        return filled if page == 1 or "{page}" in engine else None
    parts = urlsplit(engine)
    parameters = dict(parse_qsl(parts.query)) | {"q": query, "format": "json", "pageno": str(page)}
    path = f"{parts.path.rstrip('/').removesuffix('/search')}/search"
    return parts._replace(path=path, query=urlencode(parameters)).geturl()


def searxng_hits(body: bytes) -> list[EngineResult]:
    """Returns the hits in a SearXNG response.

    Raises ValueError if the body is not SearXNG's JSON, or has no hits because SearXNG's own engines failed.
    """
    try:
        reply = json.loads(body)
        named = [(str(result.get("url") or ""), str(result.get("title") or "")) for result in reply["results"]]
        failed = ", ".join(f"{name}: {cause}" for name, cause in reply.get("unresponsive_engines", ()))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError(
            "its response is not SearXNG's JSON; for another search page, put {query} in its URL"
        ) from None
    if failed and not named:
        raise ValueError(f"it has no hits, and its own engines failed ({failed})")
    return _hits(named)


def page_hits(page: Page) -> list[EngineResult]:
    """Returns the hits on a search page: its links, except for menus, pagers and links to other searches."""
    own = page.url.partition("?")[0]
    links = [link for link in page.links if link.place in (Place.TEXT, Place.LIST)]
    hits = _hits((_without_click_redirect(link.url), link.anchor) for link in links if link.anchor)
    hits = [hit for hit in hits if hit.url.partition("?")[0] != own or own.endswith("/")]
    outside = [hit for hit in hits if site_of(host_of(hit.url)) != site_of(host_of(page.url))]
    # A site search links to its own site. A web search links mostly to other sites, and then only those are hits.
    return (outside if 2 * len(outside) >= len(hits) else hits)[:MAX_HITS]


def merged_by_rank(rankings: Iterable[list[EngineResult]]) -> list[EngineResult]:
    """Merges several rankings into one, by reciprocal rank fusion."""
    points: defaultdict[str, float] = defaultdict(float)
    first: dict[str, EngineResult] = {}
    for hits in rankings:
        for rank, hit in enumerate(hits):
            points[hit.url] += 1 / (RANK_DAMPING - 1 + rank)
            first.setdefault(hit.url, hit)
    return sorted(first.values(), key=lambda hit: -points[hit.url])


def keywords_of(query: str) -> dict[str, float]:
    """Returns the words and phrases of a query, without search operators and stop words."""
    words: list[str] = []
    for before, phrase, bare in _TERM.findall(query):
        if _OPERATOR.match(before or bare):
            continue
        short = has_han(bare) and len(bare) <= _ONE_WORD and bare.isalpha()
        words += [phrase or bare] if phrase or short else content_words(normalize(bare))
    return dict.fromkeys((word for word in words if any(map(str.isalnum, word))), 1.0)


def _hits(named: Iterable[tuple[str, str]]) -> list[EngineResult]:
    hits: dict[str, EngineResult] = {}
    for href, title in named:
        if (url := resolve(href)) and not is_media(url):
            hits.setdefault(url, EngineResult(url, title[:300]))
    return list(hits.values())


def _without_click_redirect(url: str) -> str:
    """Returns the target of an engine's click-counting redirect, which is in its query. Other URLs stay the same."""
    inner = (value for _, value in parse_qsl(urlsplit(url).query) if value.startswith(("http://", "https://")))
    return next(inner, url)
