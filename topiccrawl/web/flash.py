"""Carries what a form changed to the page that the browser is sent to, so that reloading it changes nothing."""

import secrets
import threading
from collections import deque
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from cachetools import TTLCache
from fastapi import Request, Response
from fastapi.responses import RedirectResponse

FLASH = "flash"  # the query parameter

_uploads: TTLCache[str, bytes] = TTLCache(20, ttl=1800)
_holding = threading.Lock()
_recent: deque[tuple[str, Mapping[str, Any]]] = deque(maxlen=100)


def redirect_with(changes: Mapping[str, Any], address: str) -> Response:
    """Sends the browser to one of the app's own pages, which shows the changes."""
    key, parts = secrets.token_hex(4), urlsplit(address)
    _recent.append((key, changes))
    query = [pair for pair in parse_qsl(parts.query) if pair[0] != FLASH]
    return RedirectResponse(parts._replace(query=urlencode([*query, (FLASH, key)])).geturl(), 303)


def flashed(request: Request) -> Mapping[str, Any] | None:
    """The changes that this request's page shows."""
    return dict(_recent).get(request.query_params.get(FLASH, ""))


def hold_upload(upload: bytes) -> str:
    """Keeps a file in memory while its form is corrected, and returns its key."""
    with _holding:
        _uploads[key := secrets.token_urlsafe()] = upload
    return key


def held_upload(key: str) -> bytes | None:
    """None once it is too old."""
    with _holding:
        return _uploads.get(key)
