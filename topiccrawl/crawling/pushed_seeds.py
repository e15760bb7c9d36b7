"""Reads seeds that are pushed to a shared job, in scrapy-redis's two forms."""

import json
import logging

from topiccrawl.options import typed_url
from topiccrawl.policy.fetch_failure import one_line

logger = logging.getLogger(__name__)


def pushed_url(pushed: bytes) -> str | None:
    """The URL in a plain URL, or in JSON like {"url": ...}. Anything else is logged and dropped."""
    try:
        text = pushed.decode("utf-8-sig").strip()
        message = json.loads(text) if text.startswith("{") else {"url": text}
        if not isinstance(message.get("url"), str) or str(message.get("method", "GET")).upper() != "GET":
            raise ValueError("it needs a url, and no method but GET")
        return typed_url(message["url"].strip())
    except (ValueError, RecursionError) as error:
        logger.warning("Dropped the pushed seed %r: %s", pushed[:200], one_line(str(error)))
        return None
