"""Keeps other sites and strangers out, and tells the browser to run nothing but our own script."""

import secrets
from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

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


class Guard:
    """Without a token, a foreign Host is refused, since a site can point its own name at this machine."""

    def __init__(self, token: str) -> None:
        self._token = token

    async def __call__(self, request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._refusal(request) or self._login(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    def _refusal(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        if not (self._token or _is_loopback(host)):
            return PlainTextResponse("This server answers only as localhost. For another name, give it a token.", 400)
        if self._token and not self._has_token(request):
            message = "Open the address with ?token=... that the server printed, or send Authorization: Bearer ..."
            return PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})
        if request.method in ("GET", "HEAD"):
            return None
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or headers.get("origin", f"//{host}").partition("//")[2] != host:
            return PlainTextResponse("A request from another site is refused.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY:
            return PlainTextResponse(f"A request needs a Content-Length, of up to {MAX_BODY:,} bytes.", 413)
        return None

    def _has_token(self, request: Request) -> bool:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        offers = (bearer, request.cookies.get(COOKIE, ""), request.query_params.get("token", ""))
        return any(secrets.compare_digest(offer.encode(errors="replace"), self._token.encode()) for offer in offers)

    def _login(self, request: Request) -> Response | None:
        """Moves the token from the front page's address into a cookie."""
        if not (self._token and "token" in request.query_params and request.url.path == "/"):
            return None
        response = RedirectResponse("/", 303)
        response.set_cookie(COOKIE, self._token, httponly=True, samesite="lax")
        return response


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
