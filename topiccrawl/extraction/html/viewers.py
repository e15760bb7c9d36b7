"""Finds the files that a page shows in itself: embedded, named in a script, or behind a viewer."""

import re
from collections.abc import Sequence
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from topiccrawl.records import Link, Place
from topiccrawl.urls import MAX_URL_LENGTH, is_media, resolve

_MOST_MENTIONS = 200  # of ".pdf" that are looked at; a page with more lists files, and does not show one
_MOST_SHOWN = 3  # a page that names more files is a list of them
_MOST_ATTRIBUTES = 5  # different names of attributes, each of which takes a walk over the page
_PDF = re.compile(r"\.(?:pdf|PDF)(?![\w.])")
_FILE = re.compile(r"(?:https?:/|\.{0,2})/[^?#]+\.(?:pdf|docx?|xlsx?|pptx?)(?:[?#].*)?", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s([a-z][\w-]{0,30})=["']?[^"'<>=]*+(?:=[^"'<>\s]*+)?$""", re.IGNORECASE)
_NOT_A_SOURCE = re.compile(r"href|content|accept|alt|action|on\w+|.*(?:title|name|label|text|download).*")
_REST_OF_STRING = re.compile(r"""(?:[?#][^"'`\s]{0,500})?["'`](?!\s{0,3}\+)""")
_SHOWS = re.compile(r"(?:embed|getdocument|src|url|file|path|open|view|show|load|pdf)\w{0,10}\W{1,5}$", re.IGNORECASE)
_MAY_VIEW = re.compile(r"view|pdf|read|embed|show", re.IGNORECASE)
_ONLY_VIEWS = re.compile(r"viewer|pdf\.?js|/gview|/op/(?:embed|view)\.aspx|\.s?html?$", re.IGNORECASE)


def embedded_files(tree: LexborHTMLParser, html: str) -> list[str]:
    """Returns the unresolved URLs of the PDF files, or of their viewers, that the page names other than in a link."""
    found = [
        given.get("src") or given.get("data") or ""
        for name in ("embed", "object", "iframe")
        for given in (tag.attributes for tag in tree.tags(name))
        if (given.get("type") or "").lower() == "application/pdf" or "/viewer.html?file=" in (given.get("src") or "")
    ]
    if mentions := [match.start() for match in islice(_PDF.finditer(html), _MOST_MENTIONS)]:
        tags = (html[max(0, at - MAX_URL_LENGTH) : at].rpartition("<")[2] for at in mentions)
        names = {match[1].lower() for tag in tags if ">" not in tag and (match := _ATTRIBUTE.search(tag))}
        for name in islice((name for name in sorted(names) if not _NOT_A_SOURCE.fullmatch(name)), _MOST_ATTRIBUTES):
            values = ((tag.attributes.get(name) or "").strip() for tag in tree.css(f"[{name}]:not(a, img, option)"))
            found += (v for v in values if _is_address(v) and ("/" in v or name != "value"))
        found += _in_script("\n".join(tag.text() for tag in tree.tags("script")))
    return list(dict.fromkeys(filter(None, found)))


def _is_address(text: str) -> bool:
    return len(text) <= MAX_URL_LENGTH and bool(_PDF.search(text, 1)) and set(text).isdisjoint('<>{}*|"\\\n')


def _in_script(script: str) -> list[str]:
    """The strings that are the whole URL of a PDF. A name without a folder counts only where something shows it."""
    found = []
    script = script.replace("\\/", "/").replace("\\u002F", "/").replace('\\"', '"')
    for match in islice(_PDF.finditer(script), _MOST_MENTIONS):
        if rest := _REST_OF_STRING.match(script, match.end()):
            window = script[max(0, match.start() - MAX_URL_LENGTH) : match.start()]
            before, quote, start = window.rpartition(rest[0][-1])
            href, before = start + match[0] + rest[0][:-1], before[-40:].rstrip()
            is_whole = quote and start and not before.lower().rstrip("\"':= ").endswith(("+", "name"))
            if is_whole and _is_address(href) and ("/" in href or _SHOWS.search(before)):
                found.append(href)
    return found


def add_files(links: dict[str, Link], embedded: Sequence[str], url: str, title: str, *, has_text: bool) -> None:
    """Adds the files that the page embeds, and those that the viewers among its links show.

    On a page with little text of its own, the embedded files are its content.
    """
    shown = dict.fromkeys(filter(None, (_viewed_file(url), *embedded)))
    is_content = not has_text and len(shown) <= _MOST_SHOWN
    for target in shown:
        link = links.get(target) or Link(target, place=Place.FRAME)
        if is_content:
            link = link._replace(place=Place.EMBEDDED, anchor=title if len(shown) == 1 else link.anchor)
        if target != url and not is_media(target):
            links[target] = link
    for link in [link for link in links.values() if "?" in link.url]:
        if (file := _viewed_file(link.url)) and file != url:
            if _ONLY_VIEWS.search(link.url.partition("?")[0]):
                del links[link.url]
            if not is_media(file) and (file not in links or link.place is Place.EMBEDDED):
                links[file] = link._replace(url=file)


def _viewed_file(url: str) -> str | None:
    """The file that a viewer's URL, such as `viewer.html?file=a.pdf`, names. A download script is no viewer."""
    path, _, query = url.partition("?")
    if path.endswith("/viewer.html") and query.startswith("file="):  # PDF.js, whose file may come from a script
        return resolve(unquote(query[5:].partition("&")[0]), url)
    if "." not in query or not _MAY_VIEW.search(path):
        return None
    values = (unquote(pair.partition("=")[2]) for pair in query.split("&"))
    return next((resolve(value, url) for value in values if _FILE.fullmatch(value)), None)
