"""Makes sense of a response: a redirect, a page, or trouble."""

from scrapy.http import Headers, Response, TextResponse

from topiccrawl.crawling.visit import Trouble
from topiccrawl.fetching.troubles import header, trouble_of_status
from topiccrawl.reading.limits import PageRefused
from topiccrawl.reading.page import read_page
from topiccrawl.records import Page, Reason
from topiccrawl.urls import resolve

# The frontier does these jobs for the requests that it leases. A subclass's own requests keep Scrapy's ways.
OUR_RULES = {"dont_redirect": True, "dont_retry": True, "dont_obey_robotstxt": True, "handle_httpstatus_all": True}
REDIRECTS = frozenset({301, 302, 303, 307, 308})
PAGE_TYPES = frozenset({"", "text/html", "application/xhtml+xml"})


def content_type(headers: Headers) -> str:
    """The media type, without its parameters."""
    return (headers.get("Content-Type") or b"").decode("latin-1").split(";")[0].split(",")[0].strip().lower()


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


def read_answer(url: str, response: Response, passing: set[int]) -> Page | Trouble:
    """The page in a response that is no redirect. `passing` holds the statuses that are worth another try."""
    if not 200 <= response.status < 300:
        return trouble_of_status(response, passing)
    kind = content_type(response.headers)
    if kind not in PAGE_TYPES or not isinstance(response, TextResponse):
        return Trouble(Reason.UNWANTED_TYPE, f"it is {kind or 'binary'}, not a web page")
    refresh, robots = header(response, "Refresh"), header(response, "X-Robots-Tag")
    try:
        return read_page(url, response.text, response.encoding, refresh=refresh, robots=robots)
    except PageRefused as refusal:
        return Trouble(Reason.TOO_LARGE, str(refusal))
