"""Reads from a URL alone what it has in common with other URLs, and whether it looks like a list."""

import re
from typing import NamedTuple

from topiccrawl.urls import host_of

SHORT_NAME = 10  # characters, without digits: a longer name is a title or an id, and says nothing about a pattern

_NO_DIGITS = str.maketrans("", "", "0123456789")
_INDEX = re.compile(
    r"(?:index|default|list|home|contents|archives?|toc|site-?map|docs?|documentation|manual)?[-_]?", re.IGNORECASE
)
_ID = re.compile(r"\d{5}")
_VALUES = re.compile(r"=[^&]*")


class UrlShape(NamedTuple):
    host: str
    folder: str  # with the host; folders that differ only by numbers count as one
    form: str  # of the last segment and the query, such as `page#.html` or `*/`
    depth: int  # folders in the path
    is_index: bool  # it ends in a slash, or in a name such as `index`
    has_id: bool  # a long number, as articles have


def shape_of(url: str) -> UrlShape:
    address, _, query = url.partition("?")
    host, _, path = address.partition("//")[2].partition("/")
    folder, _, segment = path.rstrip("/").rpartition("/")
    name, _, extension = segment.partition(".")
    letters = name.translate(_NO_DIGITS)
    is_index = _INDEX.fullmatch(letters) is not None and (bool(letters) or not name)
    if len(letters) > SHORT_NAME and not is_index:
        form = "*"
    else:
        form = f"{letters}#" if letters != name else name if query or is_index else "word"
    ends_in_slash = path.endswith("/")
    return UrlShape(
        host_of(url),
        f"{host}/{folder.translate(_NO_DIGITS)}",
        f"{form}.{extension[-5:]}{'/' * ends_in_slash}?{query and _VALUES.sub('', query)}",
        path.count("/"),
        is_index or ends_in_slash,
        _ID.search(path + query) is not None,
    )
