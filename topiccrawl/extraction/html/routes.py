"""Tells a rendered page's links to routes, such as `#/guide`, from its links to sections."""

from urllib.parse import parse_qsl, unquote

from selectolax.lexbor import LexborHTMLParser

from topiccrawl.extraction.html.limits import MAX_LINKS
from topiccrawl.urls import resolve, resolve_route, route_of


def settle_routes(tree: LexborHTMLParser, url: str) -> None:
    """Makes each link to a route absolute, and each link to a part of this route an ordinary link to a section.

    A router may name a section in a parameter, as in `#/guide?id=install`. One that does so for a heading of this
    page does so in all its links. Only that route leads to the heading, so it becomes the heading's id.
    """
    base_tag = tree.css_first("base[href]")
    base = (base_tag and resolve(base_tag.attributes["href"] or "", url)) or url
    nodes = tree.css("a[href*='#/'], a[href*='#!']")[:MAX_LINKS]
    targets = [(node, target) for node in nodes if (target := resolve_route(node.attributes["href"] or "", base))]
    if not targets:
        return
    headings = {node.id: node for node in reversed(tree.css(":is(h1, h2, h3, h4, h5, h6)[id]"))}
    naming = {
        name
        for _, target in targets
        for name, value in parse_qsl(route_of(target).partition("?")[2])
        if value in headings and not value.isdigit()
    }
    routes: dict[str, str] = {}
    for node, target in targets:
        path, _, query = route_of(target).partition("?")
        path = path.replace("/./", "/")  # a router writes this for a relative link
        pairs = query.split("&") if query else []
        kept = "&".join(pair for pair in pairs if pair.partition("=")[0] not in naming)
        page = resolve_route(f"{target.partition('#')[0]}#{path}{'?' if kept else ''}{kept}") or target
        section = next((value for name, value in parse_qsl(query) if name in naming and value in headings), None)
        is_in_heading = node.parent is not None and node.parent.id == section
        is_here = page == url or is_in_heading
        node.attrs["href"] = f"#{section}" if section and is_here else page
        if section and is_here:
            routes[section] = unquote(f"{path}?{query}")
    for section, route in routes.items():
        headings[section].attrs["id"] = route
