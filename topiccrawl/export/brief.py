"""Writes a brief: the selected documents as stories, in a Word file to hand in."""

import json
import sqlite3
import tomllib
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from topiccrawl.errors import Code, CrawlError, Message
from topiccrawl.export.rows import Cover, Language
from topiccrawl.export.stories import Report, group_stories
from topiccrawl.text.normalize import has_han
from topiccrawl.urls import host_of
from topiccrawl.words import KINDS_OF_CHANGE

if TYPE_CHECKING:
    from topiccrawl.export.word_file import WordFile

MOST_DOCUMENTS = 1000  # some 200 pages. A Word file is built in memory
MOST_COPIES, MOST_LINES = 5, 8

_LOCALES = {"en": "en-GB", "zh": "zh-CN"}


def write_brief(rows: Iterable[sqlite3.Row], path: Path, cover: Cover) -> None:
    """Takes rows of `matching`. Raises CrawlError if there are more than MOST_DOCUMENTS."""
    from topiccrawl.export.word_file import WordFile

    reports = [_report(row, cover) for row in islice(rows, MOST_DOCUMENTS + 1)]
    if len(reports) > MOST_DOCUMENTS:
        raise CrawlError(
            Message(
                f"a brief holds {MOST_DOCUMENTS:,} documents; filter them, or export to .xlsx",
                Code.TOO_MANY_DOCUMENTS,
                most=MOST_DOCUMENTS,
            )
        )
    files = {url for report in reports for url, _ in report.files}
    reports = [report for report in reports if report.url not in files or report.change in ("changed", "gone")]
    language = cover.language or ("zh" if 2 * sum(has_han(r.headline) for r in reports) > len(reports) else "en")
    say, by_change = partial(_say, language), cover.filters.change is not None
    sections = [(kind, [r for r in reports if r.change == kind]) for kind in KINDS_OF_CHANGE] if by_change else []
    grouped = [(kind, group_stories(own)) for kind, own in sections or [("", reports)] if own]
    counts = say("counts", stories=sum(len(stories) for _, stories in grouped), reports=len(reports))
    word = WordFile(cover.title or say("title", name=cover.name), _LOCALES[language])
    word.add("Subtitle", f"{say('day', day=cover.day)} · {counts}")
    if selected := _selected(cover, language):
        word.add("Subtitle", " · ".join(selected))
    for kind, stories in grouped:
        if kind:
            word.add("Section", say(kind))
        for number, (first, *others) in enumerate(stories, 1):
            word.add("Heading 1", f"{number}. {first.headline}")
            _add_report(word, first, language)
            for other in others:
                word.add("Heading 2", say("related") + other.headline)
                _add_report(word, other, language)
    if not reports:
        word.add("Normal", say("empty"))
    word.save(path)


def _day(published: str | None) -> date | None:
    """None also if a project's pipeline has stored something that is no date."""
    try:
        return date.fromisoformat((published or "")[:10])
    except ValueError:
        return None


def _report(row: sqlite3.Row, cover: Cover) -> Report:
    host = row["host"]
    reprints = {host_of(url): url for url in json.loads(row["copies"]) if host_of(url) != host}
    return Report(
        headline=row["title"] or row["url"],
        summary=row["summary"],
        day=_day(row["published"]),
        source=f"{row['source']} ({host})" if row["source"] else host,
        url=row["url"],
        change=row["change"] if cover.filters.change or not row["gone_at"] else "gone",
        lines=cover.changed_lines(row["id"]) if row["change"] == "changed" else ((), ()),
        files=tuple((file["url"], file["title"]) for file in cover.attachments(row["url"])),
        copies=tuple(islice(reprints.values(), MOST_COPIES)),
    )


def _add_report(word: "WordFile", report: Report, language: Language) -> None:
    say = partial(_say, language)
    day = say("day", day=report.day) if report.day else say("undated")
    facts = (day, say("source", source=report.source), report.change and say(report.change))
    word.add("Byline", " · ".join(filter(None, facts)))
    if report.summary:
        word.add("Body Text", report.summary)
    for key, lines in zip(("before", "after"), report.lines, strict=True):
        for line in lines[:MOST_LINES]:
            word.add("Body Text", say(key) + line)
    word.add("Address", "", {report.url: report.url})
    for url, title in report.files:
        word.add("Address", say("attachment"), {url: title or url})
    if report.copies:
        word.add("Address", say("copies"), {url: host_of(url) for url in report.copies})


def _selected(cover: Cover, language: Language) -> list[str]:
    """The query and each filter, in words."""
    names = ("site", "after", "before", "since", "until", "min_score", "new", "change")
    values = {"query": cover.query.strip()} | {name: getattr(cover.filters, name) for name in names}
    if values["change"] and (values["since"] or values["until"]):
        values |= {"changed_since": values.pop("since"), "change": None}
    return [
        _say(language, f"only_{name}", value=_say(language, "day", day=value) if isinstance(value, date) else value)
        for name, value in values.items()
        if value
    ]


def _say(language: Language, key: str, **filled: object) -> str:
    return _words()[key][get_args(Language).index(language)].format(**filled)


@cache
def _words() -> dict[str, Sequence[str]]:
    return tomllib.loads(files(__package__).joinpath("brief_words.toml").read_text("utf-8"))
