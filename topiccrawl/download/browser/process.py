"""The browser as the crawl sees it: started on first need, and replaced when it dies or grows."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING

from topiccrawl.download.browser.exchange import Fetch, PageRequest, RenderError, Snapshot
from topiccrawl.download.browser.finding import find_browser
from topiccrawl.download.browser.loop_thread import LoopThread, run_on
from topiccrawl.records import HttpResponse

if TYPE_CHECKING:
    from topiccrawl.download.browser.chromium import Chromium
    from topiccrawl.download.browser.tab import Tab

MOST_TABS = 3  # each is a process of its own
MOST_STEPS = 30  # presses and scrolls on one page
_TRIES = 2

# Hands over a snapshot, and returns when another is wanted.
_Offer = Callable[[Snapshot], Awaitable[None]]


class Browser:
    """Playwright runs in a thread of its own. `fetch` is called on the caller's loop."""

    def __init__(self, setting: str, *, user_agent: str, language: str = "en") -> None:
        self._setting = setting
        self._user_agent = user_agent
        self._locale = re.split("[,;]", language)[0].strip(" *") or "en"  # the first of an Accept-Language header
        self._thread: LoopThread | None = None
        self._is_closed = False
        # Only the thread uses the rest.
        self._places = asyncio.Semaphore(MOST_TABS)
        self._choosing = asyncio.Lock()  # until a tab is counted
        self._changing = asyncio.Lock()  # while the browser is started or closed
        self._current: Chromium | None = None
        self._tabs: dict[Chromium, int] = {}  # a replaced browser runs until its last tab is closed

    async def render(self, response: HttpResponse, fetch: Fetch, *, rest: float) -> AsyncGenerator[Snapshot]:
        """Shows the response. Each snapshot after the first follows `rest` seconds, and a press or a scroll."""
        if self._is_closed:
            raise RenderError("the browser was closed")
        self._thread = self._thread or LoopThread("browser")
        loop = asyncio.get_running_loop()
        offered: asyncio.Queue[Snapshot | None] = asyncio.Queue()

        async def ask(request: PageRequest) -> HttpResponse | None:
            return await fetch(request)

        async def offer(snapshot: Snapshot) -> None:
            offered.put_nowait(snapshot)
            await offered.join()

        work = self._show(response, lambda sent: run_on(loop, ask(sent)), lambda seen: run_on(loop, offer(seen)), rest)
        showing = self._thread.start(work)
        showing.add_done_callback(lambda _: offered.put_nowait(None))
        try:
            while snapshot := await offered.get():
                yield snapshot
                offered.task_done()
            if showing.cancelled():
                raise RenderError("the browser was closed")
            showing.result()
        finally:
            showing.cancel()

    async def close(self) -> None:
        """Ends the browser, if it was started."""
        self._is_closed = True
        thread, self._thread = self._thread, None
        if thread:
            await thread.start(self._close_all())
            thread.stop()

    async def _show(self, response: HttpResponse, fetch: Fetch, offer: _Offer, rest: float) -> None:
        """Offers the page's snapshots, until there are no more or the task is cancelled."""
        async with self._places, AsyncExitStack() as stack:
            tab, snapshot = await self._load(response, fetch, rest, stack)
            await offer(snapshot)
            with suppress(RenderError):  # what the page has shown so far stands
                for _ in range(MOST_STEPS):
                    if not (further := await tab.show_more()):
                        break
                    await offer(further)

    async def _load(
        self, response: HttpResponse, fetch: Fetch, rest: float, stack: AsyncExitStack
    ) -> tuple["Tab", Snapshot]:
        """A tab with its first snapshot. A page that fails in an unfit browser is tried in the next."""
        tries = _TRIES
        while True:
            chromium = await stack.enter_async_context(self._running())
            try:
                tab = await stack.enter_async_context(chromium.tab(response, fetch, rest))
                return tab, await tab.load()
            except RenderError:
                if not (tries := tries - 1) or await chromium.is_fit():
                    raise
                await stack.aclose()

    @asynccontextmanager
    async def _running(self) -> AsyncIterator["Chromium"]:
        """A browser that is fit for another page."""
        async with self._choosing:
            choice = asyncio.create_task(self._fit_browser())
            choice.add_done_callback(lambda done: done.cancelled() or done.exception())  # or asyncio would log it
            chromium = await asyncio.shield(choice)  # a start that is cancelled would leave the driver running
            self._tabs[chromium] += 1
        try:
            yield chromium
        finally:
            self._tabs[chromium] -= 1
            await self._close_if_idle(chromium)

    async def _fit_browser(self) -> "Chromium":
        async with self._changing:
            if self._is_closed:
                raise RenderError("the browser was closed")
            if not (self._current and await self._current.is_fit()):
                program = find_browser(self._setting)
                from topiccrawl.download.browser.chromium import Chromium  # imports Playwright

                replaced, self._current = self._current, None
                await self._close_if_idle(replaced)
                self._current = await Chromium.start(program, self._user_agent, self._locale)
                self._tabs[self._current] = 0
            return self._current

    async def _close_if_idle(self, chromium: "Chromium | None") -> None:
        if chromium and chromium is not self._current and not self._tabs[chromium]:
            await chromium.close()
            del self._tabs[chromium]

    async def _close_all(self) -> None:
        async with self._changing:
            await asyncio.gather(*(chromium.close() for chromium in self._tabs))
