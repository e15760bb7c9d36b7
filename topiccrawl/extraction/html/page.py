"""Parses a page into its links and main text. Every fetched page goes through this step."""

import re

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from topiccrawl.extraction.html import kinds
from topiccrawl.extraction.html.attached import attached_files, is_only_files, text_pictures
from topiccrawl.extraction.html.body import main_lines
from topiccrawl.extraction.html.facts import fact_lines
from topiccrawl.extraction.html.gaps import awaits_content, find_gap
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.html.links import MAX_ANCHOR, add_excerpts, read_links
from topiccrawl.extraction.html.markup import AGENT, Markup, base_url, parse
from topiccrawl.extraction.html.scripts import pager_pages, redirect_targets, refresh_target
from topiccrawl.extraction.html.series import find_series
from topiccrawl.extraction.html.threads import thread_lines
from topiccrawl.extraction.html.viewers import add_files
from topiccrawl.records import HttpResponse, Kind, Link, Page, Place
from topiccrawl.urls import is_picture, resolve

_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_COMMENTS = re.compile("comments|评论|評論|留言", re.IGNORECASE)
_SNIFFS = re.compile("userAgent|[mM]obile")
_TAGS = 'a[rel~=tag], meta[property="article:tag"], #mw-normal-catlinks li'
_MOST_TAGS, _TAGS_LENGTH = 20, 1000
_FEW_LINKS = 3  # a redirect page may still link to its new URL and to the home page
_SHORT_NOTICE = 500  # characters: a page that embeds a file, and says no more, is there to show that file
_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_AGENT_PREFIX = re.compile(r"\s*+([a-z][\w-]*+)\s*+:")


def read_page(url: str, markup: Markup, encoding: str = "utf-8", *, refresh: str = "", robots: str = "") -> Page:
    """Returns the kind, main text and links of a page. Raises PageRefused if it has too many links.

    `refresh` is the Refresh header, and `robots` holds the X-Robots-Tag headers, one per line.
    """
    tree, layout, meta, title = markup.tree, markup.layout, markup.meta, markup.title
    base = base_url(url, tree, encoding)
    scripts = tree.tags("script")
    script = "\n".join(tag.text() for tag in scripts)
    refreshes = [*filter(None, map(refresh_target, (refresh, meta.get("refresh", ""))))]
    redirect_hrefs = [*refreshes, *redirect_targets(script)]
    pages, index = pager_pages(script)
    others = [
        *_embedded_links(tree),
        *_feed_links(tree),
        *(Link(tag.attributes["href"] or "", place=Place.PAGER) for tag in tree.css("link[rel~=next i][href]")[:1]),
        *(Link(href, place=Place.SCRIPT) for href in redirect_hrefs),
        *(Link(href, str(number), place=Place.PAGER) for number, href in enumerate(pages, 1) if number != index + 1),
    ]
    links = read_links(markup, others, url, base, encoding)
    for tag in tree.css("[hreflang][rel~=alternate i][href]"):
        if (target := resolve(tag.attributes["href"] or "", base, encoding)) in links:
            links[target] = links[target]._replace(translation=True)
    posts = thread_lines(markup)
    body = posts or main_lines(layout, markup.span, title)
    text = "\n".join(line.text for line in body)
    facts = [line.text for line in fact_lines(markup) if line.text not in text]
    files = [target for href in markup.files if (target := resolve(href, base, encoding))]
    add_files(links, files, url, title[:MAX_ANCHOR], has_text=len(text) > _SHORT_NOTICE)
    redirect = next((target for href in redirect_hrefs if (target := resolve(href, base, encoding)) in links), None)
    # A page that a script fills in may name a target only for a failure, such as the login.
    if redirect and not (refreshes or kinds.announces_redirect(text)) and (markup.is_rendered or awaits_content(tree)):
        redirect = None

    own_files, pictures = attached_files(markup), text_pictures(markup)
    has_content = bool(pictures) or is_only_files(markup, own_files)
    is_notice = kinds.asks_for_script(text) or (redirect is not None and kinds.announces_redirect(text))
    if kinds.is_error(title, text):
        kind = Kind.NOT_FOUND
    elif (
        not is_notice
        and (posts or has_content or kinds.is_document(markup, body))
        and not kinds.is_front_page(url, markup)
    ):
        kind = Kind.DOCUMENT
    elif redirect and sum(link.place not in (Place.SCRIPT, Place.FEED) for link in links.values()) <= _FEW_LINKS:
        kind = Kind.REDIRECT
    elif links:
        kind = Kind.LIST
    else:
        kind = Kind.NEEDS_JAVASCRIPT if scripts or is_notice else Kind.NO_TEXT

    if kind in (Kind.DOCUMENT, Kind.LIST) and text and redirect_hrefs != refreshes and _SNIFFS.search(script):
        links = {target: link for target, link in links.items() if link.place is not Place.SCRIPT}  # its mobile twin
    if kind is Kind.LIST:
        add_excerpts(links, markup)
    series, part = None, 1
    if kind is Kind.DOCUMENT:
        pager = {link.url: link.anchor for link in links.values() if link.place is Place.PAGER}
        series, part, parts = find_series(url, pager)
        links.update({target: links[target]._replace(place=Place.PART) for target in parts})
        named = [(anchor.href, anchor.text) for anchor in own_files] + [(src, title) for src in pictures]
        for href, name in named:
            if (target := resolve(href, base, encoding)) and target != url and (target in links or is_picture(target)):
                link = links.get(target) or Link(target, name[:MAX_ANCHOR])
                links[target] = link if link.place is Place.EMBEDDED else link._replace(place=Place.ATTACHMENT)
        text = text or title
    canonical = tree.css_first("link[rel~=canonical i][href]")
    rules = robots_rules(robots, f"{meta.get('robots', '')},{meta.get(AGENT, '')}")
    return Page(
        url=url,
        kind=kind,
        title=title,
        text="\n".join((*facts, text)) if kind is Kind.DOCUMENT else text,
        section=markup.section if kind is Kind.DOCUMENT else "",
        tags=_tags(tree) if kind is Kind.DOCUMENT else "",
        links=tuple(links.values()),
        redirect=redirect if kind is Kind.REDIRECT else None,
        canonical=resolve(canonical.attributes["href"] or "", base, encoding) if canonical else None,
        series=series,
        part=part,
        noindex=not rules.isdisjoint(("noindex", "none")),
        nofollow=not rules.isdisjoint(("nofollow", "none")),
        gap=find_gap(markup, kind, text, links.values()),
    )


def read_list(response: HttpResponse) -> tuple[Page, str | None]:
    """A page that is known to be a list, whatever it looks like, and the page that it names as its next."""
    encoding, html = html_to_unicode(response.header("Content-Type"), response.body, url=response.url)
    markup = parse(html)
    base = base_url(response.url, markup.tree, encoding)
    add_excerpts(links := read_links(markup, (), response.url, base, encoding), markup)
    tag = markup.tree.css_first(":is(a, link)[rel~=next i][href]")
    following = resolve(tag.attributes["href"] or "", base, encoding) if tag else None
    return Page(response.url, Kind.LIST, markup.title, links=tuple(links.values())), following


def _tags(tree: LexborHTMLParser) -> str:
    """The page's own tags and categories. Where there are many, they are those of a tag cloud or of other posts."""
    tags = {tidy(tag.attributes.get("content") or tag.text()) for tag in tree.css(_TAGS)}
    return "\n".join(sorted(tags))[:_TAGS_LENGTH] if len(tags) <= _MOST_TAGS else ""


def _embedded_links(tree: LexborHTMLParser) -> list[Link]:
    links = []
    for name, attribute, place in (
        ("frame", "src", Place.FRAME),
        ("iframe", "src", Place.FRAME),
        ("area", "href", Place.LIST),
    ):
        for tag in tree.tags(name):
            given = tag.attributes
            if href := given.get(attribute):
                links.append(Link(href, tidy(given.get("alt") or given.get("title") or "")[:MAX_ANCHOR], place=place))
    return links


def _feed_links(tree: LexborHTMLParser) -> list[Link]:
    """Returns the feeds that the page declares. Skips comment feeds, because every post of a blog has one."""
    named = (tag.attributes for tag in tree.tags("link"))
    feeds = [
        Link(given.get("href") or "", tidy(given.get("title") or "")[:MAX_ANCHOR], place=Place.FEED)
        for given in named
        if (given.get("type") or "").lower() in _FEED_TYPES
    ]
    return [feed for feed in feeds if not _COMMENTS.search(feed.anchor)]


def robots_rules(headers: str, meta: str) -> set[str]:
    """Returns the rules for all crawlers and for this one. In a header, `agent:` applies to the rules after it."""
    rules = {word for rule in meta.lower().split(",") if ":" not in rule for word in rule.replace(";", " ").split()}
    for header in headers.lower().splitlines():
        agent = AGENT
        for entry in header.split(","):
            rule = entry
            if (prefix := _AGENT_PREFIX.match(entry)) and prefix[1] not in _RULES_WITH_VALUES:
                agent, rule = prefix[1], entry[prefix.end() :]
            if agent == AGENT and ":" not in rule:
                rules.update(rule.split())
    return rules
