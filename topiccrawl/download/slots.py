"""Reads a host's delay and concurrency from Scrapy's downloader, where the settings and AutoThrottle have put them."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from topiccrawl.policy.politeness import Slot


def default_slot(settings: BaseSettings) -> Slot:
    """The slot of a host that has no settings of its own, and that AutoThrottle has not measured."""
    return Slot(
        delay=settings.getfloat("DOWNLOAD_DELAY"), concurrency=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
    )


def slot_of(crawler: Crawler, request: Request) -> Slot:
    """The slot that a request was sent through, as it is now."""
    downloader = crawler.engine.downloader
    if slot := downloader.slots.get(downloader.get_slot_key(request)):
        throttled = crawler.settings.getbool("AUTOTHROTTLE_ENABLED")
        return Slot(delay=slot.delay, concurrency=slot.concurrency, throttled=throttled)
    return default_slot(crawler.settings)


def is_cached(response: Response) -> bool:
    """Whether the HTTP cache gave the response without asking the host. One that was revalidated has a latency."""
    return "cached" in response.flags and "download_latency" not in response.meta
