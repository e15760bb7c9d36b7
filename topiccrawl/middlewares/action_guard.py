"""Notices credentials on an outgoing request, whoever has set them, and then lets no link through that may act."""

import re
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from topiccrawl.crawling.lifecycle import Run
from topiccrawl.download.failures import ActionError
from topiccrawl.download.requests import visit_of
from topiccrawl.download.responses import HAS_CHAIN_COOKIES
from topiccrawl.spiders.topic import spider_of

_CREDENTIALS = re.compile(rb"^(?!proxy-).*(?:auth|cookie|token|key|secret|session|user(?!-agent))", re.IGNORECASE)


class ActionGuardMiddleware:
    """A project can log in through its `start`, `adjust_request`, default headers or a middleware of its own."""

    def __init__(self, run: Run, *, keeps_cookies: bool) -> None:
        self._run = run
        self._keeps_cookies = keeps_cookies

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(spider_of(crawler).run, keeps_cookies=crawler.settings.getbool("COOKIES_ENABLED"))

    def process_request(self, request: Request) -> None:
        if not (visit := visit_of(request)):
            return
        # The cookie that a redirect gives every stranger is no login.
        harmless = b"Cookie" if HAS_CHAIN_COOKIES in request.meta and not self._keeps_cookies else None
        self._run.context.logged_in |= any(_CREDENTIALS.match(name) for name in request.headers if name != harmless)
        if self._run.context.logged_in and self._run.enqueuer.acts(visit.lease.entry):
            raise ActionError
