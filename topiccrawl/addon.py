"""Wires the crawler into a Scrapy project, for a TopicSpider only."""

import os
from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from topiccrawl import __version__
from topiccrawl.errors import CrawlError
from topiccrawl.extensions.collector import CollectingWorker
from topiccrawl.extensions.pause import Pause
from topiccrawl.extensions.report import Report
from topiccrawl.extensions.unwanted_types import UnwantedTypes
from topiccrawl.middlewares.action_guard import ActionGuardMiddleware
from topiccrawl.middlewares.address_guard import AddressGuardMiddleware
from topiccrawl.middlewares.crawl_delay import CrawlDelayMiddleware
from topiccrawl.middlewares.decompression import DecompressionMiddleware
from topiccrawl.middlewares.headers import HeadersMiddleware
from topiccrawl.middlewares.login_cookies import LoginCookiesMiddleware
from topiccrawl.middlewares.proxy import ProxyMiddleware
from topiccrawl.middlewares.redirect_cookies import RedirectCookiesMiddleware
from topiccrawl.middlewares.relevance import RelevanceMiddleware
from topiccrawl.middlewares.sitemap_size import SitemapSizeMiddleware
from topiccrawl.pipelines.extract import ExtractPipeline
from topiccrawl.pipelines.store import StorePipeline
from topiccrawl.scheduler import Scheduler
from topiccrawl.spiders.topic import TopicSpider

DEFAULTS = {
    "SCHEDULER": "topiccrawl.scheduler.Scheduler",
    "ROBOTSTXT_OBEY": True,
    "USER_AGENT": f"topiccrawl/{__version__} (a focused crawler that obeys robots.txt)",
    "CONCURRENT_REQUESTS": 64,
    "DOWNLOAD_DELAY": 1.0,
    "DOWNLOAD_TIMEOUT": 30,
    "DNS_TIMEOUT": 15,
    "DOWNLOAD_MAXSIZE": 10 * 1024 * 1024,
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "COOKIES_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "FEED_EXPORT_ENCODING": "utf-8",
    "DEFAULT_DROPITEM_LOG_LEVEL": "DEBUG",
    "LOGSTATS_INTERVAL": 10.0,
    # Scrapy starts this many tasks for every response, and a page gives one item.
    "CONCURRENT_ITEMS": 1,
    # Room for the pages that wait for an inferred topic.
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 20_000_000,
}

COMPONENTS = (
    # It sees a response after its decompression.
    ("DOWNLOADER_MIDDLEWARES", SitemapSizeMiddleware, 580),
    # Each of these two acts just before Scrapy's own, which then finds its work done.
    ("DOWNLOADER_MIDDLEWARES", DecompressionMiddleware, 591),
    ("DOWNLOADER_MIDDLEWARES", ProxyMiddleware, 749),
    # After the cookie and proxy middlewares, whose work they need to see.
    ("DOWNLOADER_MIDDLEWARES", HeadersMiddleware, 710),
    ("DOWNLOADER_MIDDLEWARES", RedirectCookiesMiddleware, 715),
    ("DOWNLOADER_MIDDLEWARES", AddressGuardMiddleware, 760),
    # After the HTTP cache, whose hits need not wait.
    ("DOWNLOADER_MIDDLEWARES", CrawlDelayMiddleware, 950),
    # After the wait, in which a cookie may be renewed, and after the HTTP cache, which saves headers.
    ("DOWNLOADER_MIDDLEWARES", LoginCookiesMiddleware, 960),
    ("DOWNLOADER_MIDDLEWARES", ActionGuardMiddleware, 990),
    ("SPIDER_MIDDLEWARES", RelevanceMiddleware, 950),
    # A project's own pipelines go between these two.
    ("ITEM_PIPELINES", ExtractPipeline, 50),
    ("ITEM_PIPELINES", StorePipeline, 950),
    ("EXTENSIONS", Report, 0),
    ("EXTENSIONS", Pause, 0),
    ("EXTENSIONS", UnwantedTypes, 0),
    ("EXTENSIONS", CollectingWorker, 0),
)
# Scrapy imports an extension before it learns that it is off, and these bring in a web server and a shell.
SLOW_TO_IMPORT = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}
OTHER_SCHEMES = ("data", "file", "ftp", "s3")


class Addon:
    """Its values have add-on priority, so a project's own settings win."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not issubclass(crawler.spidercls, TopicSpider):
            raise NotConfigured
        return cls()

    def update_settings(self, settings: Settings) -> None:
        settings.setdict(DEFAULTS, priority="addon")
        _check_scheduler(settings)
        # Scrapy's cookie middleware would download the public suffix list, blocking the crawl and passing its guards.
        os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
        for name, component, place in COMPONENTS:
            settings.setdefault_in_component_priority_dict(name, component, place)
        for switch, extension in SLOW_TO_IMPORT.items():
            if not settings.getbool(switch):
                settings["EXTENSIONS_BASE"].pop(extension, None)
        for scheme in OTHER_SCHEMES:
            settings["DOWNLOAD_HANDLERS"].setdefault(scheme, None, priority="addon")
        for scheme in ("http", "https"):
            settings["DOWNLOAD_HANDLERS"].setdefault(scheme, "topiccrawl.download.handler.HttpHandler", "addon")


def _check_scheduler(settings: Settings) -> None:
    """No other scheduler reads the frontier, so with one the crawl would make no request."""
    try:
        is_ours = Scheduler in load_object(settings["SCHEDULER"]).__mro__  # `issubclass` takes any scheduler
    except (ImportError, NameError, ValueError):
        is_ours = False
    if not is_ours:
        raise CrawlError(
            f"SCHEDULER is set to {settings['SCHEDULER']}, but a TopicSpider needs its own. Remove the setting, or "
            f'give the spider custom_settings = {{"SCHEDULER": "{DEFAULTS["SCHEDULER"]}"}}'
        )
