"""Tells when a URL pattern has stopped yielding unseen text: calendars, endless paths and facets."""

import re
import zlib

from topiccrawl.policy.useless import is_useless
from topiccrawl.records import Kind, Page, Place
from topiccrawl.text.fingerprints import fingerprint

# After this many stale pages in a row, a stale page's links are not followed.
STALE_COUNT = 5
# After this many, the pattern's waiting URLs are skipped too, but for one in PROBE_EVERY, which can reset the count.
DEAD_COUNT = 15
PROBE_EVERY = 16
RETRIES = 3  # of a stale pattern's skipped URLs, in each later run
MOST_PARAMETERS = 3  # longer queries share one pattern, so that facets do not make a pattern for each choice
FINGERPRINTS = 32
LONG_PAGE = 12  # clauses
PATH_SEGMENTS = 4  # deeper paths share one pattern, so that an endless path has an end
READ_CHARACTERS = 8_000

_CLAUSE = re.compile(r"[^\n。！？；，!?;,]{4,}")
# Days, years and page numbers. Longer figures and decimals are what a daily report has to say.
_COUNTER = re.compile(r"\d(?<![\d.]\d)\d{0,3}(?!\d|\.\d)")
_NUMBER = re.compile(r"\d+")
_COMMAND = re.compile(r"(?:action|act|ac|do|op|mod|mode|task|method|view|[acm])=[a-z_]{1,24}", re.IGNORECASE)
_CALENDAR_WORD = re.compile(
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|(?:星期|周)[一二三四五六日天]|[一二三四五六七八九十]{1,2}月"
)


def pattern_of(url: str) -> str:
    """The family of a URL: its folders with numbers masked, and for a query the script and the query's shape."""
    address, _, query = url.partition("?")
    _, _, host, *segments = address.split("/")
    if len(segments) > PATH_SEGMENTS + 1:
        segments[2:] = ["**"]
    elif not query and not _NUMBER.search(segments[-1]):
        # Named pages are told apart: that five of them are alike says nothing about the sixth.
        return address
    path = "/".join("#" if _NUMBER.search(segment) and len(segment) > 16 else segment for segment in segments)
    return f"{host}/{_NUMBER.sub('#', path)}{_shape_of(query) if query else ''}"


def _shape_of(query: str) -> str:
    """A query's commands, the names of its ids, and a star for each other parameter. A lone one keeps its name."""
    pairs = query.split("&")
    commands = {pair for pair in pairs if _COMMAND.fullmatch(pair)}
    names = [_NUMBER.sub("#", pair.partition("=")[0]) if "=" in pair else "*" for pair in pairs if pair not in commands]
    if len(names) > 1:
        names = sorted((name if name.lower().endswith("id") else "*" for name in names), reverse=True)
    return "?" + "&".join([*sorted(commands), *names[:MOST_PARAMETERS]])


def fingerprints_of(page: Page) -> list[int]:
    """A sample of the page's clauses, apart from their dates and counters. An error page has none."""
    if page.kind not in (Kind.DOCUMENT, Kind.LIST):
        return []
    text = page.text if page.kind is Kind.DOCUMENT else "\n".join([*(link.anchor for link in page.links), page.text])
    if any(link.place is Place.EMBEDDED for link in page.links):
        text = f"{page.title}\n{text}"  # notices around files may differ in nothing else
    clauses = _CLAUSE.findall(_COUNTER.sub("", text[:READ_CHARACTERS]))
    sample = sorted(set(clauses), key=lambda clause: zlib.crc32(clause.encode(errors="replace")))[:FINGERPRINTS]
    # An old revision or a print view must not make the page itself look stale, so its text is counted apart.
    prefix = "view " if is_useless(page.url) else ""
    return [fingerprint(prefix + _CALENDAR_WORD.sub("", clause.lower())) for clause in sample]


def least_new(fingerprints: list[int]) -> int:
    """How many unseen clauses make a page fresh. On a long page, a single one may be a clock or an echoed URL."""
    return 2 if len(fingerprints) >= LONG_PAGE else 1


def is_cut_off(url: str, stale_count: int) -> bool:
    """Whether a waiting URL is skipped, given its pattern's stale count."""
    return stale_count >= DEAD_COUNT and zlib.crc32(url.encode()) % PROBE_EVERY != 0
