"""Reads a successful answer, whatever its format."""

from dataclasses import asdict
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode

from topiccrawl.discovery.feeds import read_feed, read_sitemap
from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.files.attachments import read_docx, read_pdf
from topiccrawl.extraction.formats import Format
from topiccrawl.extraction.html.article import read_article
from topiccrawl.extraction.html.limits import PageRefused
from topiccrawl.extraction.html.markup import Markup, parse
from topiccrawl.extraction.html.page import read_page, robots_rules
from topiccrawl.extraction.summary import summarize
from topiccrawl.process_pool import ProcessDiedError
from topiccrawl.records import Article, HttpResponse, Kind, Page, Reason
from topiccrawl.relevance.topic import Topic


class Reading(NamedTuple):
    """A page, and what its careful reading starts from, so that nothing is parsed twice."""

    page: Page
    source: Markup | Article | None = None  # the article itself from a worker process; nothing for a feed

    def article(self) -> Article:
        """The careful reading."""
        if isinstance(self.source, Markup):
            return read_article(self.page, self.source)
        return self.source or Article(self.page.title, "")


def read_html(answer: HttpResponse, html: str | None = None) -> Reading:
    """Reads a web page, which may have been decoded already. Raises UnreadableError for one past a limit."""
    if html is None:
        _, html = html_to_unicode(f"charset={answer.encoding}", answer.body)
    refresh, robots = answer.header("Refresh"), answer.header("X-Robots-Tag")
    try:
        markup = parse(html)
        return Reading(
            read_page(answer.url, markup, answer.encoding or "utf-8", refresh=refresh, robots=robots), markup
        )
    except PageRefused as refusal:
        raise UnreadableError(Reason.TOO_LARGE, str(refusal)) from None


def read_file(answer: HttpResponse, found: Format, anchor: str) -> Reading:
    """Reads any format in full. It is meant for a worker process, and raises UnreadableError."""
    if found is Format.HTML:
        reading = read_html(answer)
        return reading._replace(source=reading.article())
    if found is Format.SITEMAP:
        return Reading(read_sitemap(answer.url, answer.body))
    if found is Format.FEED:
        return Reading(read_feed(answer.url, answer.body, answer.header("Content-Type")))
    article = (read_pdf if found is Format.PDF else read_docx)(answer.body, anchor)
    noindex = not robots_rules(answer.header("X-Robots-Tag"), "").isdisjoint(("noindex", "none"))
    return Reading(Page(answer.url, Kind.DOCUMENT, article.title, article.text, noindex=noindex), article)


def item_fields(reading: Reading, topic: Topic) -> dict[str, Any]:
    """The fields of a kept page that need the careful reading."""
    article = reading.article()
    return asdict(article) | {"summary": summarize(article.title, article.text, topic.weigh)}


def item_fields_of_html(answer: HttpResponse, topic: Topic) -> dict[str, Any]:
    """`item_fields` for a worker process, to which a parsed page cannot be sent."""
    return item_fields(read_html(answer), topic)


def page_fields(page: Page) -> dict[str, Any]:
    """The fields of a stored document that come from the quick reading, and are no part of the item."""
    return {"canonical": page.canonical, "series": page.series, "part": page.part, "section": page.section}


def unreadable(error: ProcessDiedError | MemoryError) -> UnreadableError:
    """The fault of a file that overran or crashed its worker."""
    if isinstance(error, MemoryError):
        return UnreadableError(Reason.TOO_LARGE, "it took too much memory to read")
    return UnreadableError(Reason.TOO_LARGE if error.overdue else Reason.BROKEN, str(error))
