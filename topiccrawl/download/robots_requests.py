"""Fetches an origin's robots.txt, following its redirects."""

import time
from dataclasses import replace

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from topiccrawl.download.failures import failure_of_error, failure_of_status
from topiccrawl.download.responses import OUR_RULES, redirect_of
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.robots import MAX_REDIRECTS, Robots
from topiccrawl.urls import origin_of

TRY_SECONDS = 15.0  # three tries and their back-offs fit in a minute


async def fetch_robots(crawler: Crawler, page_url: str) -> Robots | FetchFailure:
    """One try at the rules for a page's origin."""
    agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
    url = f"{origin_of(page_url)}/robots.txt"
    deadline = time.monotonic() + min(TRY_SECONDS, crawler.settings.getfloat("DOWNLOAD_TIMEOUT") or TRY_SECONDS)
    for _ in range(MAX_REDIRECTS + 1):
        meta = OUR_RULES | {"download_timeout": max(deadline - time.monotonic(), 0.1)}
        try:
            response = await crawler.engine.download_async(Request(url, callback=NO_CALLBACK, meta=meta))
        except Exception as error:  # noqa: BLE001 - a download handler may raise anything
            return failure_of_error(error)
        if target := redirect_of(response):
            url = target
        elif rules := Robots.from_answer(agent, response.status, response.body):
            return rules
        else:
            trouble = failure_of_status(response, {response.status})
            return replace(trouble, detail=f"robots.txt answers {trouble.detail}")
    return Robots(agent)
