"""Tells what differs between two versions of a document. Counters, clocks and ages are no difference."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from difflib import SequenceMatcher
from typing import NamedTuple

from topiccrawl.extraction.written_dates import parse_date
from topiccrawl.own_fields import as_text, fields_from_json
from topiccrawl.text.fingerprints import fingerprint

LONGEST_LABEL = 160  # bytes of a line that may hold a counter or a clock
LONGEST_BARE_COUNTER = 60  # bytes of one that is known only by its rising numbers
EDGE = 3  # lines at each end of a text, where such a counter stands
MOST_ALIGNED = 2000  # lines that differ; aligning takes quadratic time, so more are compared as sets
FALL = 0.9  # caches let a counter fall a little, to this share

_COUNT = r"\d[\d,.]{0,12} ?[万kKM]?"
_VIEWS = r"(?:[阅閱][读讀]|[浏瀏][览覽]|[点點][击擊]|[访訪][问問]|查看|人[气氣]|播放)"
_REACTIONS = r"(?:下[载載]|[评評][论論]|回[复覆]|[点點]?[赞讚]|收藏|分享)"
_COUNTER = re.compile(
    rf"(?:{_VIEWS}|{_REACTIONS})(?:量|[数數]|[次人][数數])?[\s:：(（\[]{{0,3}}{_COUNT}(?![\d元年月日%])"
    rf"|(?<![\d.,]){_COUNT}[次人条個个]?(?:已|在)?(?:{_VIEWS}|{_REACTIONS}|在[线線])"
    rf"|(?<![\d.,]){_COUNT} ?(?:view|read|hit|visit|like|comment|share|repl(?:y|ie)|(?:up)?vote|clap)s?\b"
    rf"|\b(?:view|read|hit|visit|like|comment|share|download|replie|vote)s[\s:(]{{1,3}}{_COUNT}",
    re.IGNORECASE,
)
_COUNTING_SENTENCE = re.compile(
    r"(?:this \w+ (?:has been|was) )?(?:viewed|read|accessed|visited|downloaded) [\d,]+ times?\.?"
    r"|you are visitor (?:number |no\. ?|#)[\d,]+\.?|[您你]是(?:本站)?第 ?\d+ ?位[访訪][问問客]者?。?"
    rf"|本\w已?被?{_VIEWS}了? ?\d+ ?次。",
    re.IGNORECASE,
)
_AGE = re.compile(
    r"(?:\d{1,3}|[半两一二三四五六七八九十]{1,2}) ?[个個]?"
    r"(?:秒钟?|分[钟鐘]?|小[时時]|天|周|週|星期|(?<=[个個])月|(?<!\d{4})年)[之以]?前"
    r"|\b(?:about |over |almost )?(?:\d{1,3}|an?|a few) ?(?:(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?"
    r"|mo|[smhdwy])\.? ago\b|刚刚|剛剛|[今昨前]天|\b(?:just now|yesterday|today|last (?:week|month|year))\b",
    re.IGNORECASE,
)
_CLOCK_LABEL = re.compile(
    r"(?:当前|當前|现在|現在|服务器|系统)(?:时间|時間|日期)|现在是|今天是|页面(?:生成|执行)"
    r"|\b(?:current|server|local) (?:time|date)|\btoday is|(?:^|page )(?:generated|rendered|processed) (?:in|at|on)",
    re.IGNORECASE,
)
_LAST_EDIT = re.compile(r"\blast (?:modified|edited)\b|最[后後](?:更改|修改|[编編][辑輯])", re.IGNORECASE)
_TIME_WORDS = re.compile(
    r"\d+(?:st|nd|rd|th)?|(?:星期|周)[一二三四五六日天]|[上下]午|[年月日时分秒]|\W"
    r"|\b(?:[ap]m|on|at|(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[。，；！？]|[a-z]{2}[.!?](?:$| [A-Z])")
_NUMBER = re.compile(r"\d+(?:,\d{3})*")
_QUANTITY = re.compile(r"\d[.:/-]\d|[$€£¥￥%％‰元]|\d ?[A-Za-z]{1,3}\b|[年月日号期版]")
_ADDRESS = re.compile(r"(?<!\\)\]\((https?://[^\s()]+)\)")
# Parameters that defeat a cache or sign a request, and differ on each visit.
_PASSING_PARAMETER = re.compile(
    r"[?&](?:_|t|ts|time(?:stamp)?|r|rand(?:om)?|cb|nocache|\w*(?:token|nonce|sig(?:nature)?|expires?|sess(?:ion)?id)"
    r"|auth_key|sid|spm|utm_\w+|x-(?:amz|goog|oss)-[\w-]+)=[^&#]*|;jsessionid=[^?#]*",
    re.IGNORECASE,
)

# Says whether a line without its numbers is known as a counter's. The second argument says that they rose this time.
IsCounter = Callable[[str, bool], bool]


class Version(NamedTuple):
    """A document's content at one time. `markdown` and `fields` are as they are stored."""

    fetched_at: str
    title: str
    text: str
    markdown: str | None
    fields: str | None


class Difference(NamedTuple):
    """Lines of the text, the title, own fields as `name: value`, and the addresses of links and pictures."""

    removed: list[str]
    added: list[str]


def digest(version: Version) -> int:
    """The same for versions that differ only in what is a counter or a clock by its form."""
    lines = map(_steady, version.text.split("\n"))
    return fingerprint("\n".join((version.title, *lines, *_fields(version), *_addresses(version))))


def all_lines(version: Version) -> list[str]:
    """All that is compared."""
    return [version.title, *version.text.split("\n"), *_fields(version), *_addresses(version)]


def difference(old: Version, new: Version, is_counter: IsCounter = lambda *_: False) -> Difference:
    """What the old version says and the new one does not, and the reverse."""
    removed, added = ([old.title], [new.title]) if old.title != new.title else ([], [])
    before, after = old.text.split("\n"), new.text.split("\n")
    edges = {*before[:EDGE], *before[-EDGE:]}
    for went, came in replaced_runs(before, after):
        if len(went) != len(came):  # a counter may appear with its first count
            steady = Counter(map(_steady, went)) & Counter(map(_steady, came))
            removed += (line for line in went if _steady(line) not in steady and not _is_only_counters(line))
            added += (line for line in came if _steady(line) not in steady and not _is_only_counters(line))
            continue
        for one, other in zip(went, came, strict=True):
            if not (_is_noise(one, other, old, new) or (one in edges and _counts_up(one, other, is_counter))):
                removed.append(one)
                added.append(other)
    for lines_of in (_fields, _addresses):
        went, came = lines_of(old), lines_of(new)
        removed += _without(went, came)
        added += _without(came, went)
    return Difference([line for line in removed if line.strip()], [line for line in added if line.strip()])


def replaced_runs(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Each run of lines that went, with the run that came in its place. One of the two may be empty."""
    return ((went, came) for went, came in aligned_runs(before, after) if went != came)


def aligned_runs(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Both sequences in pairs of runs, which are equal or replace each other."""
    start = _common_start(before, after)
    end = _common_start(before[start:][::-1], after[start:][::-1])
    went, came = before[start : len(before) - end], after[start : len(after) - end]
    yield before[:start], after[:start]
    if max(len(went), len(came)) > MOST_ALIGNED:
        yield _without(went, came), _without(came, went)
    else:
        yield from ((went[a:b], came[c:d]) for _, a, b, c, d in SequenceMatcher(None, went, came).get_opcodes())
    yield before[len(before) - end :], after[len(after) - end :]


def _common_start(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (first, second) in pairs if first != second), min(len(one), len(other)))


def _without(lines: Sequence[str], others: Sequence[str]) -> list[str]:
    return list((Counter(lines) - Counter(others)).elements())


def _fields(version: Version) -> list[str]:
    return [f"{name}: {as_text(value)}" for name, value in fields_from_json(version.fields).items()]


def _addresses(version: Version) -> list[str]:
    urls = (_PASSING_PARAMETER.sub("", url) for url in _ADDRESS.findall(version.markdown or ""))
    return list(dict.fromkeys(url if "?" in url else url.replace("&", "?", 1) for url in urls))


def _is_label(line: str) -> bool:
    """In a sentence, "4,000 comments" and "two years ago" are what the page says."""
    return len(line) <= LONGEST_LABEL and len(line.encode()) <= LONGEST_LABEL and not _SENTENCE.search(line)


def _steady(line: str) -> str:
    """The line without what changes by itself."""
    if len(line) <= LONGEST_LABEL and _COUNTING_SENTENCE.fullmatch(line):
        return "#"
    if len(line) <= LONGEST_LABEL and (stamp := _LAST_EDIT.search(line)) and _is_label(line):
        return line[: stamp.start()]  # the edit itself shows elsewhere
    if len(line) <= LONGEST_LABEL and _CLOCK_LABEL.search(line) and len(_TIME_WORDS.sub("", line)) < LONGEST_LABEL / 5:
        return _TIME_WORDS.sub("", line)
    return _AGE.sub("#", _COUNTER.sub("#", line)) if _is_label(line) else line


def _is_only_counters(line: str) -> bool:
    return (steady := _steady(line)) != line and not any(map(str.isalnum, steady))


def _is_noise(one: str, other: str, old: Version, new: Version) -> bool:
    if _steady(one) == _steady(other):
        counts = ([_value(found) for found in _COUNTER.findall(line)] for line in (one, other))
        return all(later >= FALL * earlier for earlier, later in zip(*counts, strict=False))
    if not (_is_label(one) and _is_label(other)):
        return False
    # An age turns into a date in time, and a clock shows the day of each visit.
    has_aged = bool(_AGE.search(one))
    if has_aged or (_shows_day(one, old.fetched_at) and _shows_day(other, new.fetched_at)):
        first, second = (_TIME_WORDS.sub("", _steady(line)) for line in (one, other))
        return first == second and (not has_aged or _keeps_numbers(_steady(one), other))
    return False


def _keeps_numbers(steady: str, other: str) -> bool:
    return set(_NUMBER.findall(steady)) <= set(_NUMBER.findall(other))


def _value(counter: str) -> float:
    digits = re.sub(r"[^\d.]", "", counter).split(".")
    scale = re.search(r"\d ?([万kKM])", counter)
    return float(f"0{digits[0]}.{''.join(digits[1:])}0") * {"万": 1e4, "M": 1e6, None: 1}.get(scale and scale[1], 1e3)


def _shows_day(line: str, fetched_at: str) -> bool:
    """Whether the line has the day of the visit, and no other figure than a time."""
    if not (day := parse_date(line)) or len(_NUMBER.findall(re.sub(r"\d\d?:\d\d(?::\d\d)?", "", line))) > 3:
        return False
    return abs((date.fromisoformat(day) - date.fromisoformat(fetched_at[:10])).days) <= 1


def _counts_up(one: str, other: str, is_counter: IsCounter) -> bool:
    shape = _NUMBER.sub("#", one)
    is_bare = len(one.encode()) <= LONGEST_BARE_COUNTER and not (_QUANTITY.search(one) or _SENTENCE.search(one))
    if not is_bare or "\t" in one or shape != _NUMBER.sub("#", other) or len(other) > LONGEST_LABEL:
        return False
    before, after = ([int(number.replace(",", "")) for number in _NUMBER.findall(line)] for line in (one, other))
    return is_counter(shape, all(earlier <= later for earlier, later in zip(before, after, strict=True)))
