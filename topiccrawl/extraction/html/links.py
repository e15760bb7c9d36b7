"""Extracts the links of a page, each with its anchor text, the words around it and its place on the page."""

import re
from collections.abc import Iterable

from topiccrawl.extraction.html.body import is_mostly_links
from topiccrawl.extraction.html.limits import MAX_LINKS, PageRefused
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.records import TITLE_ANCHOR_BYTES, Link, Place, Preview
from topiccrawl.urls import ROUTE_MARKS, is_media, origin_of, resolve, resolve_route

MAX_ANCHOR = 200
MAX_EXCERPT = 2000  # characters
SHORTEST_EXCERPT = 60  # bytes; a shorter text is a date or a count
CONTEXT = 40  # characters on each side of an anchor
_SEARCH_WINDOW = 2_000  # characters searched for an anchor after the previous one, so that a huge line is not slow

_PAGER_TEXT = re.compile(
    r"\W{0,3}(?:[上下前后後]一?[页頁]|[尾末][页頁]|第\s?\d{1,4}\s?[页頁]"
    r"|(?:next|prev|previous|older|newer)(?: page| posts)?"
    r"|page \d{1,4})\W{0,3}|\[?\d{1,3}\]?|[<>«»‹›]{1,2}",
    re.IGNORECASE,
)
_PERMALINK = re.compile(r"/\?\w{1,20}=(\d{1,12})#[a-z_-]{0,20}\1$")  # of a post, within its thread's page
_RANK = {
    Place.SCRIPT: 0,
    Place.NAVIGATION: 1,
    Place.FRAME: 2,
    Place.LIST: 3,
    Place.TEXT: 4,
    Place.PAGER: 5,
    Place.FEED: 6,
}


def _better(first: Link, second: Link) -> Link:
    """One link for two with the same URL. An icon does not hide what the other link's text or markup tells."""
    if first.acts != second.acts:
        acting, plain = (first, second) if first.acts else (second, first)
        return plain if plain.anchor else acting
    best = max(first, second, key=lambda link: (_RANK[link.place], len(link.anchor)))
    return best if best.anchor else best._replace(anchor=first.anchor or second.anchor)


def read_links(markup: Markup, others: Iterable[Link], url: str, base: str, encoding: str) -> dict[str, Link]:
    """Returns the links by URL, in page order. `others` are the unresolved links that do not come from `<a>` tags."""
    links: dict[str, Link] = {}
    lines, resolve_anchor = markup.layout.lines, resolve_route if markup.is_rendered else resolve
    last_line, position = -1, 0

    def add(link: Link) -> None:
        known = links.get(link.url)
        links[link.url] = _better(known, link) if known else link
        if len(links) > MAX_LINKS:
            raise PageRefused(f"the page has more than {MAX_LINKS:,} links")

    for href, text, number, block, acts in markup.layout.anchors:
        if markup.is_rendered and href.startswith("#") and not href.startswith(ROUTE_MARKS, 1):
            continue  # a section of this route
        target = resolve_anchor(href, base, encoding)
        if target is None or target == url or is_media(target):
            continue
        if "#" in href and _PERMALINK.search(href) and ((thread := target.partition("?")[0]) == url or thread in links):
            continue
        place, context = Place.LIST, ""
        if number < len(lines):
            line = lines[number]
            if number != last_line:
                last_line, position = number, 0
            if line.boilerplate:
                place = Place.NAVIGATION
            elif text and len(text) < len(line.text):
                if line.size - line.linked > 30 and not is_mostly_links(line):
                    place = Place.TEXT
                if (start := line.text.find(text, position, position + _SEARCH_WINDOW)) >= 0:
                    position = start + len(text)
                    before, after = line.text[max(0, start - CONTEXT) : start], line.text[position : position + CONTEXT]
                    context = f"{before} {after}".strip()
        if len(text) < 18 and _PAGER_TEXT.fullmatch(text) and (place is not Place.TEXT or not text.isdigit()):
            place = Place.PAGER
        is_own_action = acts and origin_of(target) == origin_of(url)  # many sites ask before the user leaves them
        add(Link(url=target, anchor=text[:MAX_ANCHOR], context=context, block=block, place=place, acts=is_own_action))
    for link in others:
        target = resolve(link.url, base, encoding)
        if target is not None and target != url and not is_media(target):
            add(link._replace(url=target))
    return links


def add_excerpts(links: dict[str, Link], markup: Markup) -> None:
    """Gives each headline of a list the text that stands between it and the next one, as its preview."""
    by_anchor = {link.anchor: link for link in links.values() if link.place in (Place.LIST, Place.TEXT)}
    starts = {number: text[:MAX_ANCHOR] for _, text, number, _, _ in reversed(markup.layout.anchors) if text}
    excerpts: dict[str, str] = {}
    headline = ""
    for number, line in enumerate(markup.layout.lines):
        anchor = starts.get(number, "")
        is_title = len(anchor.encode(errors="replace")) >= TITLE_ANCHOR_BYTES
        if line.boilerplate:
            continue
        if anchor and line.text.startswith(anchor) and (is_title or is_mostly_links(line)):
            # A short link below a headline is its date or its author.
            if is_title or not headline or headline in excerpts:
                headline = anchor if anchor in by_anchor else ""
            text = line.text[len(anchor) :] if is_title and not is_mostly_links(line) else ""
        else:
            text = "" if is_mostly_links(line) else line.text
        if headline and text and len(excerpts.get(headline, "")) < MAX_EXCERPT:
            excerpts[headline] = f"{excerpts.get(headline, '')} {text}".strip()[:MAX_EXCERPT]
    for anchor, text in excerpts.items():
        if len(text.encode(errors="replace")) >= SHORTEST_EXCERPT:
            link = by_anchor[anchor]
            links[link.url] = link._replace(preview=Preview(link.url, anchor, text))
