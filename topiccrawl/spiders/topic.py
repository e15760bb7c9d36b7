"""The `topic` spider: requests leased URLs, and reports to the run what happened to each request."""

import inspect
import os
from functools import cached_property, partial
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.misc import load_object
from twisted.python.failure import Failure

from topiccrawl.backends import open_backend
from topiccrawl.crawling.context import Context, Rules
from topiccrawl.crawling.lifecycle import Run
from topiccrawl.crawling.visit import FetchResult, Visit
from topiccrawl.discovery.sources import load_sources
from topiccrawl.download.browser.finding import missing_browser
from topiccrawl.download.browser.page_fetcher import PageFetchers
from topiccrawl.download.browser.process import Browser
from topiccrawl.download.browser.renderer import Renderer
from topiccrawl.download.failures import failure_of_error
from topiccrawl.download.requests import OUR_RULES, adjusted, set_referer, visit_of
from topiccrawl.download.responses import as_html, read_response, rendered_response, session_request
from topiccrawl.download.slots import default_slot, slot_of
from topiccrawl.errors import CrawlError
from topiccrawl.items import PageItem
from topiccrawl.judging.marking import apply_waiting_marks
from topiccrawl.options import Options
from topiccrawl.process_pool import ProcessPool
from topiccrawl.records import Role
from topiccrawl.relevance.scorers import check_scorer
from topiccrawl.store.near_misses import NEAR_MISSES

ADDON = "topiccrawl.addon.Addon"
MOST_PROCESSES = 4
LARGEST_INDEX = 32 * 1024 * 1024  # bytes, unless the user has set DOWNLOAD_MAXSIZE


class TopicSpider(Spider):
    """Crawls from seeds toward a topic. A subclass may override `start`, `adjust_request` and `parse`."""

    name = "topic"

    def __init__(self, **arguments: object) -> None:
        super().__init__()
        self.arguments = Options.parse(arguments)
        check_scorer(self.arguments.scorer)
        self.process_pool = ProcessPool(min(os.cpu_count() or 1, MOST_PROCESSES))
        self.__dict__.update({name: value for name, value in arguments.items() if name in ("_job", "_version")})

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        _enable_addon(crawler.settings)
        return super().from_crawler(crawler, *args, **kwargs)

    def adjust_request(self, request: Request) -> Request | None:
        """Called with each request for a page, a robots.txt or a search. Change it in place, or return another."""
        return request

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Called for each page or attachment with text or links. Its items pass only if the page is kept."""
        if visit := visit_of(response.request):
            yield PageItem(
                visit.url, score=visit.verdict.score if visit.verdict else 0.0, fetched_at=visit.fetched_at or ""
            )

    @cached_property
    def run(self) -> Run:
        """This run of the crawl. The first use opens its storage, so it must come after the settings are final."""
        backend = open_backend(self.arguments, self.settings)
        return Run(
            Context(
                apply_marks=apply_waiting_marks, backend=backend, options=self.arguments, rules=rules_of(self.settings)
            )
        )

    @cached_property
    def renderer(self) -> Renderer:
        """Renders the pages that need it. The browser starts when the first one does."""
        own = self.settings.getpriority("DEFAULT_REQUEST_HEADERS") and self.settings.getdict("DEFAULT_REQUEST_HEADERS")
        language = (own or {}).get("Accept-Language") or self.run.context.options.accept_language
        browser = Browser(browser_setting(self.settings), user_agent=self.settings["USER_AGENT"], language=language)
        fetchers = PageFetchers(self.crawler, partial(adjusted, hook=self.adjust_request), self.run)
        return Renderer(self.run.context, browser, fetchers.for_visit, self.process_pool)

    def request_for(self, visit: Visit) -> Request:
        """The request for a leased URL."""
        entry = visit.lease.entry
        request = Request(
            visit.url,
            callback=self._on_response,
            errback=self._on_error,
            headers=last.headers if (last := visit.last_visit) else None,
            meta=OUR_RULES | {"depth": entry.depth},
            cb_kwargs={"visit": visit},
        )
        if entry.role is Role.INDEX and self.settings.getpriority("DOWNLOAD_MAXSIZE") <= SETTINGS_PRIORITIES["addon"]:  # type: ignore[operator]
            request.meta["download_maxsize"] = LARGEST_INDEX
        request = adjusted(request, self.adjust_request)
        if entry.parent_url:
            set_referer(self.crawler, request, entry.parent_url)
        return request

    async def _on_response(self, response: Response, visit: Visit) -> Any:
        if again := session_request(visit, response):
            self.crawler.engine.crawl(again)
            return ()
        response = as_html(response)
        assert response.request
        slot = slot_of(self.crawler, response.request)
        result = await read_response(visit, response, slot=slot, settings=self.settings, pool=self.process_pool)
        result = await self.renderer.complete(visit, result)
        await self.run.report(visit, result)
        if visit.page is None or visit.page.feed:
            return ()
        if result.response and result.response.is_rendered:
            response = rendered_response(result.response, response)
        output = self.parse(response)
        return await output if inspect.iscoroutine(output) else output

    async def _on_error(self, error: Failure) -> None:
        request: Request = error.request  # type: ignore[attr-defined]
        assert error.value
        result = FetchResult(content=failure_of_error(error.value), slot=slot_of(self.crawler, request))
        await self.run.report(request.cb_kwargs["visit"], result)


def spider_of(crawler: Crawler) -> TopicSpider:
    """The crawler's spider, for a component that works with no other."""
    if not isinstance(crawler.spider, TopicSpider):
        raise CrawlError("topiccrawl's components need a TopicSpider; enable them through its add-on")
    return crawler.spider


def _enable_addon(settings: BaseSettings) -> None:
    """The spider makes no request without its add-on, so it adds it to a project that does not list it."""
    addon = load_object(ADDON)
    places = [place for name, place in settings.getdict("ADDONS").items() if issubclass(load_object(name), addon)]
    if not places:
        settings.setdefault_in_component_priority_dict("ADDONS", addon, 100)
    elif all(place is None for place in places):
        raise CrawlError(f"ADDONS turns {ADDON} off, and a TopicSpider cannot crawl without it; remove that entry")


def rules_of(settings: BaseSettings) -> Rules:
    """The settings that a run follows."""
    return Rules(
        concurrency=settings.getint("CONCURRENT_REQUESTS") or 1000,
        adapts_concurrency=settings.getpriority("CONCURRENT_REQUESTS") == SETTINGS_PRIORITIES["addon"],
        slot=default_slot(settings),
        retries=settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0,
        obey_robots=settings.getbool("ROBOTSTXT_OBEY"),
        jitter=settings.getfloat("DOWNLOAD_DELAY_JITTER"),
        depth_limit=settings.getint("DEPTH_LIMIT"),
        refresh_share=None
        if settings.get("TOPICCRAWL_REFRESH_SHARE") in (None, "")
        else settings.getfloat("TOPICCRAWL_REFRESH_SHARE"),
        near_misses=settings.getint("TOPICCRAWL_NEAR_MISSES", NEAR_MISSES),
        sources=load_sources(settings.getlist("TOPICCRAWL_SOURCES")),
        model=settings.get("TOPICCRAWL_MODEL") or "",
        wait_for_seeds=bool(settings["REDIS_URL"]) and settings.getbool("TOPICCRAWL_WAIT_FOR_SEEDS"),
        missing_browser=missing_browser(browser_setting(settings)),
    )


def browser_setting(settings: BaseSettings) -> str:
    """The browser's path or `none`, from the setting or else the variable. Empty if one is to be looked for."""
    return str(settings["TOPICCRAWL_BROWSER"] or os.environ.get("TOPICCRAWL_BROWSER", "")).strip()
