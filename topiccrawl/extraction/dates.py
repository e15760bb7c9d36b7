"""Finds the publication date of a page."""

import re
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice

from selectolax.lexbor import LexborNode

from topiccrawl.extraction.html.layout import Line
from topiccrawl.extraction.html.markup import Markup
from topiccrawl.extraction.language import language_of
from topiccrawl.extraction.written_dates import OTHER_DATE, parse_date

_META_NAMES = tuple(
    """article:published_time og:published_time datepublished pubdate publishdate publish_date publish-date
    firstpublishedtime citation_publication_date dc.date.issued dcterms.issued dc.date parsely-pub-date date""".split()  # noqa: SIM905
)
_JSON_LD_DATE = re.compile(r'"datePublished"\s{0,3}:\s{0,3}"([^"]{8,40})"')
# Publishers name the same thing in many ways, such as `og:release_date`, `bytedance:published_time` or `publishTime`.
_PUBLISHED = r"(?:first)?(?:pub|publish(?:ed)?|publication|release|post(?:ed)?)(?:date|(?:date)?time(?:stamp)?|at|on)"
_CREATED = r"(?:creat(?:e|ed|ion)|add|input|display)(?:date|time|at)|date(?:created|posted|issued|published)|created"
_PUBLISHED_META = re.compile(rf"(?:{_PUBLISHED}|{_CREATED}|^(?:sailthru|article|citation|dcterms)date|^ptime)$")
_UPDATED_META = re.compile(r"(?:dateupdated?|datemodified|modifiedtime|updated?(?:time|at|date))$")
_SCRIPT_KEY = re.compile(rf"(?:article|news|doc|ori)?(?:({_PUBLISHED}|datepublished)|{_CREATED}|ct)")
_SCRIPT_DATE = re.compile(r"""[:=] ?(?:\\?["']((?:19|20)\d\d[^"'\\\n]{4,30})|\\?["']?(1\d{9})(?:\d{3})?(?![\w.]))""")
_KEY_BEFORE = re.compile(r"""([A-Za-z_]{2,30})\\?["']? ?$""")
_MOST_SCRIPT_DATES = 500
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)(?:T?\d{4,6}.*)?")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
_MONTH_AND_DAY = re.compile(r"(?<![\d/.-])(\d\d?)[-月](\d\d?)(?:(?![\d-])|(?=\d\d:))")
_PICTURE_CREDIT = re.compile(
    r"[摄攝][)）]?$|[摄攝]影|供[图圖]|[图圖][为為源]|[资資]料[图圖照]|[图圖]片[来來]源"
    r"|[摄攝][于於]|^[▲△↑]|^[图圖] ?\d{0,2}[:：]|^fig(?:ure|\.) ?\d"
    r"|\b(?:photo|image|picture)(?: by|:| credit| taken|/)|getty|file photo|\b(?:reuters|afp|epa)/",
    re.IGNORECASE,
)
_CAPTION_BOX = re.compile(r"caption|^figure|(?:img|image|pic|photo)[-_]?(?:desc|note|text|txt|info)", re.IGNORECASE)
_CAPTION_LINES = 4  # a title, a date, a credit and a link
_IN_PHRASE = re.compile(
    r"\w ?[(（][^()（）]*\d{4}[^()（）]*[)）]$|\d日(?!星期|周|作者)[\u4e00-\u9fff]|^(?!By )\w+ .{10,80} (?:on|in) \w"
)
_MARKED_TIME = (
    "time[pubdate], time[itemprop=datePublished], article time[datetime]:not(figure *, img ~ [class*=caption] *)"
)
_PARAGRAPHS = ("p", "div", "body")
_CHINA = timezone(timedelta(hours=8))
_LABEL = re.compile(r"发布(?!会)|發[布佈表](?!會)|发表|发稿|来源|published|posted", re.IGNORECASE)
_TIMESTAMP = re.compile(r"[\d年月日/.-]{8,11} ?\d\d:\d\d")
_PLAIN_LABEL = re.compile(r"(?:发布|發[布佈表]|发表)(?:时间|時間|日期) ?[:：]|Published(?: on|:) ")
_LONGEST_BYLINE = 100  # characters
_BYLINE_LINES = 8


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


def _captions(markup: Markup, texts: list[str]) -> set[str]:
    """Those of the texts that describe a picture. Their date is that of the picture."""
    lines, found = markup.layout.lines, set()
    boxes = [box for box in markup.layout.boxes if box.end - box.start <= 2 and _CAPTION_BOX.search(box.tag + box.name)]
    boxed = {line.text for box in boxes for line in lines[box.start : box.end]}
    figures = (box for box in markup.layout.boxes if box.tag == "figcaption" and box.end - box.start <= _CAPTION_LINES)
    declared = {line.text for box in figures for line in lines[box.start : box.end]}
    for line in (line for line in lines if line.text in texts):
        if line.text in declared and not _PLAIN_LABEL.match(line.text):
            found.add(line.text)
        is_labelled = _TIMESTAMP.search(line.text) or _LABEL.search(_PICTURE_CREDIT.sub("", line.text))
        is_described = _IN_PHRASE.search(line.text) and _follows_picture(line)
        if not is_labelled and (line.text in boxed or is_described or _PICTURE_CREDIT.search(line.text)):
            found.add(line.text)
    return found


def _follows_picture(line: Line) -> bool:
    node = line.nodes[0] if line.nodes else None
    while node and not node.prev and node.tag not in _PARAGRAPHS:
        node = node.parent
    before = node and node.prev
    if before and before.is_text_node:
        before = before.prev
    return line.after_image or bool(before and before.is_element_node and before.css_first("img"))


def find_date(markup: Markup) -> str | None:
    """Looks for the date in the byline, then in the metadata, then on a labelled line, then in the scripts."""
    shown = [text for text in byline(markup) if (not text.endswith(".") or text.endswith(".m.")) and "，" not in text]
    after = markup.layout.lines[max(0, markup.span.stop - 3) : markup.span.stop + 3]
    below = [line.text for line in after if len(line.text) < 40 and not line.linked and _LABEL.search(line.text)]
    if dated := [text for text in (*shown, *below) if parse_date(text)]:
        captions = _captions(markup, dated)
        shown, below = ([text for text in texts if text not in captions] for texts in (shown, below))
    json_ld = (tag.text() for tag in markup.tree.css('script[type="application/ld+json"]'))
    marked = [tag for tag in markup.tree.css(_MARKED_TIME)[:3] if not _is_update(tag)][:1]
    candidates = [
        *(text for text in shown if _LABEL.search(text) or ":" in text),
        *(markup.meta[name][:_LONGEST_BYLINE] for name in _META_NAMES if name in markup.meta),
        *(match[1] for script in json_ld if (match := _JSON_LD_DATE.search(script))),
        *shown,
        *((tag.attributes.get("datetime") or "")[:_LONGEST_BYLINE] for tag in marked),
        *below,
    ]
    found = next(filter(None, map(parse_date, candidates)), None)
    return found or _only_labelled_date(markup) or _meta_date(markup, shown) or _script_date(markup)


def _is_update(time: LexborNode) -> bool:
    names = f"{time.attributes.get('class')} {time.attributes.get('itemprop')}".lower()
    is_named = ("updated" in names or "modified" in names) and "published" not in names
    return is_named or bool(time.prev and OTHER_DATE.search(time.prev.text()[-_LONGEST_BYLINE:]))


def _machine_date(value: str, title: str) -> str | None:
    """Like `parse_date`, but it also reads `20240305` and Unix time."""
    if match := _UNIX_TIME.fullmatch(value):
        return datetime.fromtimestamp(int(match[1]), zone_of(language_of(title))).date().isoformat()
    return parse_date("-".join(match.groups()) if (match := _COMPACT.fullmatch(value)) else value)


def zone_of(language: str | None) -> timezone:
    """The time zone in which a page of this language is taken to count its days."""
    return _CHINA if language == "zh" else UTC


def _meta_date(markup: Markup, shown: list[str]) -> str | None:
    """The date in any meta tag that names a publication. That of an update only gives its year to a byline."""
    metas = {re.sub("[^a-z]", "", name[-60:]): value[:_LONGEST_BYLINE].strip() for name, value in markup.meta.items()}
    published = (_machine_date(value, markup.title) for name, value in metas.items() if _PUBLISHED_META.search(name))
    if found := next(filter(None, published), None):
        return found
    updates = (_machine_date(value, markup.title) for name, value in metas.items() if _UPDATED_META.search(name))
    updated = next(filter(None, updates), None)
    if not (updated and (day := next(filter(None, map(_MONTH_AND_DAY.search, shown)), None))):
        return None
    dates = (parse_date(f"{int(updated[:4]) - back}-{day[1]}-{day[2]}") for back in (0, 1))
    return next((found for found in dates if found and found <= updated), None)


def _script_date(markup: Markup) -> str | None:
    """The date of publication, or else of creation, that the scripts state.

    Scripts that state several list other articles too. Then it is the date nearest to the page's title.
    """
    script = "\n".join(tag.text() for tag in markup.tree.tags("script"))
    published: dict[int, str] = {}
    created: dict[int, str] = {}
    for match in islice(_SCRIPT_DATE.finditer(script), _MOST_SCRIPT_DATES):
        name = _KEY_BEFORE.search(script[max(0, match.start() - 34) : match.start()])
        key = name and _SCRIPT_KEY.fullmatch(name[1].replace("_", "").lower())
        if key and (found := _machine_date(match[1] or match[2], markup.title)):
            (published if key[1] else created)[match.start()] = found
    dates = published or created
    if len(set(dates.values())) <= 1:
        return next(iter(dates.values()), None)
    if not markup.title or (title := script.find(markup.title)) < 0:
        return None
    start = script.rfind("{", 0, title)
    return next((found for at, found in dates.items() if at > start), None)


def _only_labelled_date(markup: Markup) -> str | None:
    """Returns the date of a line that starts with a label such as "Published:", anywhere on the page.

    Several such lines give no date, because they belong to the rows of a list.
    """
    labelled = [line.text for line in markup.layout.lines if _PLAIN_LABEL.match(line.text)]
    return parse_date(labelled[0][:_LONGEST_BYLINE]) if len(labelled) == 1 else None
