"""Reads a successful answer, whatever its format."""

from typing import NamedTuple

from topiccrawl.discovery.feeds import read_feed, read_sitemap
from topiccrawl.errors import UnreadableError
from topiccrawl.reading.attachments import read_docx, read_pdf
from topiccrawl.reading.formats import Format
from topiccrawl.reading.limits import PageRefused
from topiccrawl.reading.page import _robots_rules as robots_rules
from topiccrawl.reading.page import read_page
from topiccrawl.records import Answer, Article, Kind, Page, Reason
from topiccrawl.workers import WorkerDiedError


class Reading(NamedTuple):
    """A page, and for an attachment also its article: a file is read only once."""

    page: Page
    article: Article | None = None


def read_html(answer: Answer, html: str) -> Reading:
    """Raises UnreadableError for a page past a limit."""
    refresh, robots = answer.header("Refresh"), answer.header("X-Robots-Tag")
    try:
        return Reading(read_page(answer.url, html, answer.encoding or "utf-8", refresh=refresh, robots=robots))
    except PageRefused as refusal:
        raise UnreadableError(Reason.TOO_LARGE, str(refusal)) from None


def read_file(answer: Answer, found: Format, anchor: str) -> Reading:
    """Reads any format but HTML. It is meant for a worker process, and raises UnreadableError."""
    if found is Format.SITEMAP:
        return Reading(read_sitemap(answer.url, answer.body))
    if found is Format.FEED:
        return Reading(read_feed(answer.url, answer.body, answer.header("Content-Type")))
    article = (read_pdf if found is Format.PDF else read_docx)(answer.body, anchor)
    noindex = not robots_rules(answer.header("X-Robots-Tag"), "").isdisjoint(("noindex", "none"))
    return Reading(Page(answer.url, Kind.DOCUMENT, article.title, article.text, noindex=noindex), article)


def unreadable(error: WorkerDiedError | MemoryError) -> UnreadableError:
    """The fault of a file that overran or crashed its worker."""
    if isinstance(error, MemoryError):
        return UnreadableError(Reason.TOO_LARGE, "it took too much memory to read")
    return UnreadableError(Reason.TOO_LARGE if error.overdue else Reason.BROKEN, str(error))
