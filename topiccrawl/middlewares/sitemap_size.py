"""Lets a sitemap be as large as its protocol allows, which is more than the default for other bodies."""

import re
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, NotConfigured
from scrapy.http import Headers, Response
from scrapy.settings import SETTINGS_PRIORITIES

from topiccrawl.discovery.feeds import MAX_BYTES
from topiccrawl.download.requests import visit_of
from topiccrawl.download.responses import content_type
from topiccrawl.extraction.formats import Format, format_of

_SITEMAP_TYPE = re.compile(r"/xml$|gzip$|^text/plain$")
_SITEMAP_URL = re.compile(r"site[_-]?map|\.xml(?:\.gz)?(?:\?|$)", re.IGNORECASE)  # for a server that mislabels it
_RAISED = "topiccrawl_sitemap_size"


class SitemapSizeMiddleware:
    """Raises the limit for a response that may be a sitemap, and applies the usual one if it is not."""

    def __init__(self, usual_limit: int) -> None:
        self._usual_limit = usual_limit

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (crawler.settings.getpriority("DOWNLOAD_MAXSIZE") or 0) > SETTINGS_PRIORITIES["addon"]:
            raise NotConfigured  # the user's own limit holds for everything
        middleware = cls(crawler.settings.getint("DOWNLOAD_MAXSIZE"))
        crawler.signals.connect(middleware._raise_limit, signals.headers_received)
        return middleware

    def _raise_limit(self, headers: Headers, request: Request) -> None:
        """Scrapy reads the limit after it has sent this signal."""
        may_be_sitemap = _SITEMAP_TYPE.search(content_type(headers)) or _SITEMAP_URL.search(request.url)
        if may_be_sitemap and visit_of(request) and "download_maxsize" not in request.meta:
            request.meta.update({"download_maxsize": MAX_BYTES, _RAISED: True})

    def process_response(self, request: Request, response: Response) -> Response:
        is_large = request.meta.get(_RAISED) and len(response.body) > self._usual_limit
        if is_large and format_of(content_type(response.headers), response.body) is not Format.SITEMAP:
            raise DownloadCancelledError(f"{response.url} is larger than DOWNLOAD_MAXSIZE, and is no sitemap")
        return response
