"""Recognises the URLs of an article that is split over several pages."""

import re
from dataclasses import replace

from topiccrawl.records import Kind, Page, Place

_IN_PATH = re.compile(r"(?:[_-]p?|/page/?|/p|(?<=[^\d/])/(?=\d\d?/?$))(\d{1,2})(?=(?:\.[a-z]{3,5}|/)?$)")
_IN_QUERY = re.compile(r"(?:^|&)(?:page|pageno|pagenum|pg|pn)=(\d{1,2})(?=&|$)", re.IGNORECASE)
_BARE = re.compile(r"(?<!/page)/\d\d?/?$")
_PAGE_MARK = re.compile(
    r"[(（\[] ?\d{1,2}(?: ?/ ?\d{1,2})? ?[)）\]]|第.{1,3}[页頁]|continued|^续$|page \d+(?: of \d+)?|_\d\d?$|\W"
)
SAME_OPENING = 20  # bytes of a headline that a further page may add to
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)）」]*$")
SHORT_PAGE = 300  # characters: so few can be outweighed by a menu, and a list with excerpts has more


def split_part(url: str) -> tuple[str, int | None]:
    """The URL without its page number, and that number if it has one."""
    path, _, query = url.partition("?")
    if match := _IN_QUERY.search(query):
        query = (query[: match.start()] + query[match.end() :]).lstrip("&")
    elif match := _IN_PATH.search(path):
        path = path[: match.start()] + path[match.end() :]
    return (f"{path}?{query}" if query else path), int(match[1]) if match else None


def first_page_urls(url: str) -> tuple[str, ...]:
    """The URLs that the first page of this page's article may have. A pager does not always name it."""
    stem = split_part(url)[0]
    path, mark, query = url.partition("?")
    match = _IN_QUERY.search(query) or _IN_PATH.search(path)
    offset = len(path + mark) if match and match.re is _IN_QUERY else 0
    numbered = [f"{url[: offset + match.start(1)]}1{url[offset + match.end(1) :]}"] if match else []
    return stem.rstrip("/"), f"{stem.rstrip('/')}/", *numbered


def position_of(url: str, part: int) -> int:
    """Sorts an article's pages. The URL decides, since not every page shows whether `_1` is the first or the second."""
    number = split_part(url)[1]
    return part if number is None else number + 1


def is_one_headline(one: str, other: str) -> bool:
    """Whether two pages can be of one article: their headlines differ only by a page's number, or by an addition."""
    shorter, longer = sorted((_PAGE_MARK.sub("", title.lower()) for title in (one, other)), key=len)
    is_opening = longer.startswith(shorter) and not longer[len(shorter) :].isdigit()
    return shorter in ("", longer) or (is_opening and len(shorter.encode()) >= SAME_OPENING)


def as_further_page(page: Page) -> Page:
    """A page that an article's pager leads to. With no pager of its own, as on a last page, its URL places it."""
    stem, number = split_part(page.url)
    if page.series or number is None or not (page.kind is Kind.DOCUMENT or _is_short_prose(page)):
        return page
    *_, parts = find_series(page.url, {link.url: link.anchor for link in page.links if link.place is Place.PAGER})
    links = tuple(link._replace(place=Place.PART) if link.url in parts else link for link in page.links)
    return replace(page, kind=Kind.DOCUMENT, links=links, series=stem, part=number)


def _is_short_prose(page: Page) -> bool:
    """Whether a page passes for a list only because the article has few sentences left."""
    lines = page.text.split("\n")
    is_short = page.kind is Kind.LIST and len(page.text) < SHORT_PAGE
    return is_short and any(map(_SENTENCE_END.search, lines)) and not any(link.anchor in lines for link in page.links)


def find_series(url: str, pager: dict[str, str]) -> tuple[str | None, int, set[str]]:
    """Returns the URL of the article's first page, this page's number, and the URLs of the other pages.

    `pager` maps the URL of each pager link to its anchor text.
    """
    stem, number = split_part(url)
    parts = {}
    for target in pager:
        target_stem, target_number = split_part(target)
        if target_stem.rstrip("/") == stem.rstrip("/") and target != url:
            parts[target] = target_number
    unnumbered = next((target for target in parts if parts[target] is None), None)
    # `/news/2` follows `/news/1` as another article. Only `/name/2/` follows `/name/` as its second page.
    if not parts or (_BARE.search(url) and number is not None and not unnumbered):
        return None, 1, set()
    if number is None:
        return url, 1, set(parts)
    numbered_one = next((target for target in parts if parts[target] == 1), None)
    if unnumbered:
        # Some sites number from zero, so that `_1` is the second page. The anchor texts show this.
        from_zero = number == 1 or any(n is not None and pager[target] == str(n + 1) for target, n in parts.items())
        return unnumbered, number + from_zero, set(parts)
    if number == 1:
        return url, 1, set(parts)
    return numbered_one or stem, number, set(parts)
