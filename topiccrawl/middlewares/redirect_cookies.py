"""Keeps a cookie for the rest of its chain of redirects, when cookies are off."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.utils.datatypes import LocalCache

from topiccrawl.cookies import CookieJar
from topiccrawl.download.requests import add_cookies, visit_of
from topiccrawl.download.responses import HAS_CHAIN_COOKIES, redirect_of

OPEN_CHAINS = 10_000  # redirects whose target has not been requested yet


class RedirectCookiesMiddleware:
    """Many sites send a new visitor to a page that sets a cookie, and back. Each hop is a visit of its own."""

    def __init__(self) -> None:
        self._jars: LocalCache[str, CookieJar] = LocalCache(OPEN_CHAINS)  # by the URL that a chain has come to

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        if not (visit := visit_of(request)) or (jar := self._jars.get(visit.url)) is None:
            return
        request.meta[HAS_CHAIN_COOKIES] = True
        add_cookies(request, jar.pairs(request.url))

    def process_response(self, request: Request, response: Response) -> Response:
        if not (visit := visit_of(request)):
            return response
        jar = self._jars.pop(visit.url, None) if response.status < 500 else None  # a retry needs it again
        if not (target := redirect_of(response)):
            return response
        if "Set-Cookie" in response.headers:
            jar = CookieJar() if jar is None else jar
            jar.take(response.headers.getlist("Set-Cookie"), request.url)
        if jar is not None:
            self._jars[target] = jar
        return response
