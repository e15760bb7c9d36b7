"""Turns a Scrapy response into the result that the run is told: a page, a redirect or a failure."""

from collections.abc import Callable

from scrapy import Request
from scrapy.http import Headers, HtmlResponse, Response, TextResponse
from scrapy.responsetypes import responsetypes
from scrapy.settings import BaseSettings
from w3lib.encoding import html_to_unicode

from topiccrawl.crawling.visit import FetchResult, NotModified, Redirect, Visit
from topiccrawl.download.failures import failure_of_status, retry_after
from topiccrawl.download.slots import is_cached
from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.formats import HTML_TYPES, Format, format_of, starts_as_html
from topiccrawl.extraction.html.limits import may_be_slow
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.politeness import Slot
from topiccrawl.process_pool import ProcessDiedError, ProcessPool
from topiccrawl.reading import Reading, read_file, read_html, read_source, unreadable
from topiccrawl.records import HttpResponse, Reason, media_type_of
from topiccrawl.urls import resolve, route_of

REDIRECTS = frozenset({301, 302, 303, 307, 308})
HAS_CHAIN_COOKIES = "topiccrawl_has_chain_cookies"  # the meta key of a request with cookies from its redirects
_DECODED = "topiccrawl_decoded"
_HAS_SESSION = "topiccrawl_has_session"


def content_type(headers: Headers) -> str:
    """The media type, without its parameters."""
    return media_type_of((headers.get("Content-Type") or b"").decode("latin-1"))


def location_of(response: Response) -> str | None:
    """Where a redirect leads, as the server wrote it."""
    location = response.headers.get("Location")
    if response.status not in REDIRECTS or not location:
        return None
    # Bytes outside ASCII are in an unknown charset, and go back to the server as they came.
    return "".join(chr(byte) if byte < 0x80 else f"%{byte:02X}" for byte in location)


def redirect_of(response: Response) -> str | None:
    """The URL that a redirect leads to, if it is one that can be followed."""
    location = location_of(response)
    return resolve(location, response.url) if location else None


def as_html(response: Response) -> Response:
    """A web page as an HtmlResponse in the charset that a browser would take. Others stay as they are."""
    header, body = (response.headers.get("Content-Type") or b"").decode("latin-1"), response.body
    if _DECODED in response.flags or "replayed" in response.flags:
        return response
    is_text = isinstance(response, TextResponse) or starts_as_html(body)
    if not is_text or format_of(media_type_of(header), body) is not Format.HTML:
        return response
    parts = {name: getattr(response, name) for name in Response.attributes}  # `replace` would guess the charset too
    encoding = html_to_unicode(header, body, url=response.url)[0]
    return HtmlResponse(**parts | {"encoding": encoding, "flags": [*response.flags, _DECODED]})


def plain_response(url: str, response: Response) -> HttpResponse:
    """The response as a plain value."""
    headers = tuple(
        (name.decode("latin-1"), value.decode(errors="replace"))
        for name, values in response.headers.items()
        for value in values
    )
    encoding = response.encoding if isinstance(response, TextResponse) else None
    return HttpResponse(url=url, status=response.status, headers=headers, body=response.body, encoding=encoding)


def _headers_of(response: HttpResponse) -> Headers:
    headers = Headers()
    for name, value in response.headers:
        headers.appendlist(name, value)
    return headers


def replayed_response(saved: HttpResponse, request: Request) -> Response:
    """A saved response as Scrapy's downloader would give it, with the flag `replayed`."""
    headers = _headers_of(saved)
    kind = responsetypes.from_args(headers=headers, url=saved.url, body=saved.body)
    response = kind(
        saved.url, status=saved.status, headers=headers, body=saved.body, flags=["replayed"], request=request
    )
    if not saved.encoding:
        return response
    return response.replace(cls=kind if issubclass(kind, TextResponse) else TextResponse, encoding=saved.encoding)


def session_request(visit: Visit, response: Response) -> Request | None:
    """A redirect to the same page hands out a session, in its URL or a cookie. It is followed once, with this."""
    if not response.request or redirect_of(response) != resolve(visit.url) or response.meta.get(_HAS_SESSION):
        return None
    request = response.request.replace(url=response.urljoin(location_of(response) or ""))
    request.meta[_HAS_SESSION] = True
    return request


async def read_response(
    visit: Visit, response: Response, *, slot: Slot, settings: BaseSettings, pool: ProcessPool
) -> FetchResult:
    """What a response to a visit's request amounts to."""
    response = as_html(response)
    plain, moved_to = plain_response(visit.url, response), _followed_to(visit, response)
    content: Reading | Redirect | NotModified | FetchFailure
    if target := redirect_of(response) or moved_to:
        carried = response.request is not None and HAS_CHAIN_COOKIES in response.request.meta
        if route := route_of(visit.url):  # a browser takes it along
            target = f"{target}#{route}"
        content = Redirect(target, carried or "Set-Cookie" in response.headers, retry_after(response))
    elif response.status == 304 and visit.last_visit:
        content = NotModified()
    elif 200 <= response.status < 300 and visit.source:
        content = await _in_pool(pool, read_source, plain, visit.source, visit.query)
    elif 200 <= response.status < 300 and visit.wants_picture and plain.media_type not in HTML_TYPES:
        content = await _in_pool(pool, read_file, plain, Format.PICTURE, visit.lease.entry.anchor)
    elif 200 <= response.status < 300:
        content = await _read_page(plain, response, visit.lease.entry.anchor, pool)
    else:
        content = failure_of_status(response, set(map(int, settings.getlist("RETRY_HTTP_CODES"))))
    return FetchResult(
        content=content,
        slot=slot,
        status=response.status,
        response=None if moved_to or _is_cut_short(response) else plain,
        cached=is_cached(response),
    )


def rendered_response(rendered: HttpResponse, response: Response) -> Response:
    """The response that the spider gets for a rendered page, with the flag `rendered`."""
    flags = [*response.flags, "rendered"]
    return response.replace(
        cls=HtmlResponse, headers=_headers_of(rendered), body=rendered.body, encoding="utf-8", flags=flags
    )


async def read_rendered(rendered: HttpResponse, pool: ProcessPool) -> Reading | FetchFailure:
    """Reads a rendered page, within the limits of any other."""
    return await _read_page(rendered, HtmlResponse(rendered.url, body=rendered.body, encoding="utf-8"), "", pool)


def _followed_to(visit: Visit, response: Response) -> str | None:
    """Where a download handler that follows redirects itself has ended up.

    That counts as a redirect, so the body is dropped, and the URL must pass the scope and robots.txt like any other.
    """
    if not response.request or response.url == response.request.url:
        return None
    url = resolve(response.url)
    return None if url in (visit.url, resolve(response.request.url)) else url


async def _read_page(plain: HttpResponse, response: Response, anchor: str, pool: ProcessPool) -> Reading | FetchFailure:
    found = None if _is_cut_short(response) else format_of(plain.media_type, plain.body)
    if found is Format.HTML and not isinstance(response, TextResponse):
        found = None
    if not found:
        return FetchFailure(Reason.UNWANTED_TYPE, f"it is {plain.media_type or 'binary'}, which is not read")
    if found is not Format.HTML or may_be_slow(plain.body):
        return await _in_pool(pool, read_file, plain, found, anchor)
    try:
        return read_html(plain, response.text)
    except UnreadableError as error:
        return FetchFailure(error.reason, error.detail)


async def _in_pool(pool: ProcessPool, read: Callable[..., Reading], *arguments: object) -> Reading | FetchFailure:
    try:
        return await pool.call(read, *arguments)
    except (ProcessDiedError, MemoryError) as error:
        fault = unreadable(error)
    except UnreadableError as error:
        fault = error
    return FetchFailure(fault.reason, fault.detail)


def _is_cut_short(response: Response) -> bool:
    """Whether its download was stopped as unwanted."""
    return "download_stopped" in response.flags
