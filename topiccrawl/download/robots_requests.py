"""Fetches an origin's robots.txt, following its redirects."""

import time
from dataclasses import replace

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from topiccrawl.crawling.visit import FetchResult
from topiccrawl.download.failures import failure_of_error, failure_of_status
from topiccrawl.download.requests import OUR_RULES, Adjust
from topiccrawl.download.responses import redirect_of
from topiccrawl.download.slots import is_cached, slot_of
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.robots import MAX_REDIRECTS, Robots, product_token
from topiccrawl.urls import origin_of

TRY_SECONDS = 15.0  # three tries and their back-offs fit in a minute


def robots_agent(crawler: Crawler) -> str:
    """The product token whose rules the crawl follows."""
    return product_token(str(crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]))


async def fetch_robots(crawler: Crawler, adjust: Adjust, page_url: str) -> FetchResult:
    """One try at the rules for a page's origin."""
    agent = robots_agent(crawler)
    first = request = Request(f"{origin_of(page_url)}/robots.txt", callback=NO_CALLBACK, meta=OUR_RULES)
    deadline = time.monotonic() + min(TRY_SECONDS, crawler.settings.getfloat("DOWNLOAD_TIMEOUT") or TRY_SECONDS)
    rules: Robots | FetchFailure = Robots(agent)  # after too many redirects, all is allowed
    cached = True
    for _ in range(MAX_REDIRECTS + 1):
        request.meta["download_timeout"] = max(deadline - time.monotonic(), 0.1)
        try:
            response = await crawler.engine.download_async(adjust(request))
        except Exception as error:  # noqa: BLE001 - a download handler may raise anything
            rules, cached = failure_of_error(error), False
            break
        cached = cached and is_cached(response)
        if not (target := redirect_of(response)):
            rules = rules_in(response, agent)
            break
        request = Request(target, callback=NO_CALLBACK, meta=OUR_RULES)
    return FetchResult(content=rules, slot=slot_of(crawler, first), cached=cached)


def rules_in(response: Response, agent: str) -> Robots | FetchFailure:
    """The rules in a response to a request for robots.txt, or why they stay unknown."""
    if rules := Robots.from_response(agent, response.status, response.body):
        return rules
    failure = failure_of_status(response, {response.status})
    return replace(failure, detail=f"robots.txt answers {failure.detail}")
