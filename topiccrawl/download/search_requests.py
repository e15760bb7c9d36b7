"""Asks search engines for a crawl's seeds. Their requests skip robots.txt and the budget."""

import asyncio
import logging
import os

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import BaseSettings

from topiccrawl.credentials import HIDDEN, KeyFilter, without_keys
from topiccrawl.discovery import engines
from topiccrawl.discovery.engines import EngineResult
from topiccrawl.discovery.feeds import read_feed
from topiccrawl.download.failures import failure_of_error, failure_of_status
from topiccrawl.download.requests import Adjust
from topiccrawl.download.responses import content_type
from topiccrawl.errors import ArgumentError, Code, CrawlError, Message
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.html.markup import parse
from topiccrawl.extraction.html.page import read_page
from topiccrawl.options import NO_ENGINE, SEARCH_URL, Options
from topiccrawl.policy.fetch_failure import one_line
from topiccrawl.typed_urls import search_urls
from topiccrawl.urls import host_of, resolve

logger = logging.getLogger(__name__)

FOR_ENGINE = "topiccrawl_search"  # the meta key of these requests
# A retry would only use up more of a rate limit, and the HTTP cache would save the URL's key.
_META = {FOR_ENGINE: True, "dont_obey_robotstxt": True, "dont_retry": True, "dont_cache": True}
_SEARXNG_ADVICE = {
    403: "its JSON format is off; add json to search.formats in its settings.yml",
    429: "its limiter refuses more searches for now; wait, or use an instance of your own",
}


def engines_of(options: Options, settings: BaseSettings) -> tuple[str, ...]:
    """The search URLs of the argument, or else of the setting. A query needs one."""
    try:
        usual = search_urls(settings[SEARCH_URL] or os.environ.get(SEARCH_URL, ""))
    except ValueError as error:
        raise CrawlError(f"{SEARCH_URL}: {error}") from None
    with_keys = {without_keys(url): url for url in usual}
    found = tuple(with_keys.get(url, url) for url in options.search_url) or usual
    if options.query and not found:
        raise ArgumentError({"search_url": NO_ENGINE})
    return found


async def ask_engines(crawler: Crawler, adjust: Adjust, options: Options) -> list[EngineResult]:
    """The engines' hits, merged by rank. One that fails is logged; if none has a hit, that is an error."""
    asked = engines_of(options, crawler.settings)
    keys = KeyFilter(asked)
    for handler in logging.root.handlers:
        handler.addFilter(keys)
    results = await asyncio.gather(*(_ask(crawler, adjust, engine, options.query) for engine in asked))
    # A search URL may hold a key, so only its host is named.
    causes = [f"{host_of(url)} ({keys.hide(cause)})" for url, (_, cause) in zip(asked, results, strict=True) if cause]
    hits = engines.merged_by_rank(found for found, _ in results)
    if not hits and causes:
        raise CrawlError(
            Message(f"a search engine failed, so there are no hits: {'; '.join(causes)}", Code.ENGINE_FAILED)
        )
    if not hits:
        raise CrawlError(Message("the query has no hits: try other words", Code.NO_HITS))
    for cause in causes:
        logger.warning("A search engine failed: %s", cause)
    return hits


async def _ask(crawler: Crawler, adjust: Adjust, engine: str, query: str) -> tuple[list[EngineResult], str]:
    """An engine's hits, and what went wrong if anything did."""
    if HIDDEN in engine:
        return [], f"its key is never stored; give search_url again, or set {SEARCH_URL}"
    hits: dict[str, EngineResult] = {}
    for page in range(1, crawler.settings.getint("TOPICCRAWL_SEARCH_PAGES", 1) + 1):
        if not (url := engines.request_url(engine, query, page)):
            break
        try:
            response = await crawler.engine.download_async(adjust(Request(url, callback=NO_CALLBACK, meta=_META)))
        except Exception as error:  # noqa: BLE001 - a download handler may raise anything
            return [*hits.values()], str(failure_of_error(error))
        try:
            new = {hit.url: hit for hit in _read(engine, response) if hit.url not in hits}
        except (ValueError, CrawlError) as error:
            return [*hits.values()], one_line(str(error))
        if not new:  # no response says whether another page follows
            break
        hits |= new
    return [*hits.values()], ""


def _read(engine: str, response: Response) -> list[EngineResult]:
    if response.status != 200:
        advice = None if engines.is_template(engine) else _SEARXNG_ADVICE.get(response.status)
        raise ValueError(": ".join(filter(None, [failure_of_status(response, set()).detail, advice])))
    url, found = resolve(response.url) or response.url, format_of(content_type(response.headers), response.body)
    if engines.is_template(engine) and found is Format.FEED:
        return engines.page_hits(read_feed(url, response.body))
    if engines.is_template(engine) and found is Format.HTML and isinstance(response, TextResponse):
        return engines.page_hits(read_page(url, parse(response.text), response.encoding))
    return engines.searxng_hits(response.body)
