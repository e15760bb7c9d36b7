"""Parses HTML once, into the form that both `read_page` and `read_article` use."""

from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from topiccrawl.extraction.html.body import main_range
from topiccrawl.extraction.html.clicks import link_clicks
from topiccrawl.extraction.html.headline import MAX_TITLE, confirmed_headline, find_headline, find_section
from topiccrawl.extraction.html.hidden_body import BODY_CLASS, show_hidden_body
from topiccrawl.extraction.html.layout import Layout, lay_out
from topiccrawl.extraction.html.limits import check_markup
from topiccrawl.extraction.html.noise import remove_noise
from topiccrawl.extraction.html.regions import mark_regions
from topiccrawl.extraction.html.routes import settle_routes
from topiccrawl.extraction.html.signs import spell_out_signs
from topiccrawl.extraction.html.viewers import embedded_files
from topiccrawl.extraction.html.within_body import restore_body
from topiccrawl.extraction.html.written import place_streamed, with_written
from topiccrawl.urls import resolve

AGENT = "topiccrawl"


class Markup(NamedTuple):
    tree: LexborHTMLParser
    layout: Layout
    meta: dict[str, str]  # by lower-case name
    span: range  # the lines of the main text
    title: str
    headline: int | None  # the line number of the title
    section: str
    files: tuple[str, ...] = ()  # the unresolved URLs of the files that it embeds
    is_rendered: bool = False


def base_url(url: str, tree: LexborHTMLParser, encoding: str) -> str:
    """The URL that the page's links are relative to."""
    tag = tree.css_first("base[href]")
    return (tag and resolve(tag.attributes["href"] or "", url, encoding)) or url


def parse(html: str, rendered_url: str | None = None) -> Markup:
    """Parses the HTML. Raises PageRefused for a page that exceeds a limit. A rendered page comes with its URL.

    Of several meta tags with one name, the first is used, except that robots tags are combined.
    """
    html = with_written(html)
    check_markup(html)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)  # faster
    place_streamed(tree)
    link_clicks(tree)
    spell_out_signs(tree, html)
    if rendered_url:
        settle_routes(tree, rendered_url)
    meta: dict[str, str] = {}
    for tag in tree.tags("meta"):
        given = tag.attributes
        name = given.get("name") or given.get("property") or given.get("http-equiv") or given.get("itemprop")
        if name and (content := given.get("content")):
            name = name.strip().lower()
            if name in ("robots", AGENT) and name in meta:
                meta[name] = f"{content},{meta[name][:200]}"
            else:
                meta.setdefault(name, content)
    title = tree.css_first("title")
    stated = title.text() if title else ""
    layout, span = _main_text(tree, stated, meta)
    if show_hidden_body(tree, layout, span, f"{stated[:MAX_TITLE]} {meta.get('og:title', '')[:MAX_TITLE]}"):
        layout, span = _main_text(tree, stated, meta)
        span = next((range(box.start, box.end) for box in layout.boxes if BODY_CLASS in box.name), span)
    headline, line = find_headline(layout, span, stated, meta)
    return Markup(
        tree=tree,
        layout=layout,
        meta=meta,
        span=span,
        title=headline,
        headline=line,
        section=find_section(stated, headline),
        files=tuple(embedded_files(tree, html)),
        is_rendered=bool(rendered_url),
    )


def _main_text(tree: LexborHTMLParser, title: str, meta: dict[str, str]) -> tuple[Layout, range]:
    remove_noise(tree)
    layout = lay_out(tree)
    mark_regions(layout)
    span = main_range(layout, confirmed_headline(layout, title, meta))
    restore_body(layout, span)
    return layout, span
