"""Finds the URLs in a page's scripts and refresh directives, without running any script."""

import re
from collections.abc import Iterator
from itertools import islice

from topiccrawl.extraction.html.javascript import calls_of, tokens_of

MAX_SCRIPT_PAGES = 1_000
_MOST_PAGERS = 10  # calls that are tried; a page has the definition, and a pager above and below its list

_REFRESH = re.compile(r"\s*+[\d.]++\s*+[;,]?\s*+(?:url\s*+=\s*+)?(.+)", re.IGNORECASE | re.DOTALL)
_REDIRECT = re.compile(
    r"""location(?:(?:\.href)?\s*+=|\.(?:replace|assign)\s*+\()\s*+(["'])([^"'\n]{1,2048}+)\1(?!\s*+\+)"""
)
_PAGER_CALL = re.compile(r"createPage\w{0,10}\s{0,3}\([^()]{5,300}\)")
_NUMBER = re.compile(r"""\b(?:var|let|const) (\w{1,30}) ?= ?["']?(\d{1,6})\b""")
# The same pager without a function: two variables, and a sum such as "index" + "_" + next + "." + "html".
_NUMBERED_NAME = re.compile(
    r"""["'/]([\w-]{1,100}?)(?:["'] ?\+ ?["'])?_["'] ?\+[^"'\n]{1,30}["']\.(?:["'] ?\+ ?["'])?([a-z]{3,5})"""
)
_PAGER_ARGUMENTS = re.compile(r"(?:([^\d,][^,]*),)?(\d{1,6}),(\d{1,6}),([\w-]{1,100}),\.?(\w{1,10})(?:,|$)")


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
    """Returns the file names that `createPageHTML(count, index, name, extension)` links to, and this page's index.

    The second page is `name_1`. If an element's id comes before the count, pages count from one, and it is `name_2`.
    """
    match = next(filter(None, map(_PAGER_ARGUMENTS.match, _pager_arguments(script))), None)
    if not match:
        return [], 0
    first = int(bool(match[1]))
    count, index, name, extension = int(match[2]), max(0, int(match[3]) - first), match[4], match[5]
    if count < 2:
        return [], 0
    numbers = range(1, min(count, index + MAX_SCRIPT_PAGES))[-2 * MAX_SCRIPT_PAGES :]
    return [f"{name}.{extension}", *(f"{name}_{number + first}.{extension}" for number in numbers)], index


def _pager_arguments(script: str) -> Iterator[str]:
    """Yields the arguments of each pager, with commas between them."""
    if "createPage" not in script and "countPage" not in script:
        return
    numbers = dict(reversed(_NUMBER.findall(script)))
    for call in islice(_PAGER_CALL.finditer(script), _MOST_PAGERS):
        for _, arguments in calls_of(tokens_of(call[0]), numbers):
            yield ",".join(arguments)
    if "countPage" in numbers and "currentPage" in numbers and (named := _NUMBERED_NAME.search(script)):
        yield ",".join((numbers["countPage"], numbers["currentPage"], *named.groups()))
