"""One run of the browser's program and of Playwright's driver. Both end when their pipe to the crawl closes."""

import asyncio
import mmap
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Self

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Playwright, async_playwright

from topiccrawl.download.browser.exchange import Fetch, NoBrowserError, RenderError
from topiccrawl.download.browser.tab import Tab
from topiccrawl.records import HttpResponse

MOST_PAGES = 200  # before the browser is replaced
MOST_MEMORY = 1024 * 2**20  # bytes that it may hold apart from its tabs; known on Linux only
SCRIPT_MEMORY = 512  # MiB for the objects of one page's scripts
START_SECONDS = 60
ANSWER_SECONDS = 20  # for opening or closing a tab, and for closing the browser

_DISABLED_FEATURES = (
    # Each profile would start processes for a toolbar and for a next tab, which doubles the work of a page.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # It would announce the page's peer connections on the local network.
    "WebRtcHideLocalIpsWithMdns",
    # This list replaces Playwright's, of which these matter here.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "msForceBrowserSignIn",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "Translate",
)
_ARGUMENTS = (
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    # No name or address resolves, so whatever is not intercepted fails.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--no-pings",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # its name in the headless shell
    # A picture that failed instead would run `onerror`, which often asks for another. The rest says "a mouse".
    (
        "--blink-settings=imagesEnabled=false,dnsPrefetchingEnabled=false,"
        "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
    ),
    "--disable-gpu",
    "--disable-3d-apis",
    f"--js-flags=--max-old-space-size={SCRIPT_MEMORY}",
)


class Chromium:
    """Every tab has a profile of its own, so no page sees what another has stored."""

    def __init__(self, driver: Playwright, browser: Browser, session: CDPSession, user_agent: str, locale: str) -> None:
        self._driver = driver
        self._browser = browser
        self._session = session
        self._user_agent = user_agent
        self._locale = locale
        self._pages = 0
        self._is_stuck = False

    @classmethod
    async def start(cls, program: str, user_agent: str, locale: str) -> Self:
        """Starts the program, with its sandbox unless we are root, for whom Chromium has none."""
        driver = None
        try:
            driver = await async_playwright().start()
            browser = await driver.chromium.launch(
                executable_path=program,
                args=_ARGUMENTS,
                ignore_default_args=["--disable-popup-blocking", "--disable-ipc-flooding-protection"],
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,  # after Ctrl-C, the crawl finishes its pages
                handle_sigterm=False,
                timeout=START_SECONDS * 1000,
            )
            return cls(driver, browser, await browser.new_browser_cdp_session(), user_agent, locale)
        except Exception as error:  # Playwright raises a plain Exception when its driver dies
            if driver:
                await driver.stop()
            raise NoBrowserError(_why_not_started(program, error)) from error

    async def is_fit(self) -> bool:
        """Whether it still answers, and has not grown too much."""
        if self._is_stuck or self._pages >= MOST_PAGES or not self._browser.is_connected():
            return False
        try:
            found = await asyncio.wait_for(self._session.send("SystemInfo.getProcessInfo"), ANSWER_SECONDS)
        except (Error, TimeoutError):
            return False
        return sum(_memory_of(each["id"]) for each in found["processInfo"] if each["type"] != "renderer") < MOST_MEMORY

    @asynccontextmanager
    async def tab(self, response: HttpResponse, fetch: Fetch, rest: float) -> AsyncIterator[Tab]:
        """A tab for this response, which is closed at the end of the block."""
        self._pages += 1
        opening = asyncio.create_task(self._new_profile())
        try:
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    tab = await Tab.open(await asyncio.shield(opening), response, fetch, rest)
            except (Error, TimeoutError) as error:
                self._is_stuck = True
                raise RenderError("the browser did not open a tab") from error
            try:
                yield tab
            finally:
                tab.abandon()
        finally:
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    await (await opening).close()
            except (Error, TimeoutError):
                self._is_stuck = True

    async def close(self) -> None:
        """Ends the browser and the driver."""
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._browser.close(), ANSWER_SECONDS)
        with suppress(Error, TimeoutError):  # a driver that is told to stop kills a browser that does not close
            await asyncio.wait_for(self._driver.stop(), ANSWER_SECONDS)

    async def _new_profile(self) -> BrowserContext:
        return await self._browser.new_context(
            user_agent=self._user_agent,
            locale=self._locale,
            viewport={"width": 1280, "height": 900},
            accept_downloads=False,
            reduced_motion="reduce",
        )


def _memory_of(process: int) -> int:
    """The bytes that a process shares with no other, or 0 if the system does not tell."""
    try:
        _, resident, shared, *_ = Path(f"/proc/{process}/statm").read_bytes().split()
    except OSError:
        return 0
    return (int(resident) - int(shared)) * mmap.PAGESIZE


def _why_not_started(program: str, error: Exception) -> str:
    if any(sign in str(error).lower() for sign in ("sandboxing failed", "no usable sandbox", "suid sandbox")):
        return (
            f"{program} cannot use its sandbox here: allow user namespaces, or install the system's own package "
            "of Chromium or Chrome"
        )
    return (
        f"{program} did not start ({_first_line(error)}): "
        "set TOPICCRAWL_BROWSER to the path of a working Chromium, Chrome or Edge"
    )


def _first_line(error: Exception) -> str:
    """Playwright's message, without the name of the call and the log."""
    return str(error).partition("\n")[0].split(": ", 1)[-1][:200]
