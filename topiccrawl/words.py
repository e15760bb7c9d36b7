"""Says warnings, progress and changes in the words of words.toml, for the log, the command and the web app alike."""

import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from topiccrawl.job import Coverage, Progress
from topiccrawl.records import Changes
from topiccrawl.run_warnings import RunWarning

LANGUAGES = ("en", "zh")  # in the order of words.toml
KINDS_OF_CHANGE = ("added", "changed", "moved", "gone")


def text_of(language: str, key: str, /, **values: object) -> str:
    """A text of words.toml, by `table.name`."""
    table, _, name = key.partition(".")
    return str(_words()[table][name][LANGUAGES.index(language)].format(**values))


def with_advice(key: str, /, **values: object) -> str:
    """The English text, and then what to type, where the web app has a button."""
    return f"{text_of('en', key, **values)} {_words()['advice'].get(key, '').format(**values)}".rstrip()


def warning_in_words(warning: RunWarning, language: str | None = None) -> str:
    """What happened, and what the user can do. Without a `language`, it is for the command line."""
    more, spoken = warning.count - len(warning.hosts), language or "en"
    values = {
        "hosts": ", ".join(warning.hosts) + (text_of(spoken, "warning.more_hosts", count=more) if more else ""),
        "status": text_of(spoken, "warning.status", status=warning.status) if warning.status else "",
        "count": warning.count,
    }
    key = f"warning.{warning.kind}"
    return text_of(language, key, **values) if language else with_advice(key, **values)


def progress_in_words(progress: Progress, language: str = "en") -> list[str]:
    """A sentence for each thing that is known."""
    sentences = [text_of(language, "crawl.waiting_for", host=progress.waiting_for)] if progress.waiting_for else []
    if progress.seconds_left is not None:
        count, unit = _rounded_time(progress.seconds_left)
        sentences.append(text_of(language, f"time_left.{unit}", count=count))
    return sentences


def coverage_in_words(coverage: Coverage, language: str = "en") -> str:
    """How much of the subject is found, and what more requests would bring."""
    if not coverage.requests:
        return text_of(language, "coverage.all")
    found = text_of(language, "coverage.open" if coverage.is_open else "coverage.share", **asdict(coverage))
    return f"{found} {text_of(language, 'coverage.more', **asdict(coverage))}"


def changes_in_words(changes: Changes, language: str = "en", *, finished: bool) -> list[str]:
    """What a refresh found, what it checked, and what it left. Only a complete one says that nothing is new."""
    found = counts_in_words({name: getattr(changes, name) for name in KINDS_OF_CHANGE}, language)
    if not found:
        partly = "nothing_read" if changes.answered else "unknown"
        found = text_of(language, f"changes.{'nothing' if changes.complete else partly if finished else 'nothing_yet'}")
    facts = {"time": local_time(changes.checked_at), "rechecked": changes.rechecked, "earlier": changes.earlier}
    sentences = [found, text_of(language, "changes.checked", **facts)]
    if changes.failed:
        sentences.append(text_of(language, "changes.failed", count=changes.failed))
    if changes.unread:
        left = (text_of(language, f"changes.unread_{name}", count=count) for name, count in changes.unread.items())
        sentences.append(text_of(language, "changes.unread", left=text_of(language, "changes.comma").join(left)))
    return sentences


def counts_in_words(counts: Mapping[str, int], language: str) -> str:
    """Such as `1 added, 2 changed, 0 gone.` Empty if all are 0."""
    named = [name for name in KINDS_OF_CHANGE if counts[name] or name != "moved"]
    words = (text_of(language, f"changes.count_{name}", count=counts[name]) for name in named)
    found = text_of(language, "changes.found", found=text_of(language, "changes.comma").join(words))
    return found if any(counts.values()) else ""


def refresh_in_words(changes: Changes, *, finished: bool) -> str:
    """`changes_in_words` as one line for a terminal."""
    text = " ".join(changes_in_words(changes, finished=finished))
    return f"Refresh: {text[0].lower()}{text[1:]}"


def local_time(stored: str) -> str:
    """A stored time in this machine's zone, such as `2025-03-31 14:05 UTC+08:00`."""
    text = datetime.fromisoformat(stored).astimezone().isoformat(" ", "minutes")
    return f"{text[:16]} UTC{text[16:]}"


def _rounded_time(seconds: int) -> tuple[int, str]:
    if seconds < 90:
        return seconds, "s"
    return (round(seconds / 60), "min") if seconds < 3 * 3600 else (round(seconds / 3600), "h")


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
