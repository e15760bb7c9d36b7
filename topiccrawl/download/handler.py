"""Scrapy's HTTP/1.1 download handler, with the crawler's TLS trust, IPv6, long headers and checks on a proxy."""

from functools import partial
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import (
    HTTP11DownloadHandler,
    _LenientHTTP11ClientFactory,
    _LenientHTTP11ClientProtocol,
)
from scrapy.crawler import Crawler
from scrapy.http import Response

from topiccrawl.download.dns import enable_ipv6
from topiccrawl.download.proxies import ProxyCheck
from topiccrawl.download.tls import TlsPolicy

MAX_HEADER_LINE = 256 * 1024  # bytes; browsers take about this much, and Twisted only 16 KiB


class _Protocol(_LenientHTTP11ClientProtocol):
    def request(self, request: Any) -> Any:
        response = super().request(request)
        assert self._parser
        self._parser.MAX_LENGTH = MAX_HEADER_LINE
        return response


class _Factory(_LenientHTTP11ClientFactory):
    def buildProtocol(self, addr: Any) -> _Protocol:  # noqa: N802
        return _Protocol(self._quiescentCallback)  # type: ignore[no-untyped-call]


class HttpHandler(HTTP11DownloadHandler):
    """Downloads http and https URLs."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool._factory = _Factory
        self._contextFactory: Any = TlsPolicy(self._contextFactory, crawler.settings)
        self._proxy_check = ProxyCheck(crawler.stats, shared=bool(crawler.settings["REDIS_URL"]))

    async def download_request(self, request: Request) -> Response:
        enable_ipv6(self._crawler.settings.getfloat("DNS_TIMEOUT"))
        download = partial(super().download_request, request)
        return await (self._proxy_check.around(download, request) if request.meta.get("proxy") else download())
