"""Sets the headers that depend on the topic or on the host."""

import logging
import os
import re
from collections.abc import Mapping
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler

from topiccrawl.download.requests import ASKED_BY, OWN_COOKIES, add_cookies, is_cross_site
from topiccrawl.errors import CrawlError
from topiccrawl.spiders.topic import TopicSpider, spider_of
from topiccrawl.typed_urls import logins_in, words_in

logger = logging.getLogger(__name__)

LOGINS = "TOPICCRAWL_LOGINS"
_HEADER_LINE = re.compile(r"[\w-]+: [^\x00-\x1f\x7f]*", re.ASCII)


class HeadersMiddleware:
    """Gives named hosts their login headers, and asks for pages in the keywords' language."""

    def __init__(
        self,
        spider: TopicSpider,
        by_host: Mapping[str, Mapping[str, str]],
        logins: Mapping[str, str],
        *,
        set_language: bool,
    ) -> None:
        self._spider = spider
        self._logins = logins
        spider.run.context.logged_in |= bool(by_host or logins)
        self._by_host = by_host
        self._set_language = set_language

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            given = crawler.settings.getdict("TOPICCRAWL_HOST_HEADERS")
            by_host = {host.strip().lower(): dict(headers) for host, headers in given.items()}
            lines = [f"{name}: {value}" for headers in by_host.values() for name, value in headers.items()]
        except (ValueError, TypeError):
            by_host, lines = {}, [""]
        if not all(map(_HEADER_LINE.fullmatch, lines)) or any("/" in host for host in by_host):
            # The value holds secrets, so the message does not show it.
            raise CrawlError('TOPICCRAWL_HOST_HEADERS must be like {"example.org": {"Cookie": "name=value"}}')
        set_language = not crawler.settings.getpriority("DEFAULT_REQUEST_HEADERS")
        spider = spider_of(crawler)
        typed = crawler.settings[LOGINS] or os.environ.get(LOGINS, "")
        if typed and not all(map(logins_in, words_in(typed))):
            raise CrawlError(f"{LOGINS} must be like https://USER:PASSWORD@example.org/, with spaces between several")
        if spider.arguments.logins and hasattr(spider, "_job"):
            logger.warning("Scrapyd shows and logs a job's arguments, with this password. Put it in %s instead", LOGINS)
        return cls(spider, by_host, logins_in(typed) | dict(spider.arguments.logins), set_language=set_language)

    def process_request(self, request: Request) -> None:
        if self._set_language and request.headers.get("Accept-Language") == b"en":
            options = self._spider.run.context.options
            request.headers["Accept-Language"] = options.accept_language
        # Scrapy copies headers onto the redirect of a subclass's request, which may lead to another host.
        for name in request.meta.pop("topiccrawl_host_headers", ()):
            request.headers.pop(name, None)
        if (headers := self._headers_for(request.url)) and self._may_use_login(request):
            request.headers.update(headers)
            request.meta["topiccrawl_host_headers"] = tuple(headers)
        add_cookies(request, request.meta.get(OWN_COOKIES, ()))

    def _headers_for(self, url: str) -> dict[str, str]:
        parts = urlsplit(url)
        headers = dict(self._by_host.get(parts.netloc) or self._by_host.get(parts.hostname or "") or {})
        logins = self._logins
        # A login that was given for http holds for https too, but never the other way round.
        if login := logins.get(f"{parts.scheme}://{parts.netloc}") or logins.get(f"http://{parts.netloc}"):
            headers["Authorization"] = login
        return headers

    def _may_use_login(self, request: Request) -> bool:
        """A rendered page acts in the user's name only on its own site, unless the user has named its host too."""
        return not is_cross_site(request) or bool(self._headers_for(request.meta[ASKED_BY]))
