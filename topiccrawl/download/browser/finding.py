"""Finds the browser's program, without starting it or importing Playwright."""

import os
import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from topiccrawl.download.browser.exchange import NoBrowserError

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
)
_MAC_APPLICATIONS = ("Chromium", "Google Chrome", "Microsoft Edge")
_WINDOWS_FOLDERS = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
_WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_PLAYWRIGHT_PROGRAMS = (
    "chromium_headless_shell-*/*/*headless?shell*",
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)


def missing_browser(setting: str) -> str:
    """Why no page can be rendered with this value of TOPICCRAWL_BROWSER, and what to do. Empty if pages can be."""
    try:
        find_browser(setting)
    except NoBrowserError as error:
        return str(error)
    return ""


def find_browser(setting: str) -> str:
    """The path of the program that this value of TOPICCRAWL_BROWSER stands for."""
    setting = setting.strip()
    if setting.lower() == "none":
        raise NoBrowserError("the browser is turned off: unset TOPICCRAWL_BROWSER, or set it to a browser's path")
    if not find_spec("playwright"):
        raise NoBrowserError("the browser extra is not installed: run pip install 'topiccrawl[browser]'")
    candidates = _named(setting) if setting else _usual_places()
    if program := next(filter(None, map(shutil.which, map(str, candidates))), None):
        return program
    if setting:
        raise NoBrowserError(
            f"TOPICCRAWL_BROWSER is {setting}, but there is no such program: correct the path, or unset it"
        )
    raise NoBrowserError(
        "no browser was found: install Chromium, Chrome or Edge, run playwright install chromium, "
        "or set TOPICCRAWL_BROWSER to a browser's path"
    )


def _named(setting: str) -> Iterator[str | Path]:
    yield (path := os.path.expanduser(setting))  # noqa: PTH111 (Path would drop "./", and raises for "~nobody")
    yield _inside_application(Path(path))


def _usual_places() -> Iterator[str | Path]:
    yield from _COMMANDS
    if sys.platform == "darwin":
        for folder in (Path("/Applications"), _home() / "Applications"):
            yield from (_inside_application(folder / f"{name}.app") for name in _MAC_APPLICATIONS)
    for root in filter(None, map(os.environ.get, _WINDOWS_FOLDERS)):
        yield from (Path(root, program) for program in _WINDOWS_PROGRAMS)
    for pattern in _PLAYWRIGHT_PROGRAMS:
        yield from sorted(_playwright_folder().glob(pattern), reverse=True)  # the newest first


def _inside_application(application: Path) -> Path:
    """The program in a macOS application's folder."""
    return application / "Contents" / "MacOS" / application.stem


def _playwright_folder() -> Path:
    """Where `playwright install` puts its browsers."""
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    if chosen == "0" and (package := find_spec("playwright")) and package.origin:
        return Path(package.origin).parent / "driver" / "package" / ".local-browsers"
    if chosen:
        return Path(chosen)
    caches = {
        "darwin": _home() / "Library" / "Caches",
        "win32": os.environ.get("LOCALAPPDATA") or _home() / "AppData" / "Local",
    }
    return Path(caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or _home() / ".cache", "ms-playwright")


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for a user without a home)
