"""Brings what an earlier release stored up to date. No other code knows an earlier format."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from topiccrawl.credentials import without_keys
from topiccrawl.store.schema import APPLICATION_ID, FIRST_FORMAT, SECOND_FORMAT, THIRD_FORMAT

# How formats 1 and 2 stored a job's values, apart from those that were JSON already.
_TEXTS = ("round", "began", "refreshed", "limits", "stamp", "collected_to")
_FLAGS = ("poor_topic", "failed", "postponed", "trapped")
_JSON = (
    *("topic", "profile", "lessons", "pace", "form", "warnings", "retry_urls", "homes", "seed_hosts", "depth_limit"),
    *("hits", "database", "index_version"),
)
_SCORERS_IN_KEYS = {"default": "keywords", "learning": "default"}


class Migration(NamedTuple):
    """SQL, and then what SQL cannot do."""

    script: str
    convert: Callable[[sqlite3.Connection], None] | None = None


def third_format_values(old: Mapping[str, str]) -> dict[str, str]:
    """A job's values as format 3 has them, from those of format 1 or 2, in a file or on Redis."""
    new: dict[str, Any] = {name: json.loads(old[name]) for name in _JSON if name in old}
    new |= {name: old[name] for name in _TEXTS if name in old}
    new |= {name: bool(old[name]) for name in _FLAGS if name in old}
    if "options" in old:
        new["options"] = _options(old["options"])
        new["outdated"] = ["evidence", *["plan"] * (old.get("limits") == "")]
        new.setdefault("trapped", True)  # format 1 does not say
    if "refreshed" in old:
        new["refreshes"] = 1
    if "stopped" in old:
        new["stopped"] = (
            json.loads(old["failure"]) if new.get("failed") and "failure" in old else [old["stopped"], "", {}]
        )
    if "shared_job" in old:
        new["shared_job"] = old["shared_job"].partition("-")[2]
    if "question" in old:
        query, engines = json.loads(old["question"])
        new["question"] = json.dumps([query, list(map(without_keys, engines))])
    if "search_url" in new.get("form", ()):
        new["form"]["search_url"] = " ".join(map(without_keys, new["form"]["search_url"].split()))
    if earlier := _earlier_topics(old):
        new["earlier_topics"] = earlier
    return {name: json.dumps(value) for name, value in new.items()}


def _options(text: str) -> dict[str, Any]:
    options: dict[str, Any] = json.loads(text)
    if options.pop("first_format", None) is None and options.get("scorer", "default") == "default":
        options["scorer"] = "keywords"  # what format 1 called `default`
    return options | {"search_url": list(map(without_keys, options.get("search_url", ())))}


def _earlier_topics(old: Mapping[str, str]) -> list[dict[str, Any]]:
    """The command stored only the first topic, and the web app each one that it replaced."""
    texts = [*filter(None, [old.get("first_topic")]), *json.loads(old.get("earlier_topics", "[]"))]
    pairs = map(json.loads, texts)
    topics = [{"topic": json.loads(topic), "options": _options(options) | {"seed": []}} for topic, options in pairs]
    return topics[1:] if "first_topic" in old and topics[:1] == topics[1:2] else topics


def _to_third_format(connection: sqlite3.Connection) -> None:
    values = third_format_values(dict(connection.execute("SELECT name, value FROM job").fetchall()))
    connection.execute("PRAGMA secure_delete = ON")  # the old values may hold a search engine's key
    connection.execute("DELETE FROM job")
    connection.executemany("INSERT INTO job VALUES (?, ?)", values.items())
    connection.execute("PRAGMA secure_delete = OFF")
    for table in ("verdicts", "profiles"):
        keys = [json.loads(key) for (key,) in connection.execute(f"SELECT DISTINCT topic FROM {table}")]
        for scorer, new_name in _SCORERS_IN_KEYS.items():
            renamed = ((json.dumps([*k[:2], new_name, *k[3:]]), json.dumps(k)) for k in keys if k[2] == scorer)
            connection.executemany(f"UPDATE {table} SET topic = ? WHERE topic = ?", renamed)


# Format N is what the first N of these make.
MIGRATIONS = (Migration(FIRST_FORMAT), Migration(SECOND_FORMAT), Migration(THIRD_FORMAT, _to_third_format))


def migrate(connection: sqlite3.Connection, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    """Brings a new or older file up to date, each step whole or not at all."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    for number, (script, convert) in enumerate(migrations[version:], version + 1):
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
        with connection:
            connection.executescript(f"BEGIN IMMEDIATE; {script}; {marks}")
            if convert:
                convert(connection)
