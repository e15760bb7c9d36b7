"""Limits on the size and complexity of a page, so that no single page can stall a crawl."""

import re
from collections import Counter, defaultdict

import numpy as np

from topiccrawl.errors import CrawlError

MAX_TAGS = 200_000
MAX_NESTING = 2_000  # the parser's work for each tag grows with the depth
MAX_LINKS = 20_000
MAX_ATTRIBUTES = 1_000  # on one tag: the parser compares each attribute with all earlier ones
MAX_REOPENED = 1_500_000  # tags times unclosed formatting elements, which the parser copies into every later block
_FEW_TAGS = 15_000  # this many tags are parsed quickly, however deeply they are nested
LARGE_BYTES, LARGE_TAGS = 700_000, 30_000
MOST_COMPARISONS = 1_000_000_000  # comparisons of attribute names; this many take under two seconds
_FEW_BYTES = 100_000  # a page this small cannot need that many comparisons
_ENDS_OF_NAMES = bytes.maketrans(b"/\"'>", b"    ")
_WORD_BITS = bytes(not bytes([byte]).translate(_ENDS_OF_NAMES).isspace() for byte in range(256))
_LONG = 2 * MAX_ATTRIBUTES  # characters: a shorter tag cannot have too many attributes

_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]{0,30})")
_FORMATTING_NAMES = "(?i:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)"
_FORMATTING = re.compile(rf"<(/?)({_FORMATTING_NAMES})(?=[\s/>])([^<>]{{0,200}})")
_STYLED = re.compile(rf"<(?=[bcefinstuBCEFINSTU]){_FORMATTING_NAMES}[\s/][^<>]{{1,200}}")
_LONG_TAG = re.compile(rf"<[a-zA-Z][^<>]{{{_LONG},}}")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
# Void elements, and elements that are closed by the next start tag of the same name.
_NEVER_NESTED = frozenset(
    """a area base br col dd dt embed frame hr img input li link meta option p param source tbody td th tr track
    wbr""".split()  # noqa: SIM905
)


class PageRefused(CrawlError):  # noqa: N818
    """A page exceeds a limit. The message says which one."""


def may_be_slow(body: bytes) -> bool:
    """Whether a page should be parsed in the process pool, under a time limit, so that it delays no other page.

    Only a parser can distinguish attributes from text. So the estimate treats every word as an attribute that is
    compared with all the others.
    """
    if len(body) > LARGE_BYTES or body.count(b"<") > LARGE_TAGS:
        return True
    if len(body) <= _FEW_BYTES:
        return False
    bits = np.frombuffer(body.translate(_WORD_BITS), np.uint8)
    words = int(np.count_nonzero(bits[1:] > bits[:-1])) + 1
    return words**2 > MOST_COMPARISONS and words * len(set(body.translate(_ENDS_OF_NAMES).split())) > MOST_COMPARISONS


def check_markup(html: str) -> None:
    """Raises PageRefused, without parsing, for HTML that would be slow to parse."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise PageRefused(f"the page has more than {MAX_TAGS:,} tags")
    for tag in _long_tags(html):
        if len(_QUOTED.sub(" ", tag[0]).split()) > MAX_ATTRIBUTES and not _in_script(html, tag.start()):
            raise PageRefused(f"a tag of the page has more than {MAX_ATTRIBUTES:,} attributes")
    allowed = MAX_REOPENED / max(tags, 1)
    # The first two tests are fast upper bounds for the slow third one.
    if tags / 4 > allowed and len(set(_STYLED.findall(html))) > allowed and _most_unclosed(html) > allowed:
        raise PageRefused("the page leaves too many formatting elements unclosed")
    if tags > _FEW_TAGS:
        _check_open_tags(html)


def check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise PageRefused(f"the page nests elements more than {MAX_NESTING:,} deep")


def _long_tags(html: str) -> list[re.Match[str]]:
    """Finds the very long tags. Such a tag is the last to start in its chunk of the page, so only those are checked."""
    starts = (html.rfind("<", chunk, chunk + _LONG) for chunk in range(0, len(html), _LONG))
    return [tag for start in starts if start >= 0 and (tag := _LONG_TAG.match(html, start))]


def _most_unclosed(html: str) -> int:
    """Returns the largest number of different formatting tags that are open at once.

    Identical tags count once, because the parser keeps only three of them.
    """
    stacks: defaultdict[str, list[str]] = defaultdict(list)
    counts: Counter[tuple[str, str]] = Counter()
    most = 0
    for closing, written, attributes in _FORMATTING.findall(html):
        name = written.lower()
        if not closing:
            stacks[name].append(attributes)
            counts[name, attributes] += 1
            most = max(most, len(counts))
        elif stacks[name]:
            last = name, stacks[name].pop()
            counts[last] -= 1
            if not counts[last]:
                del counts[last]
    return most


def _in_script(html: str, position: int) -> bool:
    """Whether the position is in a script, where `a<b` is not a tag. It is if the next script tag is a closing one."""
    following = re.compile(r"<(/?)script", re.IGNORECASE).search(html, position)
    return bool(following and following[1])


def _check_open_tags(html: str) -> None:
    open_tags: list[str] = []
    counts: dict[str, int] = {}
    for closing, written in _TAG.findall(html):
        name = written.lower()
        if name in _NEVER_NESTED:
            continue
        if not closing:
            open_tags.append(name)
            counts[name] = counts.get(name, 0) + 1
            check_depth(len(open_tags))
        elif counts.get(name):
            while (last := open_tags.pop()) != name:
                counts[last] -= 1
            counts[name] -= 1
