"""Sends the cookies of `cookies_file`, and takes their renewals."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topiccrawl.crawling.context import Context
from topiccrawl.download.requests import ASKED_BY, OWN_COOKIES, add_cookies, is_cross_site, remove_cookies
from topiccrawl.download.responses import HAS_CHAIN_COOKIES
from topiccrawl.spiders.topic import spider_of


class LoginCookiesMiddleware:
    """It is the last to see a request and the first to see its response, so no other component sees a value."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler).run.context)

    def process_request(self, request: Request) -> None:
        if not self._remove_from(request):
            return
        cookies = self._context.login_cookies.for_request(request.url, request.meta.get(ASKED_BY))
        add_cookies(request, [cookie.pair for cookie in cookies])
        if not is_cross_site(request):  # a page's script may have changed one
            add_cookies(request, request.meta.get(OWN_COOKIES, ()))

    def process_response(self, request: Request, response: Response) -> Response:
        if not self._remove_from(request) or "cached" in response.flags:
            return response
        login = self._context.login_cookies
        if is_cross_site(request) and not login.for_request(request.url, request.meta[ASKED_BY]):
            return response  # it was asked without the login, and a stranger's session must not replace that
        headers = response.headers.pop("Set-Cookie", [])
        others = [line for line in headers if not login.renew(line.decode(errors="surrogateescape"), request.url)]
        if others:
            response.headers.setlist("Set-Cookie", others)
        if len(others) < len(headers):
            request.meta[HAS_CHAIN_COOKIES] = True
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._remove_from(request)

    def _remove_from(self, request: Request) -> bool:
        """Returns whether the request's host is logged in."""
        is_http = request.url.startswith(("http://", "https://"))
        if names := self._context.login_cookies.names_at(request.url) if is_http else set():
            remove_cookies(request, names)
        return bool(names)
