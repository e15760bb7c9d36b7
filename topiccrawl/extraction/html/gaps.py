"""Finds the signs that a script has yet to fill in a page's text or rows."""

import re
from collections.abc import Collection

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.html.markup import Markup
from topiccrawl.records import TITLE_ANCHOR_BYTES, Gap, Kind, Link, Place

# The whole label of a control that shows further rows. The browser's scripts use it too, so it is valid JavaScript.
MORE_LABEL = (
    r"[\s+<>«»‹›→↓.…]*(?:(?:点击|點擊|继续|繼續)?(?:加载|加載|載入|载入|查看|显示|顯示|展开|浏览)更多[^\s，。]{0,4}"
    r"|[下后後]一?[页頁]|(?:load|show|view|see) (?:\d+ )?(?:more|older)"
    r"(?: (?:articles|entries|items|news|posts|results|stories))?"
    r"|(?:more|older) (?:articles|entries|items|news|posts|results|stories)|(?:go to )?next(?: page)?)[\s+<>«»‹›→↓.…]*"
)

_SHELL_TEXT = 400  # bytes outside links and menus: a name, a notice and a line of small print
_TEASER = 1500  # bytes: a document with more has its text
_SHELL_TITLES, _FEW_TITLES, _MANY_TITLES = 3, 10, 40  # linked titles outside the menus
_MENU_LINKS = 30  # links that are not marked as a menu, and still may be one
_MOST_CANDIDATES = 200  # elements that are looked at

_MORE = re.compile(MORE_LABEL, re.IGNORECASE)
_CONTROLS = (
    "button, a:not([href]), a[href=''], a[href^='#'], a[href^='javascript:' i], [class*=more i]:not(a), "
    "[id*=more i]:not(a), [class*=next i]:not(a)"
)
_ENDLESS = (
    "[class*=infinite i], [class*=loadmore i], [class*=load-more i], [class*=sentinel i], [id*=sentinel i], "
    "[hx-trigger*=revealed], [hx-trigger*=intersect], [x-intersect], [v-infinite-scroll], [infinite-scroll]"
)
_MOUNTS = "#app, #root, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-view], [ui-view], router-view, main"
_HOLDERS = ":is(div, section, ul, ol, table):is([id], [class]), article, tbody"
_HOLDER_NAME = re.compile(
    r"(?<![a-z])(?:app|root|main|feed|rows|posts|news|view|data|zoom)(?![a-z])|list|result|article|content|items|detail"
)
_OTHER_NAME = re.compile(r"(?<![a-z])ads?(?![a-z])|comment|search|suggest|share|modal|dialog|menu|nav|tag|toast|clear")
_LOADING = re.compile(
    r"\W{0,9}(?:(?:please wait\W{0,3})?loading.{0,24}|.{0,8}(?:加载|載入|加載)中?.{0,12})?", re.IGNORECASE
)
_PLACEHOLDER = re.compile(r"\{\{ ?[\w$.]{1,60}[^{}]{0,40}\}\}")
_CODE_TYPES = ("", "module", "text/javascript", "application/javascript", "text/babel")


def find_gap(markup: Markup, kind: Kind, text: str, links: Collection[Link], *, faint: bool = False) -> Gap | None:
    """What seems to be missing from a page with this main text and these links.

    The `faint` signs take a slow search, and matter only to a crawl that has a browser.
    """
    if kind is Kind.NEEDS_JAVASCRIPT:
        return Gap.SHELL
    is_list = kind is Kind.LIST
    if not (is_list or (kind is Kind.DOCUMENT and len(text[:_TEASER].encode()) < _TEASER)):
        return None
    tree, own_places = markup.tree, (Place.LIST, Place.TEXT)
    own = [link for link in links if link.place in own_places]
    titles = sum(len(link.anchor.encode()) >= TITLE_ANCHOR_BYTES for link in own)
    is_sparse = titles < _SHELL_TITLES and len(own) < _MENU_LINKS
    if not (is_list or is_sparse or faint):
        return None
    if not any((tag.attributes.get("type") or "").lower() in _CODE_TYPES for tag in tree.tags("script")):
        return None
    is_searched = is_sparse or (faint and titles < _MANY_TITLES)
    gap = _unfilled(markup, titles, len(own), is_list=is_list, faint=faint) if is_searched else None
    if gap is Gap.SHELL or not is_list or Place.PAGER in {link.place for link in links}:
        return gap
    has_more = tree.css_first(_ENDLESS) or any(map(_shows_more, tree.css(_CONTROLS)[:_MOST_CANDIDATES]))
    return Gap.ROWS if has_more else gap


def awaits_content(tree: LexborHTMLParser) -> bool:
    """Whether the page has a place for content with nothing in it."""
    return any(map(_is_empty, tree.css(_MOUNTS)[:_MOST_CANDIDATES])) or _has_empty_holder(tree)


def _unfilled(markup: Markup, titles: int, links: int, *, is_list: bool, faint: bool) -> Gap | None:
    """The gap of a page that has a place for content with nothing in it, or that shows next to nothing."""
    tree = markup.tree
    lines = [line for line in markup.layout.lines if not line.boilerplate]
    size = sum(line.size - line.linked for line in lines)
    is_bare = titles < _SHELL_TITLES and links < _MENU_LINKS and size < _SHELL_TEXT
    if not (is_bare or is_list or faint):
        return None
    has_placeholders = any("{{" in line.text and line.tag != "pre" and _PLACEHOLDER.search(line.text) for line in lines)
    has_empty_mount = any(map(_is_empty, tree.css(_MOUNTS)[:_MOST_CANDIDATES]))
    if not (has_empty_mount or has_placeholders or _has_empty_holder(tree)):
        return Gap.POSSIBLE if is_bare and is_list and not titles and links < _FEW_TITLES else None
    if is_bare and (is_list or has_empty_mount or has_placeholders):
        return Gap.SHELL
    return Gap.ROWS if is_list and titles < _SHELL_TITLES and links < _MENU_LINKS else Gap.POSSIBLE


def _has_empty_holder(tree: LexborHTMLParser) -> bool:
    for node in tree.css(_HOLDERS)[: 5 * _MOST_CANDIDATES]:
        name = f"{node.id or ''} {node.attrs.get('class') or ''}".lower()
        is_for_content = node.tag in ("article", "tbody") or (node.id and node.tag == "ul") or _HOLDER_NAME.search(name)
        if is_for_content and not _OTHER_NAME.search(name) and _is_empty(node):
            return True
    return False


def _is_empty(node: LexborNode) -> bool:
    """Whether an element shows nothing but a notice that it is loading."""
    text = ""
    for number, inner in enumerate(node.traverse(include_text=True)):
        if number > _MOST_CANDIDATES or inner.tag in ("a", "iframe", "video", "input") or len(text) > _SHELL_TEXT:
            return False
        if inner.tag == "img" and "load" not in (inner.attrs.get("src") or ""):
            return False
        if inner.is_text_node and inner.parent and inner.parent.tag not in ("script", "style", "noscript"):
            text += (inner.text_content or "").strip()
    return bool(_LOADING.fullmatch(text))


def _shows_more(control: LexborNode) -> bool:
    """Whether an element says that it shows further rows, and only a script can do so."""
    label = control.text(strip=True) or control.attrs.get("aria-label") or control.attrs.get("title") or ""
    if len(label) > _MOST_CANDIDATES or not _MORE.fullmatch(label) or "disabled" in control.attrs:
        return False
    if re.search("carousel|slide|swiper|slick|owl", control.attrs.get("class") or ""):
        return False
    link = control.parent if control.parent and control.parent.tag == "a" else control.css_first("a[href]")
    return link is None or (link.attrs.get("href") or "#").lower().startswith(("#", "javascript:"))
