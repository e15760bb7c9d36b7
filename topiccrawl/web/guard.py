"""Keeps other sites and strangers out, and tells the browser to run nothing but our own script."""

import re
import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse

from topiccrawl.errors import Code
from topiccrawl.serving.feed_tokens import feed_token
from topiccrawl.web.addresses import address_without, own_path
from topiccrawl.web.rendering import TEMPLATES, language_of
from topiccrawl.words import text_of

COOKIE = "topiccrawl_token"
MAX_BODY = 1_000_000  # bytes
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_PUBLIC = ("/static/style.css", "/static/icon.svg")  # for the page that asks for the token
_FEED = re.compile(r"/api/crawls/([^/]+)/feed\.atom")


class Guard:
    """Without a token, a foreign Host is refused, since a site can point its own name at this machine."""

    def __init__(self, token: str, feed_key: str) -> None:
        self._token = token
        self._feed_key = feed_key
        # Browsers share a host's cookies among its ports, so each token has a cookie of its own.
        self._cookie = f"{COOKIE}_{feed_token(token, '')[:8]}"

    async def __call__(self, request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._refusal(request) or self._login(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    def _refusal(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        if not (self._token or _is_loopback(host)):
            message = "This server answers only as localhost. For another name, give it a token."
            return _refused(request, 400, message, Code.FOREIGN_HOST)
        is_public = request.scope["path"] in _PUBLIC and request.method in ("GET", "HEAD")
        if self._token and not (is_public or self._has_token(request) or self._has_feed_token(request)):
            if not request.scope["path"].startswith("/api/"):
                return _token_page(request)
            message = "Open the address with ?token=... that the server printed, or send Authorization: Bearer ..."
            return _refused(request, 401, message, Code.NO_TOKEN)
        if request.method in ("GET", "HEAD"):
            return None
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or headers.get("origin", f"//{host}").partition("//")[2] != host:
            return _refused(request, 403, "A request from another site is refused.", Code.FOREIGN_ORIGIN)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY:
            message = f"A request needs a Content-Length, of up to {MAX_BODY:,} bytes."
            return _refused(request, 413, message, Code.BODY_TOO_LARGE)
        return None

    def _has_token(self, request: Request) -> bool:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        offers = (bearer, request.cookies.get(self._cookie, ""), request.query_params.get("token", "").strip())
        return any(_matches(offer, self._token) for offer in offers)

    def _has_feed_token(self, request: Request) -> bool:
        feed = _FEED.fullmatch(request.scope["path"])
        if not (feed and request.method == "GET"):
            return False
        return _matches(request.query_params.get("token", ""), feed_token(self._feed_key, feed[1]))

    def _login(self, request: Request) -> Response | None:
        """Moves the token from a page's address into a cookie, which the page's files and links then send."""
        is_page = request.method == "GET" and not request.scope["path"].startswith(("/api/", "/static/"))
        if not (self._token and is_page and "token" in request.query_params):
            return None
        response = RedirectResponse(address_without(request, "token"), 303)
        response.set_cookie(
            self._cookie, self._token, httponly=True, samesite="lax", secure=request.url.scheme == "https"
        )
        return response


def _matches(offer: str, token: str) -> bool:
    return secrets.compare_digest(offer.encode(errors="replace"), token.encode())


def _token_page(request: Request) -> Response:
    """Asks for the token, and then leads to the page that was wanted."""
    language, given = language_of(request), request.query_params
    page = TEMPLATES.get_template("token.html").render(
        t=partial(text_of, language),
        language=language,
        action=own_path(request) if request.method == "GET" else "/",
        parameters=[(name, value) for name, value in given.multi_items() if name != "token"],
        is_wrong="token" in given,
    )
    return HTMLResponse(page, 401, {"WWW-Authenticate": "Bearer"})


def _refused(request: Request, status: int, message: str, code: Code) -> Response:
    """Plain text. A page's refusal is in the reader's language."""
    if not request.scope["path"].startswith("/api/"):
        message = text_of(language_of(request), f"error.{code}")
    return PlainTextResponse(message, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
