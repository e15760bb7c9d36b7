"""What the sources need of HTML and of queries."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from selectolax.lexbor import LexborHTMLParser

from topiccrawl.discovery.sources import SeedPage
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.urls import resolve

MOST_MARKUP = 60_000  # characters of one page's HTML that are read for its preview


def plain_text(html: str) -> str:
    """The text of an HTML fragment, on one line."""
    if "<" not in html and "&" not in html:
        return tidy(html[:MOST_MARKUP])
    tree = LexborHTMLParser(html[:MOST_MARKUP])
    tree.strip_tags(["script", "style"])
    return tidy(tree.text(separator=" "))


def declared(page: SeedPage, selector: str, attribute: str = "href") -> str | None:
    """The absolute URL in the first element that matches."""
    tag = page.tree.css_first(f"{selector}[{attribute}]")
    return resolve(tag.attributes[attribute] or "", page.base) if tag else None


def with_parameters(url: str, **parameters: object) -> str:
    """The URL with these parameters set. `{query}` stays a placeholder."""
    parts = urlsplit(url)
    query = urlencode(dict(parse_qsl(parts.query, keep_blank_values=True)) | parameters, safe="/,:{}")
    return parts._replace(query=query).geturl()
