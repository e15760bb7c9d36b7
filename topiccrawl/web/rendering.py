"""Renders a template, with all text escaped, in the reader's language."""

import re
from functools import partial
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from topiccrawl.api.selection import MOST_DOCUMENTS
from topiccrawl.job import Coverage, Progress
from topiccrawl.records import Changes
from topiccrawl.run_warnings import RunWarning
from topiccrawl.serving.feed_tokens import feed_token
from topiccrawl.web.addresses import address_without
from topiccrawl.web.cures import failure_cures, obstacle_kind, page_cures, warning_cures
from topiccrawl.web.flash import FLASH, flashed
from topiccrawl.words import (
    LANGUAGES,
    changes_in_words,
    coverage_in_words,
    local_time,
    progress_in_words,
    text_of,
    warning_in_words,
)

COOKIE = "topiccrawl_language"
YEAR = 365 * 24 * 3600

_ACCEPTED = re.compile(r"\b(en|zh)\b[\w-]*(?:\s*;\s*q=(0\.\d+|[01]))?")


def crawl_url(name: str, rest: str = "", **parameters: object) -> str:
    """The path of one of a crawl's pages."""
    query = urlencode({key: value for key, value in parameters.items() if value}, doseq=True)
    return f"/crawls/{quote(name, safe='')}{rest}{'?' * bool(query)}{query}"


TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.globals["crawl_url"] = crawl_url
TEMPLATES.globals |= {
    function.__name__: function for function in (failure_cures, obstacle_kind, page_cures, warning_cures)
}
TEMPLATES.globals["brief_limit"] = MOST_DOCUMENTS
TEMPLATES.filters["local_time"] = local_time
TEMPLATES.filters["number"] = "{:,}".format


def language_of(request: Request) -> str:
    """The reader's choice. `lang=` in an address from elsewhere is the sender's, so it counts only without one."""
    return _first_language(_chosen_language(request), request.query_params.get("lang")) or LANGUAGES[0]


def _chosen_language(request: Request) -> str | None:
    """As switched now or earlier, or else as the browser prefers."""
    accepted = _ACCEPTED.findall(request.headers.get("accept-language", "")[:500].lower())
    preferred = max(accepted, key=lambda pair: float(pair[1] or 1), default=[None])[0]
    return _first_language(_switched_language(request), request.cookies.get(COOKIE), preferred)


def _switched_language(request: Request) -> str | None:
    """`lang=`, if one of the app's own pages led here. Over plain HTTP, browsers send only the Referer."""
    referring_host = request.headers.get("referer", "").partition("//")[2].partition("/")[0]
    is_own = request.headers.get("sec-fetch-site") == "same-origin" or referring_host == request.headers.get("host")
    return _first_language(request.query_params.get("lang")) if is_own else None


def _first_language(*choices: str | None) -> str | None:
    return next((choice for choice in choices if choice in LANGUAGES), None)


def render(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    """A page. In the template, `t(key, **values)` gives a text of words.toml."""
    language = language_of(request)
    column = LANGUAGES.index(language)

    switch = "?" + urlencode({**request.query_params, "lang": LANGUAGES[1 - column]})
    shared = {
        "t": partial(text_of, language),
        "say_warning": lambda warning: warning_in_words(RunWarning(**warning), language),
        "say_coverage": lambda coverage: coverage_in_words(Coverage(**coverage), language),
        "say_progress": lambda progress: progress_in_words(Progress(**progress), language),
        "say_changes": lambda changes, phase: changes_in_words(
            Changes(**changes) if isinstance(changes, dict) else changes,
            language,
            finished=phase in ("finished", "failed"),
        ),
        "language": language,
        "switch": switch,
        "here": address_without(request, FLASH),
        "moved": flashed(request),
        "feed_token": partial(feed_token, request.app.state.feed_key),
    }
    response: Response = HTMLResponse(TEMPLATES.get_template(template).render(shared | values), status)
    if request.method == "GET" and "lang" in request.query_params and _chosen_language(request):
        # Left in the address, it would be shared, and the live view's next request would count as a switch.
        response = RedirectResponse(address_without(request, "lang"), 303)
    if _switched_language(request):
        response.set_cookie(COOKIE, language, max_age=YEAR, samesite="lax")
    return response
