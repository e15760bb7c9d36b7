"""Reads a date that a page gives as its age, such as "3 days ago"."""

import re
from datetime import datetime, timedelta

from topiccrawl.extraction.dates import byline, zone_of
from topiccrawl.extraction.html.markup import Markup

_UNITS = {
    name: timedelta(seconds=seconds)
    for names, seconds in (
        ("秒 秒钟 second sec s", 1),
        ("分 分钟 分鐘 minute min m", 60),
        ("小时 小時 钟头 hour hr h", 3_600),
        ("天 日 day d", 86_400),
        ("周 週 星期 week wk w", 604_800),
    )
    for name in names.split()
}
_COUNTS = {"半": 0.5, "两": 2, "兩": 2, "a": 1, "an": 1} | {name: n for n, name in enumerate("一二三四五六七八九十", 1)}
_AGO = re.compile(
    r"(?<![\d月])(\d{1,3}|[半两兩一二三四五六七八九十]) ?[个個]?(秒钟?|分[钟鐘]?|小[时時]|钟头|天|日|周|週|星期)"
    r"[之以]?前"
    r"|\b(\d{1,3}|an?) ?(second|sec|minute|min|hour|hr|day|week|wk|[smhdw])s?\.? ago\b",
    re.IGNORECASE,
)
_DAYS_AGO = {
    "刚刚": 0,
    "剛剛": 0,
    "just now": 0,
    "今天": 0,
    "today": 0,
    "昨天": 1,
    "昨日": 1,
    "yesterday": 1,
    "前天": 2,
}
_NAMED_DAY = re.compile(
    r"(?:^|(?<=[\s:：·|于於]))(?:(?<![a-z] )|(?<=ed )|(?=[^t]|today,? (?:at )?\d))"  # "Metro Today" is a name
    rf"({'|'.join(_DAYS_AGO)})(?=,? ?(?:at )?\d\d?:\d\d| ?[·|]|$| [^a-z])"
)
_OTHER_AGE = re.compile(r"(?:updated|edited|modified|active|reply|更新|编辑于|回复|登录)\D{0,8}$", re.IGNORECASE)
_LONGEST_AGE_LINE = 60  # characters


def find_age(markup: Markup) -> timedelta | None:
    """Returns how old the byline says that the page is, as in "3天前" or "yesterday 09:30". Months are too vague."""
    for line in (text.lower() for text in byline(markup) if len(text) <= _LONGEST_AGE_LINE):
        match = _AGO.search(line) or _NAMED_DAY.search(line)
        if not match or line.endswith(".") or "，" in line or _OTHER_AGE.search(line[: match.start()]):
            continue
        if match.re is _NAMED_DAY:
            return timedelta(days=_DAYS_AGO[match[1]])
        count, unit = filter(None, match.groups())
        if unit in _UNITS and not (unit == "日" and line[match.end() :][:1].isalpha()):  # 5日前报名 is a deadline
            return (_COUNTS.get(count) or int(count)) * _UNITS[unit]
    return None


def date_before(fetched_at: str, age: timedelta, language: str | None) -> str:
    """The date of a page that had this age when it was fetched. A Chinese page's days are those of China."""
    return (datetime.fromisoformat(fetched_at).astimezone(zone_of(language)) - age).date().isoformat()
