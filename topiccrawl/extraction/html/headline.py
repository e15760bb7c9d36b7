"""Finds the headline and the section of a page, without the site's name."""

import re
from itertools import accumulate, pairwise

from topiccrawl.extraction.html.layout import Layout, tidy

MAX_TITLE = 300
_SEPARATOR = re.compile(
    r"\s[-–—|·»:/]{1,2}\s|(?<![A-Za-z\d])_|_(?![A-Za-z\d])|\||(?<=[^\x00-\x7f])-{1,2}|-{1,2}(?=[^\x00-\x7f])"
)
_BRACKETED_SITE = re.compile(r"(.+) \[([^][]+)\]")  # as in "page [Name of the wiki]"
_DATE = re.compile(r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d|[A-Z][a-z]{2,8}\.? (?:\d\d?, )?\d{4}")
_NOT_WORD = re.compile(r"[\W_]+")
_BYLINE_REACH = 12  # lines of byline and buttons between a headline and its text
_MENU_REACH = 100  # lines between a headline and its text if menus, such as a language menu, are counted too
_SHORTEST_HEADLINE = 4  # Han characters
_LONGEST_UNCONFIRMED = 240  # bytes: a longer heading is a description written for search engines
_SECTIONS = 3  # so many `h1` in one text head its sections, and none of them is its headline
_SAME_START = 40  # letters: a heading that shares so many with the title may end differently
_HEADINGS = ("h1", "h2", "h3")


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text).lower()


def confirmed_headline(layout: Layout, title: str, meta: dict[str, str]) -> int | None:
    """Returns the line number of the first `h1`, or else `h2`, whose text is also in the page's title."""
    stated = _key(title[: 2 * MAX_TITLE] + meta.get("og:title", "")[: 2 * MAX_TITLE])
    for number, line in enumerate(layout.lines):
        if line.tag == "h1" and line.size >= 20 and not line.boilerplate and _key(line.text)[:_SAME_START] in stated:
            return number
    own = _key(_without_site(tidy(title[: 2 * MAX_TITLE]), ""))
    shown = (
        n for n, line in enumerate(layout.lines) if line.tag in ("h1", "h2") and not (line.linked or line.boilerplate)
    )
    return next((n for n in shown if _key(layout.lines[n].text) == own), None)


def find_headline(layout: Layout, span: range, title: str, meta: dict[str, str]) -> tuple[str, int | None]:
    """Returns the headline, and its line number if the page shows it. Prefers a line that is also in the title."""
    title, og_title = tidy(title[: 2 * MAX_TITLE]), tidy(meta.get("og:title", "")[: 2 * MAX_TITLE])
    site = _key(meta.get("og:site_name", ""))
    if (parts := _BRACKETED_SITE.fullmatch(title)) and _is_logo(layout, parts[2]):
        title, site = parts[1], _key(parts[2])
    site = site or _site_above_headline(layout, title)
    stated = [_key(text) for text in (title, og_title) if text]
    own = _without_site(og_title or title, site)
    own_key = _key(own)
    title_prefixes = set(accumulate(map(_key, _SEPARATOR.split(title))))  # the title up to each separator
    first_prose = next((n for n in span if layout.lines[n].size > 90 and layout.lines[n].tag[0] != "h"), span.start)
    if layout.fields:
        first_prose = span.start  # a class may have no long paragraph above its summaries
    h1_heads_sections = sum(layout.lines[n].tag == "h1" for n in span) >= _SECTIONS
    best, best_score = None, 0.0
    for number, line in enumerate(layout.lines[: span.stop]):
        heading = line.tag in _HEADINGS
        if len(line.text) > MAX_TITLE or not (heading or (len(line.text) > 5 and line.text[:6] in title)):
            continue
        key = _key(line.text)
        if not key or key == site:
            continue
        score = 0.0
        if any(key in text for text in stated) and len(key) >= 0.6 * len(own_key):
            score = 2 + heading + min(len(key), 60) / 20 - (3 if line.linked and len(key) < 8 else 0)
        is_plain = (
            heading and 2 * line.linked < line.size and not line.boilerplate and line.size <= _LONGEST_UNCONFIRMED
        )
        if is_plain and _is_just_above(layout, number, first_prose):
            # A heading just above the text may differ from the title, unless the title is a headline itself.
            is_long = len(key) >= 8 or 2 * len(key) >= len(own_key)
            if line.tag == "h1" and (key in title_prefixes or (is_long and not h1_heads_sections)):
                score += 3.5
            elif len(key) > len(own_key) < 8 and first_prose >= number and not h1_heads_sections:
                score += 1
        elif is_plain and line.tag == "h1" and key in title_prefixes:
            # A table of contents or an infobox separates the heading from the text.
            score += 3.5 if number in span or _is_logo(layout, own) else 1
        if score > best_score:
            best, best_score = number, score
    # Some sites give every page of a column the column's name as its title.
    if best_score < 3 or (best is not None and len(layout.lines[best].text) < 8 and layout.lines[best].tag != "h1"):
        dated = _heading_over_byline(layout, first_prose)
        best = best if dated is None else dated
    return (own[:MAX_TITLE], None) if best is None else (layout.lines[best].text, best)


def find_section(title: str, headline: str) -> str:
    """Returns `Football` for a title such as `Headline | Football | Site` or `Site | Football | Headline`."""
    parts = [part.strip() for part in _SEPARATOR.split(tidy(title[: 2 * MAX_TITLE])) if _key(part)]
    own = _key(headline)
    if len(parts) > 2 and _key(parts[-1]) in own and _key(parts[0]) not in own:
        parts.reverse()
    return " | ".join(part for part in parts[1:-1] if _key(part) not in own)


def _is_logo(layout: Layout, name: str) -> bool:
    """Whether the page shows the name as a link, as it does with the name of its site."""
    return any(anchor.text == name for anchor in layout.anchors)


def _site_above_headline(layout: Layout, title: str) -> str:
    """Returns the key of the title's last part, if that part is a linked heading above an `h1` with the first part."""
    first, *others = map(_key, _SEPARATOR.split(title))
    is_logo = False
    for line in layout.lines if others else ():
        if line.tag in _HEADINGS and line.linked:
            is_logo = is_logo or _key(line.text) == others[-1]
        elif is_logo and line.tag == "h1" and _key(line.text).endswith(first):
            return others[-1]
    return ""


def _heading_over_byline(layout: Layout, first_prose: int) -> int | None:
    """Returns a heading of any level that has a dated line between it and the text."""
    is_dated = False
    for number in range(min(first_prose, len(layout.lines)) - 1, max(first_prose - _BYLINE_REACH, 0) - 1, -1):
        line = layout.lines[number]
        if is_dated and line.tag[0] == "h" and line.tag[1].isdigit():
            is_headline = not (line.linked or line.boilerplate) and 20 <= line.size <= _LONGEST_UNCONFIRMED
            return number if is_headline else None
        is_dated = is_dated or bool(_DATE.search(line.text))
    return None


def _is_just_above(layout: Layout, heading: int, first_prose: int) -> bool:
    if not -2 <= first_prose - heading <= _MENU_REACH:
        return False
    return sum(not line.boilerplate for line in layout.lines[heading:first_prose]) <= _BYLINE_REACH


def _without_site(title: str, site: str) -> str:
    """Removes the section and the site from a title, by cutting it after its longest part or at an underscore."""
    cuts = [(0, 0), *(match.span() for match in _SEPARATOR.finditer(title)), (len(title), len(title))]
    parts = [(before[1], after[0]) for before, after in pairwise(cuts)]
    parts = [part for part in parts if _key(title[slice(*part)]) not in ("", site)]
    if not parts:
        return title
    longest = max(end - start for start, end in parts)
    end = next(end for start, end in parts if end - start >= 0.6 * longest)
    if (cut := title.find("_", parts[0][0], end)) >= parts[0][0] + _SHORTEST_HEADLINE and not title[cut - 1].isascii():
        end = cut
    return title[parts[0][0] : end].strip()
