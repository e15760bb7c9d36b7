"""One page in the browser: shows it, waits for its content, and asks it for more."""

import asyncio
import json
from functools import cache
from importlib.resources import files
from time import monotonic
from typing import Any, Self

from playwright.async_api import BrowserContext, CDPSession, Error

from topiccrawl.download.browser.exchange import Fetch, RenderError, Snapshot
from topiccrawl.download.browser.interception import Interception
from topiccrawl.download.browser.traffic import Traffic
from topiccrawl.extraction.html.gaps import MORE_LABEL
from topiccrawl.records import HttpResponse

# In seconds. The limits hold for the first showing, and again for each press or scroll.
QUIET = 0.2  # without a change or a request, after which the content has come
WAIT_LIMIT = 15  # not counting the time in which requests are in flight
WHOLE_LIMIT = 90  # counting it
SLOW_REQUEST = 10  # for which a page that has content waits for any answer, beyond the host's delay
BUSY_LIMIT = 10  # for which a script may keep the page from answering
_TICK = 0.05
_QUIET_LOOKS = 4  # on a busy computer, these take longer than QUIET, as the page's work does

MOST_CHARACTERS = 5_000_000  # of a snapshot; the rest is cut off
MOST_CONTROLS = 2  # that are tried in one step, before scrolling

_NAME = "__topiccrawl"  # of the object through which our scripts are called
_SCRIPTS = ("restrictions", "tree", "timers", "requests", "changes", "readiness", "controls", "scrolling", "snapshot")


class Tab:
    """Its methods raise `RenderError` when the page cannot be read."""

    def __init__(self, session: CDPSession, response: HttpResponse, fetch: Fetch, rest: float) -> None:
        self._session = session
        self._url = response.url
        self._rest = rest
        self._traffic = Traffic(monotonic)
        self._interception = Interception(session, response, fetch, self._traffic)
        self._has_crashed = False

    @classmethod
    async def open(cls, profile: BrowserContext, response: HttpResponse, fetch: Fetch, rest: float) -> Self:
        """An empty tab, ready to show the response."""
        page = await profile.new_page()
        session = await profile.new_cdp_session(page)
        tab = cls(session, response, fetch, rest)
        page.on("crash", lambda _: tab._note_crash())
        page.on("close", lambda _: tab._note_crash())
        await page.add_init_script(_source())
        await tab._interception.start()
        return tab

    async def load(self) -> Snapshot:
        """Shows the page, and waits for its content."""
        if failure := (await self._send("Page.navigate", url=self._url)).get("errorText"):
            raise RenderError(f"the browser did not show the page: {failure}")
        await self._wait_for_content()
        return await self._snapshot()

    async def show_more(self) -> Snapshot | None:
        """Presses a control for more rows, or else scrolls. None if that changes nothing."""
        for _ in range(MOST_CONTROLS):
            if not await self._call("hasControl()"):
                break
            if await self._changes_after("press()"):
                return await self._snapshot()
            await self._call("dropControl()")
        return await self._snapshot() if await self._changes_after("scroll()") else None

    def abandon(self) -> None:
        """Cancels the page's requests."""
        self._interception.stop()

    async def _changes_after(self, action: str) -> bool:
        before = await self._call("digest()")
        await asyncio.sleep(self._rest)
        self._traffic.begin_step()
        await self._call(action)
        await self._wait_for_content()
        return bool(await self._call("digest()") != before)

    async def _wait_for_content(self) -> None:
        """Returns when nothing more is to come, or at a limit."""
        traffic = self._traffic
        start = last_look = last_activity = monotonic()
        waited, changes, quiet_looks = 0.0, None, 0
        while waited < WAIT_LIMIT and last_look - start < WHOLE_LIMIT:
            await asyncio.sleep(_TICK)
            was_fetching = traffic.awaited
            match await self._call("readiness()"):
                case {"changes": counted, "isBusy": is_busy, "isWanting": is_wanting}:
                    now = monotonic()
                case _:
                    raise RenderError("the page's scripts keep it from being read")
            if counted != changes:
                traffic.note_change()
            if counted != changes or (is_busy and not traffic.awaited):
                last_activity = now
            waited += 0 if was_fetching else now - last_look
            quiet_looks = 0 if max(last_activity, traffic.last_activity) > last_look else quiet_looks + 1
            changes, last_look = counted, now
            quiet = now - max(last_activity, traffic.last_activity)
            if not traffic.awaited and quiet >= QUIET and quiet_looks >= _QUIET_LOOKS:
                return
            if not is_wanting and quiet >= SLOW_REQUEST + 2 * self._rest:  # the server holds the request open
                return

    async def _snapshot(self) -> Snapshot:
        match await self._call(f"snapshot({MOST_CHARACTERS})"):
            case {"url": str(url), "html": str(html), "leavesFor": str(target)}:
                return Snapshot(url=url, html=html[:MOST_CHARACTERS], leaves_for=target or None)
        raise RenderError("the page's scripts keep it from being read")

    async def _call(self, call: str) -> Any:
        """The result of one of our scripts' functions, or None if it fails."""
        answer = await self._send(
            "Runtime.evaluate", expression=f"{_NAME}.{call}", returnByValue=True, awaitPromise=True
        )
        return None if "exceptionDetails" in answer else answer["result"].get("value")

    async def _send(self, method: str, **parameters: object) -> dict[str, Any]:
        """A synchronous request also keeps the page from answering, so its time counts toward the larger limit."""
        sending = asyncio.create_task(self._session.send(method, parameters))
        start, busy = monotonic(), 0.0
        try:
            while not (await asyncio.wait([sending], timeout=_TICK))[0]:
                busy += 0 if self._traffic.waiting else _TICK
                if self._has_crashed:
                    raise RenderError("the page's tab crashed, perhaps for lack of memory")
                if busy > BUSY_LIMIT or monotonic() - start > WHOLE_LIMIT:
                    raise RenderError("a script of the page did not end")
            return sending.result()
        except Error as error:
            raise RenderError("the browser lost the page") from error
        finally:
            sending.cancel()

    def _note_crash(self) -> None:
        self._has_crashed = True


@cache
def _source() -> str:
    """Our scripts, in one scope. They run in every frame, before the page's own."""
    folder = files(__package__) / "scripts"
    scripts = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    offered = "Object.freeze({readiness, digest, hasControl, dropControl, press, scroll, snapshot})"
    return (
        f"(() => {{ const MORE_LABEL = {json.dumps(MORE_LABEL)};\n{scripts}\n"
        f"Object.defineProperty(window, '{_NAME}', {{value: {offered}}}); }})()"
    )
