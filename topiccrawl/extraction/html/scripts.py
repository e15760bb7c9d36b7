"""Finds the URLs in a page's scripts and refresh directives, without running any script."""

import re
from itertools import islice

MAX_SCRIPT_PAGES = 1_000

_REFRESH = re.compile(r"\s*+[\d.]++\s*+[;,]?\s*+(?:url\s*+=\s*+)?(.+)", re.IGNORECASE | re.DOTALL)
_REDIRECT = re.compile(
    r"""location(?:(?:\.href)?\s*+=|\.(?:replace|assign)\s*+\()\s*+(["'])([^"'\n]{1,2048}+)\1(?!\s*+\+)"""
)
_PAGER = re.compile(
    r"""createPageHTML\(\s*+["']?(\d{1,6})["']?\s*+,\s*+["']?(\d{1,6})["']?\s*+,"""
    r"""\s*+["']([\w-]{1,100})["']\s*+,\s*+["'](\w{1,10})["']"""
)


def refresh_target(value: str) -> str | None:
    """Returns the URL in a Refresh header or meta tag, such as `0; URL='/new'`."""
    match = _REFRESH.match(value)
    return (match[1].strip().strip("'\";") or None) if match else None


def redirect_targets(script: str) -> list[str]:
    """Returns the URLs that the script assigns to `location` as string literals."""
    return [
        match[2].replace("\\/", "/")
        for match in islice(_REDIRECT.finditer(script), MAX_SCRIPT_PAGES)
        if not (script[match.start() - 1 : match.start()].replace("_", "a").isalnum())
    ]


def pager_pages(script: str) -> tuple[list[str], int]:
    """Returns the file names that `createPageHTML(count, index, name, extension)` links to, and this page's index."""
    match = _PAGER.search(script)
    if not match:
        return [], 0
    count, index, name, extension = int(match[1]), int(match[2]), match[3], match[4]
    numbers = range(1, min(count, index + MAX_SCRIPT_PAGES))[-2 * MAX_SCRIPT_PAGES :]
    return [f"{name}.{extension}", *(f"{name}_{number}.{extension}" for number in numbers)], index
