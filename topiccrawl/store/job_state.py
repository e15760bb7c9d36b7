"""What a crawl stores about itself, as one typed value. SQLite and Redis both hold it as named strings."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from topiccrawl.errors import Message
from topiccrawl.options import Options
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.database import open_for_writing, storage_errors
from topiccrawl.store.run_warnings import RunWarning, warnings_from_json, warnings_to_json


class Round(StrEnum):
    """The work that is under way. A round lasts until it has no more work, however many runs that takes."""

    CRAWL = "crawl"
    REFRESH = "refresh"
    NONE = ""  # the last round has ended


@dataclass(frozen=True, slots=True)
class RunSettings:
    """The settings of the last run that a server resumes a crawl with."""

    concurrency: int | None  # None lets the crawl choose
    delay: float

    def as_settings(self) -> dict[str, object]:
        """By Scrapy's names."""
        return {"DOWNLOAD_DELAY": self.delay, **({"CONCURRENT_REQUESTS": self.concurrency} if self.concurrency else {})}


@dataclass(frozen=True, slots=True)
class Progress:
    """How a run that is under way goes."""

    waiting_for: str = ""  # the host whose better links it waits for, although others are ready
    seconds_left: int | None = None  # until the budget is spent, at the current pace


@dataclass(frozen=True, slots=True)
class CollectedFile:
    """The file that a shared job is collected into."""

    id: str  # the file's stamp
    path: str


def _stored(decode: Callable[[str], object] = str, encode: Callable[[Any], str] = str) -> Any:
    """A field that is None until it is set, with its conversions from and to the stored string."""
    return field(default=None, metadata={"decode": decode, "encode": encode})


def _flag() -> Any:
    return _stored(bool, lambda is_set: "yes" if is_set else "")


def _names() -> Any:
    return _stored(lambda text: tuple(json.loads(text)), json.dumps)


def _record(kind: Callable[..., object], separators: tuple[str, str] | None = None) -> Any:
    return _stored(
        lambda text: kind(**json.loads(text)), lambda record: json.dumps(asdict(record), separators=separators)
    )


@lru_cache(maxsize=8)  # checking a long list of seeds is slow, and the web app reads the state every second
def _options(text: str) -> Options:
    return Options.from_json(text)


def _first_topic(text: str) -> tuple[Topic, Options]:
    topic, options = json.loads(text)
    return Topic.from_json(topic), _options(options)


@lru_cache(maxsize=8)
def _earlier_topics(text: str) -> tuple[tuple[Topic, Options], ...]:
    return tuple(map(_first_topic, json.loads(text)))


@dataclass(frozen=True, slots=True, kw_only=True)
class JobState:
    """A job's values, under the names that they are stored by. None is "not set"; in an update, "leave as it is"."""

    options: Options | None = _stored(_options, Options.to_json)
    topic: Topic | None = _stored(Topic.from_json, Topic.to_json)
    poor_topic: bool | None = _flag()  # whether it was inferred from a general home page
    profile: Profile | None = _stored(lru_cache(maxsize=8)(Profile.from_json), Profile.to_json)  # what was learned
    lessons: Lessons | None = _stored(lru_cache(maxsize=8)(Lessons.from_json), Lessons.to_json)  # of the marks
    # The topic and the arguments from before the first `rescore`.
    first_topic: tuple[Topic, Options] | None = _stored(
        _first_topic, lambda two: json.dumps([x.to_json() for x in two])
    )
    # What each edit in the web app replaced, the oldest first.
    earlier_topics: tuple[tuple[Topic, Options], ...] | None = _stored(
        _earlier_topics, lambda versions: json.dumps([json.dumps([x.to_json() for x in two]) for two in versions])
    )
    pace: RunSettings | None = _record(RunSettings, separators=(",", ":"))
    form: dict[str, str] | None = _stored(json.loads, json.dumps)  # as typed, if the web app's form began the crawl

    round: Round | None = _stored(Round)
    began: str | None = _stored()  # when the round began
    refreshed: str | None = _stored()  # when the last refresh began
    stopped: str | None = _stored()  # why the last run ended; empty while it runs, and after a kill
    failed: bool | None = _flag()
    failure: Message | None = _stored(Message.from_json, Message.to_json)  # `stopped` with its code, if `failed`
    warnings: tuple[RunWarning, ...] | None = _stored(warnings_from_json, warnings_to_json)  # of the last run
    retry_urls: tuple[str, ...] | None = _names()  # plain errors that may have begun a run of refusals
    progress: Progress | None = _record(Progress)  # it means nothing once the run has ended

    homes: tuple[str, ...] | None = _names()  # the hosts that define the scope
    seed_hosts: tuple[str, ...] | None = _names()  # the hosts that the user typed
    limits: str | None = _stored()  # the arguments that the unfetched URLs were last checked against
    depth_limit: int | None = _stored(int)  # the DEPTH_LIMIT setting of the run's first worker; 0 is no limit
    postponed: bool | None = _flag()  # whether a refresh has set waiting links aside
    trapped: bool | None = _flag()  # whether a URL has been skipped as a trap; a job of format 1 does not say
    question: str | None = _stored()  # the query and the search engines that `hits` came from
    hits: tuple[tuple[str, str], ...] | None = _stored(lambda text: tuple(map(tuple, json.loads(text))), json.dumps)

    stamp: str | None = _stored()  # in a file: a random name that no other file has
    shared_job: str | None = _stored()  # in a collected file: the id of its job on Redis
    collected_to: str | None = _stored()  # in a collected file: the id of the last result that it holds
    database: CollectedFile | None = _record(CollectedFile)  # on Redis

    @classmethod
    def from_stored(cls, stored: Mapping[str, str]) -> Self:
        """The state that these strings stand for. Other names are ignored."""
        return cls(**{f.name: f.metadata["decode"](stored[f.name]) for f in fields(cls) if f.name in stored})

    def to_stored(self) -> dict[str, str]:
        """The values that are set, as strings."""
        values = ((f, getattr(self, f.name)) for f in fields(self))
        return {f.name: f.metadata["encode"](value) for f, value in values if value is not None}


def read_job(connection: sqlite3.Connection) -> JobState:
    """The state that a crawl's file holds."""
    return JobState.from_stored(dict(connection.execute("SELECT name, value FROM job").fetchall()))


def read_options(connection: sqlite3.Connection) -> Options | None:
    """The crawl's arguments alone, for a caller that asks once for each page."""
    row = connection.execute("SELECT value FROM job WHERE name = 'options'").fetchone()
    return _options(row[0]) if row else None


def update_job(connection: sqlite3.Connection, changes: JobState, *, overwrite: bool = True) -> None:
    """Stores the values that are set in `changes`. Without `overwrite`, a stored value stays."""
    conflict = "REPLACE" if overwrite else "IGNORE"
    connection.executemany(f"INSERT OR {conflict} INTO job VALUES (?, ?)", changes.to_stored().items())


def write_job(path: Path, changes: JobState) -> None:
    """Stores values in the file of a crawl that is not running, and creates the file if there is none."""
    with open_for_writing(path) as connection, storage_errors(path), connection:
        update_job(connection, changes)
