"""Makes sense of a response: a redirect, a page, or trouble."""

from scrapy.http import Headers, Response, TextResponse

from topiccrawl.crawling.reading import Reading, read_file, read_html, unreadable
from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.html.limits import may_be_slow
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.process_pool import ProcessDiedError, ProcessPool
from topiccrawl.records import HttpResponse, Reason, media_type_of
from topiccrawl.urls import resolve

# The frontier does these jobs for the requests that it leases. A subclass's own requests keep Scrapy's ways.
OUR_RULES = {"dont_redirect": True, "dont_retry": True, "dont_obey_robotstxt": True, "handle_httpstatus_all": True}
REDIRECTS = frozenset({301, 302, 303, 307, 308})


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


def answer_of(url: str, response: Response) -> HttpResponse:
    """The response as a plain value."""
    headers = tuple(
        (name.decode("latin-1"), value.decode(errors="replace"))
        for name, values in response.headers.items()
        for value in values
    )
    encoding = response.encoding if isinstance(response, TextResponse) else None
    return HttpResponse(url, response.status, headers, response.body, encoding)


async def read_answer(
    answer: HttpResponse, response: Response, anchor: str, workers: ProcessPool
) -> Reading | FetchFailure:
    """The page in a successful response."""
    found = None if is_cut_short(response) else format_of(answer.media_type, answer.body)
    if found is Format.HTML and not isinstance(response, TextResponse):
        found = None
    try:
        if found is Format.HTML and not may_be_slow(answer.body):
            return read_html(answer, response.text)
        if found:
            return await workers.call(read_file, answer, found, anchor)
        fault = UnreadableError(Reason.UNWANTED_TYPE, f"it is {answer.media_type or 'binary'}, which is not read")
    except (ProcessDiedError, MemoryError) as error:
        fault = unreadable(error)
    except UnreadableError as error:
        fault = error
    return FetchFailure(fault.reason, fault.detail)


def is_cut_short(response: Response) -> bool:
    """Whether its download was stopped as unwanted."""
    return "download_stopped" in response.flags
