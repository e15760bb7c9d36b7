"""Replaces a page's plain reading by that of the rendered page, where that is needed and adds something."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace
from weakref import WeakValueDictionary

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.render_choice import RenderChoice, adds_content, template_of
from topiccrawl.crawling.visit import FetchResult, Redirect, Visit
from topiccrawl.download.browser.exchange import NoBrowserError, RenderError, Snapshot
from topiccrawl.download.browser.page_fetcher import PageFetcher
from topiccrawl.download.browser.process import Browser
from topiccrawl.download.responses import read_rendered
from topiccrawl.extraction.html.gaps import find_gap
from topiccrawl.extraction.html.markup import AGENT, Markup
from topiccrawl.options import Rendering
from topiccrawl.policy.fetch_failure import TRANSIENT, FetchFailure
from topiccrawl.policy.refusals import is_refusal, refusal_by_redirect
from topiccrawl.process_pool import ProcessPool
from topiccrawl.reading import Reading
from topiccrawl.records import RENDERED, TITLE_ANCHOR_BYTES, Gap, HttpResponse, Kind, Link, Page, Place
from topiccrawl.urls import resolve_route, route_of

logger = logging.getLogger(__name__)

LONGEST_NOTICE = 200  # bytes
FEW_LINKS = 3  # beside a notice, such as "Back" and "Try again"
GIVEN_UP = "rendering added nothing to pages like it, so it was not rendered; render=always renders every page"


class Renderer:
    """The visit keeps its place at its host while it is rendered, so the host gets no other page's requests."""

    def __init__(
        self, context: Context, browser: Browser, fetcher_for: Callable[[Visit], PageFetcher], pool: ProcessPool
    ) -> None:
        self._context = context
        self._browser = browser
        self._fetcher_for = fetcher_for
        self._pool = pool
        self._choice = RenderChoice(context)
        self._cannot_start = ""
        self._rewarding: set[str] = set()  # the templates whose last rendering added something
        self._trials: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def complete(self, visit: Visit, plain: FetchResult) -> FetchResult:
        """The result to report for a visit whose HTTP response gave `plain`."""
        reading = plain.content
        if not isinstance(reading, Reading) or plain.response is None or visit.replay or reading.page.feed:
            return plain
        page = reading.page
        if not (page.gap or self._context.no_rendering) and isinstance(reading.source, Markup):
            page = replace(page, gap=find_gap(reading.source, page.kind, page.text, page.links, faint=True))
        if not (_is_html(reading, plain.response) and self._choice.is_candidate(page)):
            return plain
        if cause := self._context.no_rendering or self._cannot_start:
            return self._unrendered(page, plain, cause, "no_browser")
        template = template_of(page.url)
        if template in self._rewarding or self._context.options.render is Rendering.ALWAYS:
            return await self._rendered(visit, page, plain)
        async with self._trials.setdefault(template, asyncio.Lock()):  # the first shows whether the others need it
            if template not in self._rewarding:
                if await self._choice.is_worthwhile(page):
                    return await self._rendered(visit, page, plain)
                is_lost = page.kind is Kind.NEEDS_JAVASCRIPT
                return self._unrendered(page, plain, GIVEN_UP, "render_failures") if is_lost else plain
        return await self._rendered(visit, page, plain)

    async def close(self) -> None:
        """Ends the browser, if it was started."""
        await self._browser.close()

    async def _rendered(self, visit: Visit, page: Page, plain: FetchResult) -> FetchResult:
        fetcher = self._fetcher_for(visit)
        try:
            rendered = await self._render(page, plain, fetcher)
        except NoBrowserError as error:
            if not self._cannot_start:
                logger.warning("%s", error)
            self._cannot_start = str(error)
            return self._unrendered(page, plain, self._cannot_start, "no_browser")
        except RenderError as error:
            await self._choice.record(page, added=False)
            return self._unrendered(page, plain, str(error), "render_failures")
        content = rendered.content
        added = not isinstance(content, Reading) or adds_content(page, content.page)
        has_nothing = not added or (isinstance(content, Reading) and _is_still_empty(content.page))
        failure = fetcher.failure if has_nothing and page.gap in (Gap.SHELL, Gap.ROWS) else None
        if failure and (failure.reason in TRANSIENT or is_refusal(failure)):  # that says nothing of the template
            if page.gap is Gap.SHELL:
                return replace(plain, content=failure)
            return self._unrendered(page, plain, str(failure), "render_failures")
        await self._choice.record(page, added=added)
        (self._rewarding.add if added else self._rewarding.discard)(template_of(page.url))
        if failure:
            return self._unrendered(page, plain, str(failure), "render_failures")
        if added or page.kind is Kind.NEEDS_JAVASCRIPT or self._context.options.render is Rendering.ALWAYS:
            return rendered
        return _without_route(page, plain)

    async def _render(self, page: Page, plain: FetchResult, fetcher: PageFetcher) -> FetchResult:
        """Reads the rendered page. A list is asked for more while that brings new links, and keeps them all."""
        assert plain.response
        first: FetchResult | None = None
        links = {link.url: link for link in page.links}
        snapshots = self._browser.render(fetcher.with_cookies(plain.response), fetcher.fetch, rest=plain.slot.delay)
        async with aclosing(snapshots):
            async for snapshot in snapshots:
                response = _response_of(snapshot, plain.response)
                reading = await read_rendered(response, self._pool)
                if not first:
                    if diversion := _diversion(page.url, snapshot, reading):
                        return replace(plain, content=diversion)
                    first = replace(plain, content=reading, response=response)
                if not isinstance(reading, Reading):
                    break
                is_first, known = first.content is reading, len(links)
                links |= {link.url: link for link in reading.page.links if is_first or link.url not in links}
                if not is_first and snapshot.leaves_for and (target := resolve_route(snapshot.leaves_for)):
                    links.setdefault(target, Link(target, place=Place.PAGER))  # the next page has its own address
                    break
                if not (_may_have_more(reading.page) if is_first else len(links) > known):
                    break
        assert first
        if not isinstance(first.content, Reading):
            return first
        whole = replace(first.content.page, links=tuple(links.values()))
        if whole.kind in (Kind.NEEDS_JAVASCRIPT, Kind.NO_TEXT) and len(links) > len(page.links):
            whole = replace(whole, kind=Kind.LIST)
        return replace(first, content=first.content._replace(page=whole))

    def _unrendered(self, page: Page, plain: FetchResult, cause: str, count: str) -> FetchResult:
        """The plain result. If the page clearly lacks content, it is counted, and marked for a later run."""
        if page.gap not in (Gap.SHELL, Gap.ROWS):
            return _without_route(page, plain)
        self._context.counts[count] += 1
        return replace(plain, unrendered=cause)


def _is_html(reading: Reading, response: HttpResponse) -> bool:
    """A very large page was read in the process pool, and has no markup any longer."""
    return isinstance(reading.source, Markup) or "html" in response.media_type


def _is_still_empty(page: Page) -> bool:
    """Whether a rendered page has no more than a menu and a notice, such as that its data could not be loaded."""
    if page.kind is Kind.DOCUMENT:
        return len(page.text.encode()) < LONGEST_NOTICE
    rows = [link for link in page.links if link.place is not Place.FRAME]
    return len(rows) < FEW_LINKS and not any(len(link.anchor.encode()) >= TITLE_ANCHOR_BYTES for link in rows)


def _may_have_more(page: Page) -> bool:
    return page.kind in (Kind.LIST, Kind.NEEDS_JAVASCRIPT)


def _without_route(page: Page, plain: FetchResult) -> FetchResult:
    """Where no script shows a route, a URL with one is only another name of its page."""
    return replace(plain, content=Redirect(page.url.partition("#")[0])) if route_of(page.url) else plain


def _diversion(url: str, snapshot: Snapshot, reading: Reading | FetchFailure) -> Redirect | None:
    """Where a page without a text of its own has left for, or the login that its router has turned to.

    Any other address that a router sets is ignored, because the server may not know it.
    """
    is_document = isinstance(reading, Reading) and reading.page.kind is Kind.DOCUMENT
    if not is_document and snapshot.leaves_for and (target := resolve_route(snapshot.leaves_for)) not in (None, url):
        assert target
        return Redirect(target)
    shown = resolve_route(snapshot.url)
    return Redirect(shown) if shown and refusal_by_redirect(url, shown) else None


def _response_of(snapshot: Snapshot, plain: HttpResponse) -> HttpResponse:
    headers = [(name, value) for name, value in plain.headers if name.lower() not in ("content-type", "content-length")]
    headers += [("Content-Type", "text/html; charset=utf-8"), (RENDERED, AGENT)]
    return replace(plain, headers=tuple(headers), body=snapshot.html.encode(errors="replace"), encoding="utf-8")
