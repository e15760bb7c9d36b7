"""Downloads what a rendered page asks for, under the guards of the crawler's own requests."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import replace
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from cachetools import TTLCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from topiccrawl.cookies import CookieJar
from topiccrawl.crawling.lifecycle import Run
from topiccrawl.download.browser.exchange import PageRequest, Resource
from topiccrawl.download.failures import failure_of_error, failure_of_status
from topiccrawl.download.requests import (
    ASKED_BY,
    CRAWL_DELAY,
    OUR_RULES,
    OWN_COOKIES,
    Adjust,
    add_cookies,
    is_cross_site,
)
from topiccrawl.download.responses import location_of, plain_response, redirect_of
from topiccrawl.download.robots_requests import fetch_robots
from topiccrawl.policy import robots
from topiccrawl.policy.actions import acts
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.refusals import refusal_by_redirect
from topiccrawl.policy.robots import Robots
from topiccrawl.records import HttpResponse, Reason
from topiccrawl.urls import host_of, origin_of, resolve, site_of

AT_ONCE = 4  # requests to one host
MAX_REDIRECTS = 5
CACHE_BYTES = 32_000_000  # of scripts and styles, and as much again of robots.txt files
CACHE_SECONDS = 3600.0
UNKNOWN_ROBOTS_SECONDS = 30.0  # before a robots.txt that could not be fetched is tried again
_ENTRY_BYTES = 2000  # that a cached entry takes, besides its body

_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_METHOD_HEADERS = ("x-http-method-override", "x-http-method", "x-method-override")
_GRAPHQL_MUTATION = re.compile(rb'"query"\s*:\s*"(?:\s|\\[nrt])*mutation\b')
_CRAWLER_S_HEADERS = re.compile(
    r":.*|host|connection|content-length|transfer-encoding|accept-encoding|accept-language|user-agent|proxy-.*|if-.*"
)

T = TypeVar("T")


class _SharedCache(Generic[T]):
    """Keeps results up to a size. Those who ask for one at the same time share its making."""

    def __init__(self, seconds: float, size_of: Callable[[T], int], is_worth_keeping: Callable[[T], bool]) -> None:
        self._kept: TTLCache[Hashable, T] = TTLCache(CACHE_BYTES, seconds, time.monotonic, size_of)
        self._is_worth_keeping = is_worth_keeping
        self._coming: dict[Hashable, asyncio.Task[T]] = {}

    async def get(self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        if (kept := self._kept.get(key)) is not None:
            return kept
        if key not in self._coming:
            self._coming[key] = asyncio.ensure_future(self._make(key, make))
        return await asyncio.shield(self._coming[key])

    async def _make(self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        try:
            made = await make()
        finally:
            del self._coming[key]
        if self._is_worth_keeping(made) and self._kept.getsizeof(made) <= CACHE_BYTES:
            self._kept[key] = made
        return made


class PageDownloads:
    """What the pages of one run share: their scripts and styles, and the robots.txt of the origins that they ask."""

    def __init__(self, crawler: Crawler, adjust: Adjust, run: Run) -> None:
        self._crawler = crawler
        self._adjust = adjust
        self._politeness, self._context = run.politeness, run.context
        self._files = _SharedCache[HttpResponse | FetchFailure](CACHE_SECONDS, _size_of, _is_lasting)
        self._robots = _SharedCache[Robots | FetchFailure](robots.LIFETIME, _size_of, _is_lasting)
        self._unknown_robots = _SharedCache[Robots | FetchFailure](
            UNKNOWN_ROBOTS_SECONDS, _size_of, lambda rules: not _is_lasting(rules)
        )
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def get(self, asked: PageRequest, page_url: str) -> HttpResponse | FetchFailure:
        """The response at the end of any redirects, whatever its status, or why there is none."""
        if asked.resource is Resource.DATA or asked.method != "GET":
            return await self._follow(asked, page_url)
        # The origin that asks decides which cookies are sent, and what a server lets it read.
        return await self._files.get((asked.url, origin_of(page_url)), lambda: self._follow(asked, page_url))

    async def _follow(self, asked: PageRequest, page_url: str) -> HttpResponse | FetchFailure:
        jar, askers = CookieJar(), [page_url]
        for _ in range(MAX_REDIRECTS + 1):
            site = site_of(host_of(asked.url))
            asked_by = next((url for url in askers if site_of(host_of(url)) != site), page_url)
            response = await self._download(asked, asked_by, jar)
            if isinstance(response, FetchFailure):
                return response
            if not (target := redirect_of(response)):
                plain = plain_response(asked.url, response)  # the browser sees no hop, so this one sets their cookies
                earlier = (("Set-Cookie", cookie.set_cookie) for cookie in jar.covering(host_of(asked.url)))
                return replace(plain, headers=(*earlier, *plain.headers))
            if refusal := refusal_by_redirect(asked.url, target):
                return refusal
            askers.append(asked.url)
            jar.take(response.headers.getlist("Set-Cookie"), asked.url)
            asked = _redirected(asked, response, target, page_url)
        return FetchFailure(Reason.DROPPED, "it redirects too often")

    async def _download(self, asked: PageRequest, asked_by: str, jar: CookieJar) -> Response | FetchFailure:
        if not (url := resolve(asked.url)):
            return FetchFailure(Reason.DROPPED, "its URL cannot be requested")
        if _may_act(asked) or any(acts(each, logged_in=self._context.logged_in) for each in (url, asked.url)):
            return FetchFailure(Reason.DROPPED, "it may change something on the site")
        refusal, delay = await self._ruling(url, asked.url)
        if refusal:
            return refusal
        request = self._request(asked, asked_by, jar, delay)
        # Waiting here, and not in the downloader, a request that the page gives up has cost its host nothing.
        async with self._turns.setdefault(origin_of(url), asyncio.Semaphore(1 if delay else AT_ONCE)):
            try:
                return await self._crawler.engine.download_async(self._adjust(request))
            except Exception as error:  # noqa: BLE001 - a download handler may raise anything
                return failure_of_error(error)

    def _request(self, asked: PageRequest, asked_by: str, jar: CookieJar, delay: float) -> Request:
        slot = f"{host_of(asked.url)} for pages"
        self._crawler.engine.downloader.per_slot_settings.setdefault(slot, {"concurrency": AT_ONCE, "delay": 0})
        headers = {name: value for name, value in asked.headers if not _CRAWLER_S_HEADERS.fullmatch(name.lower())}
        meta = {"download_slot": slot, "autothrottle_dont_adjust_delay": True, ASKED_BY: asked_by, CRAWL_DELAY: delay}
        request = Request(
            asked.url, NO_CALLBACK, method=asked.method, headers=headers, body=asked.body, meta=OUR_RULES | meta
        )
        request.meta["dont_merge_cookies"] = is_cross_site(request)
        add_cookies(request, jar.pairs(asked.url))
        request.meta[OWN_COOKIES] = request.headers.pop("Cookie", [])
        return request

    async def _ruling(self, url: str, exact_url: str) -> tuple[FetchFailure | None, float]:
        """Why robots.txt rules a URL out, if it does, and its origin's Crawl-delay."""
        if not self._politeness.needs_robots(url):
            refusal = self._politeness.refusal(url) or self._politeness.refusal(exact_url)
            return refusal, self._politeness.crawl_delay(url)
        origin = origin_of(url)
        rules = await self._unknown_robots.get(origin, lambda: self._robots.get(origin, lambda: self._rules_at(url)))
        if isinstance(rules, FetchFailure):
            return rules, 0.0
        allowed = rules.allows(url) and rules.allows(exact_url)
        return None if allowed else FetchFailure(Reason.ROBOTS, "robots.txt forbids it"), rules.delay

    async def _rules_at(self, url: str) -> Robots | FetchFailure:
        rules = (await fetch_robots(self._crawler, self._adjust, url)).content
        assert isinstance(rules, Robots | FetchFailure)
        return rules


def failure_of(response: HttpResponse) -> FetchFailure:
    """The failure that a response with an error status stands for."""
    return failure_of_status(Response(response.url, status=response.status, headers=response.headers), {408, 429})


def _may_act(asked: PageRequest) -> bool:
    methods = {asked.method, *(value.upper() for name, value in asked.headers if name.lower() in _METHOD_HEADERS)}
    return not methods <= _METHODS or bool(_GRAPHQL_MUTATION.search(asked.body))


def _redirected(asked: PageRequest, response: Response, target: str, page_url: str) -> PageRequest:
    """The next request, as the Fetch standard has it. Another origin gets none of the page's own headers."""
    exact = response.urljoin(location_of(response) or "")  # `target` lacks any session parameter
    url = exact if exact.startswith(f"{origin_of(target)}/") else target
    headers = asked.headers
    if origin_of(target) != origin_of(asked.url):
        kept = ((name, value) for name, value in headers if name.lower() in ("accept", "content-type"))
        headers = (*kept, ("Origin", origin_of(page_url)))
    if asked.method == "POST" and response.status in (301, 302, 303):
        headers = tuple((name, value) for name, value in headers if not name.lower().startswith("content-"))
        return replace(asked, url=url, headers=headers, method="GET", body=b"")
    return replace(asked, url=url, headers=headers)


def _size_of(result: HttpResponse | Robots | FetchFailure) -> int:
    if isinstance(result, FetchFailure):
        return _ENTRY_BYTES
    return _ENTRY_BYTES + len(result.compressed if isinstance(result, Robots) else result.body)


def _is_lasting(result: HttpResponse | Robots | FetchFailure) -> bool:
    """Whether the next page would get the same. A file that sets a cookie is meant for one visit."""
    if isinstance(result, HttpResponse):
        is_personal = result.header("Set-Cookie") and "no-store" in result.header("Cache-Control")
        return result.status in (200, 404, 410) and not is_personal
    return isinstance(result, Robots)
