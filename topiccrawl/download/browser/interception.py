"""Answers a tab's requests: the page from the response that we have, and the rest from `fetch`.

It uses the DevTools protocol, because Playwright's routes allow every cross-origin request and miss redirects.
"""

import asyncio
import codecs
import logging
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from topiccrawl.download.browser.exchange import Fetch, PageRequest, Resource
from topiccrawl.download.browser.traffic import Traffic
from topiccrawl.records import HttpResponse

logger = logging.getLogger(__name__)

_Headers = Iterable[tuple[str, str]]

_RESOURCES = {
    "Script": Resource.SCRIPT,
    "Stylesheet": Resource.STYLE,
    "XHR": Resource.DATA,
    "Fetch": Resource.DATA,
    "Preflight": Resource.DATA,
    "Other": Resource.DATA,  # also a preload, a JSON module, and a worker's script
}
# The sandbox forbids forms, pop-ups, dialogs and downloads.
_POLICY = (
    "sandbox allow-scripts allow-same-origin; frame-src 'none'; object-src 'none'; media-src 'none'; "
    "font-src 'none'; manifest-src 'none'; form-action 'none'"
)
_TRANSPORT_HEADERS = frozenset(("content-encoding", "content-length", "transfer-encoding", "alt-svc"))
_PAGE_HEADERS = frozenset(("set-cookie", "refresh", "referrer-policy", "content-language", "last-modified"))
# A page keeps its encoding, because its scripts inherit it. These are Python's names, and the browser's.
_CHARSETS = {
    "gb18030": "gb18030",
    "gbk": "gbk",
    "gb2312": "gbk",
    "big5": "big5",
    "big5hkscs": "big5",
    "cp950": "big5",
    "cp1252": "windows-1252",
}


class Interception:
    """A request that is not answered here fails, because the browser has no network."""

    def __init__(self, session: CDPSession, response: HttpResponse, fetch: Fetch, traffic: Traffic) -> None:
        self._session = session
        self._page: HttpResponse | None = response  # until it is shown
        self._fetch = fetch
        self._traffic = traffic
        self._redirected: dict[str, HttpResponse] = {}  # by the id that a request keeps through redirects
        self._answers: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        """Takes over the tab's requests."""
        self._session.on("Fetch.requestPaused", self._on_request)
        await self._session.send("Fetch.enable")

    def stop(self) -> None:
        """Cancels the requests in flight, and takes no more."""
        self._session.remove_listener("Fetch.requestPaused", self._on_request)
        for answer in self._answers:
            answer.cancel()

    def _on_request(self, event: dict[str, Any]) -> None:
        answer = asyncio.create_task(self._answer(event))
        self._answers.add(answer)
        answer.add_done_callback(self._answers.discard)

    async def _answer(self, event: dict[str, Any]) -> None:
        key = event["requestId"]
        with suppress(Error):  # the page no longer wants it
            if event["resourceType"] == "Document":
                await self._answer_navigation(key)
            elif arrived := self._redirected.pop(event.get("networkId", ""), None):
                await self._pass_on(key, arrived)
            elif request := _request_in(event):
                with self._traffic.in_flight(request):
                    await self._answer_request(key, event.get("networkId", key), request)
            else:
                await self._refuse(key)

    async def _answer_navigation(self, key: str) -> None:
        page, self._page = self._page, None
        if not page:
            await self._send(key, 204, ())  # leaves the tab where it is
            return
        body, charset = _encoded(page)
        headers = [(name, value) for name, value in page.headers if name.lower() in _PAGE_HEADERS]
        headers += [("Content-Type", f"text/html; charset={charset}"), ("Content-Security-Policy", _POLICY)]
        await self._send(key, 200, headers, body)

    async def _answer_request(self, key: str, chain: str, request: PageRequest) -> None:
        try:
            response = await self._fetch(request)
        except Exception:
            logger.exception("A page's request for %r failed", request.url)
            response = None
        if not response:
            await self._refuse(key)
        elif response.url.partition("#")[0] == request.url or request.method == "OPTIONS":
            await self._pass_on(key, response)
        else:
            # The browser must know where the response is from, to check its origin and to resolve its imports.
            self._redirected[chain] = response
            origin = next((value for name, value in request.headers if name.lower() == "origin"), "*")
            allowed = [("Access-Control-Allow-Origin", origin), ("Access-Control-Allow-Credentials", "true")]
            await self._send(key, 303, [("Location", response.url), *allowed])

    async def _pass_on(self, key: str, response: HttpResponse) -> None:
        headers = [(name, value) for name, value in response.headers if name.lower() not in _TRANSPORT_HEADERS]
        try:
            await self._send(key, response.status, headers, response.body)
        except Error:  # it takes no malformed status or header
            await self._refuse(key)

    async def _send(self, key: str, status: int, headers: _Headers, body: bytes = b"") -> None:
        lines = [f"{name}: {line}" for name, value in headers for line in value.replace("\0", "").splitlines()]
        answer = {
            "requestId": key,
            "responseCode": status,
            "responsePhrase": "OK" if status == 200 else "Other",  # the browser knows none for a rare status
            "binaryResponseHeaders": b64encode("\0".join(lines).encode(errors="replace")).decode(),
            "body": b64encode(body).decode(),
        }
        await self._session.send("Fetch.fulfillRequest", answer)

    async def _refuse(self, key: str) -> None:
        await self._session.send("Fetch.failRequest", {"requestId": key, "errorReason": "BlockedByClient"})


def _request_in(event: dict[str, Any]) -> PageRequest | None:
    """The request, if it is of a kind that a page may make."""
    sent = event["request"]
    resource = _RESOURCES.get(event["resourceType"])
    if not resource or not sent["url"].startswith(("http://", "https://")):
        return None
    if sent["headers"].get("Accept") == "text/event-stream" or "Sec-Purpose" in sent["headers"]:  # a prefetch
        return None
    if event["resourceType"] == "Other" and sent["headers"].get("Accept", "").startswith("image/"):  # an icon
        return None
    body = b"".join(b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ()))
    headers = tuple(sent["headers"].items())
    return PageRequest(url=sent["url"], resource=resource, method=sent["method"], headers=headers, body=body)


def _encoded(page: HttpResponse) -> tuple[bytes, str]:
    """The page's body, and the browser's name for its encoding."""
    try:
        encoding = codecs.lookup(page.encoding or "utf-8").name
    except LookupError:
        encoding = "utf-8"
    if charset := _CHARSETS.get(encoding):
        return page.body, charset
    return page.body.decode(encoding, errors="replace").encode(errors="replace"), "utf-8"
