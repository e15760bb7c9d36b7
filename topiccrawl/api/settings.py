"""Checks the Scrapy settings that a program gives for a crawl's process."""

import json
import os
from collections.abc import Mapping

from topiccrawl.errors import ArgumentError


def checked_settings(settings: Mapping[str, object] | None) -> dict[str, object]:
    """Raises ArgumentError for what cannot be sent to another process, or would not use the crawl's file."""
    for name, value in (settings or {}).items():
        if name == "REDIS_URL" and value:
            raise ArgumentError({"settings": "REDIS_URL makes a worker; start workers with `topiccrawl crawl`"})
        try:
            json.dumps(value, default=os.fspath)
        except TypeError:
            advice = "Name a class by its dotted path, in a module that can be imported"
            raise ArgumentError(
                {"settings": f"{name} must be plain data, as the crawl has its own process. {advice}"}
            ) from None
    return dict(settings or {})
