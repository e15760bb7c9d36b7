"""Decides which pages are rendered, and learns for each URL pattern whether that adds anything."""

import re
import zlib

from topiccrawl.crawling.context import Context
from topiccrawl.options import Rendering
from topiccrawl.policy.refusals import refusal_in
from topiccrawl.records import Gap, Kind, Page, Place
from topiccrawl.text.fingerprints import fingerprint
from topiccrawl.urls import route_of

# After so many renders in a row that added nothing, pages with that gap are no longer rendered. A shell is lost
# without the browser, so it takes more to give up on one, and one pattern of shells says nothing of another.
PATTERN_LIMITS = {Gap.SHELL: 5, Gap.ROWS: 2, Gap.POSSIBLE: 1}
HOST_LIMITS = {Gap.ROWS: 6, Gap.POSSIBLE: 3}
PROBE_EVERY = {Gap.SHELL: 8, Gap.ROWS: 32, Gap.POSSIBLE: 128}  # one page in so many is rendered all the same
NEW_TEXT, NEW_TEXT_SHARE = 60, 0.25  # characters, and their share of what was there: less is a clock or a counter
NEW_LINKS = 3

_NUMBER = re.compile(r"\d+")


def template_of(url: str) -> str:
    """A pattern for the URLs that are likely to share a template: the host, the first folder, and the depth."""
    _, _, host, *segments = url.partition("#")[0].partition("?")[0].split("/")
    folder = _NUMBER.sub("#", segments[0]) if len(segments) > 1 else ""
    return f"{host}/{folder}/{len(segments)}{'#' if _NUMBER.search(segments[-1]) else ''}{'?' if '?' in url else ''}"


def adds_content(plain: Page, rendered: Page) -> bool:
    """Whether rendering has brought text or links that the plain page lacks."""
    if rendered.kind is Kind.DOCUMENT:
        before = len(plain.text) if plain.kind is Kind.DOCUMENT else 0
        if not before or len(rendered.text) - before >= max(NEW_TEXT, NEW_TEXT_SHARE * before):
            return True
        if "{{" in plain.text and "{{" not in rendered.text:
            return True
        if plain.gap is not Gap.SHELL:
            return False  # links beside an article, such as recommendations, are not worth a browser for each page
    known = {link.url for link in plain.links}
    new = [link for link in rendered.links if link.url not in known and link.place is not Place.FRAME]
    if plain.gap is Gap.SHELL:
        return bool(new) or rendered.text != plain.text
    return len(new) >= NEW_LINKS or any(link.place is Place.PAGER for link in new)


class RenderChoice:
    """What it learns is in the shared counters: as for a trap, the number of pages in a row that gave nothing new."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def is_candidate(self, page: Page) -> bool:
        """Whether the arguments and the page's own signs speak for rendering it. A challenge is never solved."""
        is_wanted = page.gap or route_of(page.url) or self._context.options.render is Rendering.ALWAYS
        return bool(is_wanted) and not refusal_in(page)

    async def is_worthwhile(self, page: Page) -> bool:
        """Whether a candidate is rendered, given what rendering has added to pages like it."""
        if not (gap := self._gap_of(page)) or zlib.crc32(page.url.encode()) % PROBE_EVERY[gap] == 0:
            return True
        limits = _limits(page.url, gap)
        counts = await self._context.backend.counters.stale_counts(limits)
        return all(count < limits[key] for key, count in counts.items())

    async def record(self, page: Page, *, added: bool) -> None:
        """Learns from the rendering of a plain page."""
        for key in _limits(page.url, gap) if (gap := self._gap_of(page)) else ():
            await self._context.backend.counters.record_content(key, (), int(not added), fingerprint(key + page.url))

    def _gap_of(self, page: Page) -> Gap | None:
        """The page's gap, unless it is rendered whatever was learned."""
        return None if self._context.options.render is Rendering.ALWAYS or route_of(page.url) else page.gap


def _limits(url: str, gap: Gap) -> dict[str, int]:
    template = template_of(url)
    limits = {f"render {gap} {template}": PATTERN_LIMITS[gap]}
    if gap in HOST_LIMITS:
        limits[f"render {gap} {template.partition('/')[0]}"] = HOST_LIMITS[gap]
    return limits
