"""Finds the publication date of a page."""

import re
from datetime import date

from topiccrawl.extraction.html.markup import Markup

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATE_FORMATS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![\d/]){_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?:(?!\d)|(?=\d\d:))",
        rf"\b{_MONTH} {_DAY},? {_YEAR}\b",
        rf"\b{_DAY} (?:of )?{_MONTH},? {_YEAR}\b",
    )
]
_META_NAMES = tuple(
    """article:published_time og:published_time datepublished pubdate publishdate publish_date publish-date
    firstpublishedtime citation_publication_date dc.date.issued dcterms.issued dc.date parsely-pub-date date""".split()  # noqa: SIM905
)
_JSON_LD_DATE = re.compile(r'"datePublished"\s{0,3}:\s{0,3}"([^"]{8,40})"')
_LABEL = re.compile(r"发布|發[布佈表]|发表|发稿|来源|published|posted", re.IGNORECASE)
_TIMESTAMP = re.compile(r"[\d年月日/.-]{8,11} ?\d\d:\d\d")
_PLAIN_LABEL = re.compile(r"(?:发布|發[布佈表]|发表)(?:时间|時間|日期) ?[:：]|Published(?: on|:) ")
_OTHER_DATE = re.compile(r"©|copyright|今天|today|注册|截止|joined|(?:updated|modified|更新)\D{0,8}$", re.IGNORECASE)
_LONGEST_BYLINE = 100  # characters
_BYLINE_LINES = 8


def parse_date(text: str) -> str | None:
    """Returns the first full date in the text, as YYYY-MM-DD. Ambiguous formats such as 3/5/2024 are ignored."""
    matches = filter(None, (pattern.search(text) for pattern in _DATE_FORMATS))
    match = min(matches, key=lambda found: found.start(), default=None)
    if match is None or _OTHER_DATE.search(text[: match.start()]):
        return None
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"].casefold()) + 1
    try:
        return date(int(match["year"]), month, int(match["day"])).isoformat()
    except ValueError:
        return None


def byline(markup: Markup) -> list[str]:
    """Returns the short lines under the headline and near the start of the text, the most likely byline first."""
    start = markup.span.start
    top = start if markup.headline is None else markup.headline
    numbers = [*range(top, top + _BYLINE_LINES), *range(start + 2, max(top - 3, start - _BYLINE_LINES), -1)]
    lines = [markup.layout.lines[n] for n in dict.fromkeys(numbers) if 0 <= n < len(markup.layout.lines)]
    return [
        line.text
        for line in lines
        if len(line.text) <= _LONGEST_BYLINE
        and line.text != markup.title
        and "。" not in line.text
        and (line.linked < 0.6 * line.size or line.size < 24 or _LABEL.search(line.text) or _TIMESTAMP.match(line.text))
    ]


def find_date(markup: Markup) -> str | None:
    """Looks for the date in the byline, then in the metadata, then on a labelled line after the text."""
    shown = [text for text in byline(markup) if not text.endswith(".") and "，" not in text]
    json_ld = (tag.text() for tag in markup.tree.css('script[type="application/ld+json"]'))
    marked = markup.tree.css("time[pubdate], time[itemprop=datePublished], article time[datetime]")[:1]
    after = markup.layout.lines[max(0, markup.span.stop - 3) : markup.span.stop + 3]
    candidates = [
        *(text for text in shown if _LABEL.search(text) or ":" in text),
        *(markup.meta[name][:_LONGEST_BYLINE] for name in _META_NAMES if name in markup.meta),
        *(match[1] for script in json_ld if (match := _JSON_LD_DATE.search(script))),
        *shown,
        *((tag.attributes.get("datetime") or "")[:_LONGEST_BYLINE] for tag in marked),
        *(line.text for line in after if len(line.text) < 40 and not line.linked and _LABEL.search(line.text)),
    ]
    return next(filter(None, map(parse_date, candidates)), None) or _only_labelled_date(markup)


def _only_labelled_date(markup: Markup) -> str | None:
    """Returns the date of a line that starts with a label such as "Published:", anywhere on the page.

    Several such lines give no date, because they belong to the rows of a list.
    """
    labelled = [line.text for line in markup.layout.lines if _PLAIN_LABEL.match(line.text)]
    return parse_date(labelled[0][:_LONGEST_BYLINE]) if len(labelled) == 1 else None
