"""What to ask a search engine, and what its answer names."""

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
RANK_DAMPING = 10  # in reciprocal rank fusion: a hit that two engines put tenth ties with one that is first once
_ONE_WORD = 4  # Han characters: a longer run is split into words
_TERM = re.compile(r'(\S*?)["“]([^"“”]*)["”]|(\S+)')
_OPERATOR = re.compile(r"[-!:]|\w+:|(?:OR|AND|NOT)$")  # with SearXNG's !engine and :language


class EngineResult(NamedTuple):
    """One result of a search."""

    url: str
    title: str


def is_template(engine: str) -> bool:
    """Whether the URL is that of any search page, and not of a SearXNG instance."""
    return "{query}" in engine


def request_url(engine: str, query: str, page: int) -> str | None:
    """The URL of one page of results, from 1 on. A template without `{page}` has only the first."""
    if is_template(engine):
        filled = engine.replace("{query}", quote(query, safe="")).replace("{page}", str(page))
        return filled if page == 1 or "{page}" in engine else None
    parts = urlsplit(engine)
    parameters = dict(parse_qsl(parts.query)) | {"q": query, "format": "json", "pageno": str(page)}
    path = f"{parts.path.rstrip('/').removesuffix('/search')}/search"
    return parts._replace(path=path, query=urlencode(parameters)).geturl()


def searxng_hits(body: bytes) -> list[EngineResult]:
    """The hits in SearXNG's JSON. Raises ValueError if it is none, or is empty because its own engines failed."""
    try:
        reply = json.loads(body)
        named = [(str(result.get("url") or ""), str(result.get("title") or "")) for result in reply["results"]]
        failed = ", ".join(f"{name}: {cause}" for name, cause in reply.get("unresponsive_engines", ()))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("its answer is not SearXNG's JSON; for another search page, put {query} in its URL") from None
    if failed and not named:
        raise ValueError(f"it has no hits, and its own engines failed ({failed})")
    return _hits(named)


def page_hits(page: Page) -> list[EngineResult]:
    """The hits on a search page: its links, without its menus, its pagers and its other searches."""
    own = page.url.partition("?")[0]
    links = [link for link in page.links if link.place in (Place.TEXT, Place.LIST)]
    hits = _hits((_unwrapped(link.url), link.anchor) for link in links if link.anchor)
    hits = [hit for hit in hits if hit.url.partition("?")[0] != own or own.endswith("/")]
    outside = [hit for hit in hits if site_of(host_of(hit.url)) != site_of(host_of(page.url))]
    # A site's own search lists its own pages. A web search lists others', and its own are not hits.
    return (outside if 2 * len(outside) >= len(hits) else hits)[:MAX_HITS]


def merged_by_rank(rankings: Iterable[list[EngineResult]]) -> list[EngineResult]:
    """One ranking from several."""
    points: defaultdict[str, float] = defaultdict(float)
    first: dict[str, EngineResult] = {}
    for hits in rankings:
        for rank, hit in enumerate(hits):
            points[hit.url] += 1 / (RANK_DAMPING - 1 + rank)
            first.setdefault(hit.url, hit)
    return sorted(first.values(), key=lambda hit: -points[hit.url])


def keywords_of(query: str) -> dict[str, float]:
    """A query's words and phrases, without its operators and the words that any page has."""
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


def _unwrapped(url: str) -> str:
    """Engines count clicks through a redirect of their own, with the hit in its query."""
    inner = (value for _, value in parse_qsl(urlsplit(url).query) if value.startswith(("http://", "https://")))
    return next(inner, url)
