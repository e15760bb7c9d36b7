"""Answers the requests of one rendered page, within its limits, and notes what it may have lacked."""

import asyncio
import logging
import re
from dataclasses import replace

from scrapy.crawler import Crawler

from topiccrawl.cookies import Cookie
from topiccrawl.crawling.lifecycle import Run
from topiccrawl.crawling.visit import Visit
from topiccrawl.download.browser.exchange import PageRequest, Resource
from topiccrawl.download.browser.page_downloads import PageDownloads, failure_of
from topiccrawl.download.requests import Adjust
from topiccrawl.policy.fetch_failure import TRANSIENT, FetchFailure, one_line
from topiccrawl.policy.login_cookies import LoginCookies
from topiccrawl.policy.refusals import is_refusal
from topiccrawl.records import HttpResponse, Reason
from topiccrawl.urls import host_of, origin_of, resolve, site_of

MAX_REQUESTS = 300
MAX_BYTES = 40_000_000  # sent and received
AT_ONCE = 8  # this bounds how far downloads that are under way can pass MAX_BYTES

_MEASURES_VISITS = re.compile(
    r"(?<![a-z])(?:analytics?|beacon|collect|gtag|gtm|hm|matomo|metrics?|piwik|pixel|sentry|stats?|telemetry|tongji"
    r"|track(?:er|ing)?|ads?|cnzz|doubleclick|googletagmanager|googlesyndication)(?![a-z])",
    re.IGNORECASE,
)

logger = logging.getLogger(__name__)


class PageFetcher:
    """`failure` is the most telling failure or refusal of a request that the page may have needed."""

    def __init__(self, downloads: PageDownloads, page_url: str, login: LoginCookies) -> None:
        self.failure: FetchFailure | None = None
        self._downloads = downloads
        self._page_url = page_url
        self._login = login
        self._handed_over: set[Cookie] = set()
        self._requests = self._bytes = self._failure_rank = 0
        self._turns = asyncio.Semaphore(AT_ONCE)

    async def fetch(self, request: PageRequest) -> HttpResponse | None:
        """The response at the end of any redirects, or None if the request is refused or fails."""
        if not request.url.startswith(("http://", "https://")):
            return None
        request = replace(request, url=_without_login(request.url), method=request.method.upper())
        result = await self._within_limits(request)
        if isinstance(result, FetchFailure):
            self._note(request, result)
            return None
        if result.status >= 400:
            self._note(request, failure_of(result))
        return self.with_cookies(result) if origin_of(result.url) == origin_of(self._page_url) else result

    def with_cookies(self, response: HttpResponse) -> HttpResponse:
        """A response from the page's origin, which now also sets the login's cookies that its scripts may read."""
        readable = (cookie for cookie in self._login.for_request(self._page_url) if not cookie.http_only)
        new = [cookie for cookie in readable if cookie not in self._handed_over]
        self._handed_over.update(new)
        return replace(response, headers=(*response.headers, *(("Set-Cookie", cookie.set_cookie) for cookie in new)))

    async def _within_limits(self, request: PageRequest) -> HttpResponse | FetchFailure:
        self._requests += 1
        if self._requests > MAX_REQUESTS:
            return FetchFailure(Reason.TOO_LARGE, f"the page has made {MAX_REQUESTS} requests already")
        self._bytes += len(request.body)
        async with self._turns:
            if self._bytes > MAX_BYTES:
                return FetchFailure(Reason.TOO_LARGE, f"the page has taken {MAX_BYTES // 10**6} MB already")
            result = await self._downloads.get(request, self._page_url)
            self._bytes += len(result.body) if isinstance(result, HttpResponse) else 0
            return result

    def _note(self, request: PageRequest, failure: FetchFailure) -> None:
        address = one_line(request.url.partition("?")[0])  # the query may hold a token
        logger.debug("%s did not get %s: %s", self._page_url, address, failure)
        is_own = site_of(host_of(request.url)) == site_of(host_of(self._page_url))
        if request.resource is Resource.STYLE or (not is_own and _MEASURES_VISITS.search(address)):
            return
        detail = f"its request for {address} failed: {failure}"
        if not is_own:  # the page's host is not to blame
            rank, failure = 2, FetchFailure(Reason.DROPPED, detail)
        elif failure.reason is Reason.REFUSED:
            rank = 4
        else:
            is_about_host = failure.reason in TRANSIENT or is_refusal(failure)
            rank, failure = 4 if is_about_host else 1 if failure.status else 3, replace(failure, detail=detail)
        if rank > self._failure_rank:
            self._failure_rank, self.failure = rank, failure


class PageFetchers:
    """Makes the fetcher of each page. They share one cache."""

    def __init__(self, crawler: Crawler, adjust: Adjust, run: Run) -> None:
        self._downloads = PageDownloads(crawler, adjust, run)
        self._context = run.context

    def for_visit(self, visit: Visit) -> PageFetcher:
        """A fetcher for one rendering of a visit's page."""
        return PageFetcher(self._downloads, visit.url, self._context.login_cookies)


def _without_login(url: str) -> str:
    """The URL with its origin in the usual form, so that no `user:password@` passes for its host."""
    origin = origin_of(resolve(origin_of(url)) or url)
    return origin + url.partition("#")[0][len(origin_of(url)) :]
