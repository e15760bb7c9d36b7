"""What the crawler's own requests have in common: its rules, the spider's hook, and the Referer."""

from collections.abc import Callable, Container, Iterable
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import POLICY_SAME_ORIGIN, RefererMiddleware

from topiccrawl.crawling.visit import Visit
from topiccrawl.urls import host_of, site_of

# The crawler does these jobs itself for the URLs that it leases. A subclass's own requests leave them to Scrapy.
OUR_RULES = {"dont_redirect": True, "dont_retry": True, "dont_obey_robotstxt": True, "handle_httpstatus_all": True}
# Meta keys of a request that a rendered page makes.
ASKED_BY = "topiccrawl_asked_by"  # the URL of the page, or of another site's redirect on the way
OWN_COOKIES = "topiccrawl_own_cookies"  # Cookie headers from the browser, which Scrapy's cookie middleware would drop
CRAWL_DELAY = "topiccrawl_crawl_delay"  # of an origin that the run itself may not know

Adjust = Callable[[Request], Request]


def visit_of(request: Request | None) -> Visit | None:
    """The visit that a request is for; None for a subclass's own request."""
    visit = request.cb_kwargs.get("visit") if request else None
    return visit if isinstance(visit, Visit) else None


def is_cross_site(request: Request) -> bool:
    """Whether a rendered page of another site makes this request."""
    asked_by = request.meta.get(ASKED_BY)
    return bool(asked_by and site_of(host_of(asked_by)) != site_of(host_of(request.url)))


def adjusted(request: Request, hook: Callable[[Request], Any]) -> Request:
    """The request as the spider's hook has changed or replaced it, still with the crawler's callbacks and rules."""
    ours: dict[str, Any] = {"callback": request.callback, "errback": request.errback, "dont_filter": True}
    meta, cb_kwargs = dict(request.meta), dict(request.cb_kwargs)
    changed: object = hook(request) or request
    if not isinstance(changed, Request):
        raise TypeError(f"adjust_request must return a Request or None, not {changed!r:.80}")
    rules = {name: value for name, value in meta.items() if name in OUR_RULES}
    ruled: Request = changed.replace(meta=meta | changed.meta | rules, cb_kwargs=cb_kwargs, **ours)
    return ruled


def set_referer(crawler: Crawler, request: Request, parent_url: str) -> None:
    """Follows Scrapy's referrer settings. Unless a policy is set, only the parent's own origin gets a Referer."""
    middleware = crawler.get_spider_middleware(RefererMiddleware)
    if middleware is None:
        return
    if not crawler.settings.getpriority("REFERRER_POLICY"):
        request.meta.setdefault("referrer_policy", POLICY_SAME_ORIGIN)
    if referer := middleware.policy(Response(parent_url), request).referrer(parent_url, request.url):
        request.headers.setdefault("Referer", referer)


def add_cookies(request: Request, lines: Iterable[bytes]) -> None:
    """Adds Cookie headers' pairs to the request's own. They replace those of the same name."""
    old, new = (_cookie_pairs(given) for given in (request.headers.getlist("Cookie"), lines))
    names = {pair.partition(b"=")[0] for pair in new}
    if pairs := [pair for pair in old if pair.partition(b"=")[0] not in names] + new:
        request.headers["Cookie"] = b"; ".join(pairs)


def remove_cookies(request: Request, names: Container[str]) -> None:
    """Takes the cookies of these names out of the request's Cookie header."""
    pairs = _cookie_pairs(request.headers.pop("Cookie", []))
    add_cookies(request, (pair for pair in pairs if pair.partition(b"=")[0].decode(errors="replace") not in names))


def _cookie_pairs(lines: Iterable[bytes]) -> list[bytes]:
    return [pair.strip() for line in lines for pair in line.split(b";") if pair.strip()]
