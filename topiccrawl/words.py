"""Says warnings, progress and changes in the words of words.toml, for the log, the command and the web app alike."""

import tomllib
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from topiccrawl.job import Progress
from topiccrawl.records import Changes
from topiccrawl.run_warnings import RunWarning

LANGUAGES = ("en", "zh")  # in the order of words.toml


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


def changes_in_words(changes: Changes, *, finished: bool) -> str:
    """Only a refresh that has finished can say that nothing is new."""
    if changes.added or changes.changed or changes.gone:
        counts = {"added": changes.added, "changed": changes.changed, "gone": changes.gone}
        found = ", ".join(text_of("en", f"changes.count_{name}", count=count) for name, count in counts.items()) + "."
    else:
        found = text_of(
            "en", f"changes.{'unknown' if not changes.answered else 'nothing' if finished else 'nothing_yet'}"
        )
    facts = {"time": local_time(changes.checked_at), "rechecked": changes.rechecked, "earlier": changes.earlier}
    return f"Refresh: {found[0].lower()}{found[1:]} {text_of('en', 'changes.checked', **facts)}"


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
