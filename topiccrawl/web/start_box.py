"""Reads the front page's first box, which takes addresses or words."""

import re

_URL = re.compile(r"[a-z]{2,10}://|(?:localhost|(?:[a-z0-9-]+\.)+(?:[a-z]{2,}|\d+))(?:[:/,]|$)", re.IGNORECASE)
_NOT_A_DOMAIN = re.compile(r"\w+\.(?:js|py)", re.IGNORECASE)  # node.js is a subject


def start_argument(typed: str) -> str:
    """Whether the box holds `seed` URLs, or the words of a `query`."""
    first = next(iter(typed.split()), "")
    return "seed" if not first or (_URL.match(first) and not _NOT_A_DOMAIN.fullmatch(first)) else "query"
