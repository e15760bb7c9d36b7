"""Renders a template, with all text escaped, in the reader's language."""

import re
import tomllib
from importlib.resources import files
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from topiccrawl.crawling.progress import rounded_time

LANGUAGES = ("en", "zh")  # in the order of words.toml
COOKIE = "topiccrawl_language"
YEAR = 365 * 24 * 3600

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
_ACCEPTED = re.compile(r"\b(en|zh)\b[\w-]*(?:\s*;\s*q=(0\.\d+|[01]))?")


def crawl_url(name: str, rest: str = "", **parameters: object) -> str:
    """The path of one of a crawl's pages."""
    query = urlencode({key: value for key, value in parameters.items() if value})
    return f"/crawls/{quote(name, safe='')}{rest}{'?' * bool(query)}{query}"


TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.globals["crawl_url"] = crawl_url
TEMPLATES.filters["rounded_time"] = rounded_time
TEMPLATES.filters["number"] = "{:,}".format


def language_of(request: Request) -> str:
    """As switched, or else as the browser prefers."""
    accepted = _ACCEPTED.findall(request.headers.get("accept-language", "")[:500].lower())
    preferred = max(accepted, key=lambda pair: float(pair[1] or 1), default=LANGUAGES)[0]
    choices = (request.query_params.get("lang"), request.cookies.get(COOKIE), preferred)
    return next(choice for choice in choices if choice and choice in LANGUAGES)


def render(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    """A page. In the template, `t(key, **values)` gives a text of words.toml."""
    language = language_of(request)
    column = LANGUAGES.index(language)

    def text(key: str, **filled: object) -> str:
        table, _, name = key.partition(".")
        return str(_WORDS[table][name][column].format(**filled))

    switch = "?" + urlencode({**request.query_params, "lang": LANGUAGES[1 - column]})
    shared = {"t": text, "language": language, "switch": switch, "token": request.app.state.token}
    response = HTMLResponse(TEMPLATES.get_template(template).render(shared | values), status)
    if "lang" in request.query_params:
        response.set_cookie(COOKIE, language, max_age=YEAR, samesite="lax")
    return response
