"""What a crawl stores about itself, as one typed value. SQLite and Redis both hold each of its fields as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator
from pydantic_core import to_json

from topiccrawl.discovery.sources import Offer
from topiccrawl.errors import Message, as_message
from topiccrawl.options import Options, Trait, arguments_with
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.topic import Topic
from topiccrawl.run_warnings import RunWarning

StoredOptions = Annotated[Options, PlainSerializer(Options.stored)]
StoredMessage = Annotated[
    Message,
    PlainValidator(lambda value: Message.from_parts(value) if isinstance(value, list) else as_message(value)),
    PlainSerializer(Message.parts),
]


class Round(StrEnum):
    """The work that is under way. A round lasts until it has no more work, however many runs that takes."""

    CRAWL = "crawl"
    REFRESH = "refresh"
    NONE = ""  # the last round has ended


class Outdated(StrEnum):
    """What the next run must make anew, as after a rescore."""

    EVIDENCE = "evidence"  # on the unfetched links
    STATISTICS = "statistics"  # that the ranker has learned
    PLAN = "plan"  # of a refresh that is under way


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Coverage:
    """The estimated share of the subject's pages in scope that has been found, with an 80% interval."""

    share: float
    low: float
    high: float
    requests: int = 0  # a further budget,
    more: int = 0  # and the documents that it is expected to add
    is_open: bool = False  # the scope has no known end, so the share is only of what lies near


@dataclass(frozen=True, slots=True)
class CollectedFile:
    """The file that a shared job is collected into."""

    id: str  # the file's stamp
    path: str


@dataclass(frozen=True, slots=True)
class EarlierTopic:
    """What a rescore has replaced."""

    topic: Topic
    options: StoredOptions


class JobState(BaseModel):
    """A job's values. In an update, only the fields that were given are written."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    # What pages are judged by.
    options: StoredOptions | None = None
    topic: Topic | None = None
    poor_topic: bool = False  # it was inferred from a general home page
    model: str = ""  # that the scorer `semantic` embeds texts with
    profile: Profile | None = None  # what the scorer has learned
    lessons: Lessons = Lessons()  # of the marks
    obeys_robots: bool = True  # the last run's ROBOTSTXT_OBEY, which covers noindex and nofollow
    earlier_topics: tuple[EarlierTopic, ...] = ()  # the oldest first
    outdated: frozenset[Outdated] = frozenset()

    # The last run.
    round: Round | None = None  # None until the first run
    began: str | None = None  # when the round began
    refreshed: str | None = None  # when the last refresh began
    refreshes: int = 0  # how many have begun
    unread: dict[str, int] = {}  # what the last refresh has left, by `Holding`, and its new `links`
    stopped: StoredMessage = Message("")  # why it ended; empty while it runs, and after a kill
    ended: str | None = None  # when
    failed: bool = False
    warnings: tuple[RunWarning, ...] = ()
    progress: Progress = Progress()  # it means nothing once the run has ended
    coverage: Coverage | None = None
    pace: RunSettings | None = None
    form: dict[str, str] | None = None  # as typed, if the web app's form began the crawl

    # The frontier.
    homes: tuple[str, ...] = ()  # the hosts that define the scope
    seed_hosts: tuple[str, ...] = ()  # the hosts that the user typed
    limits: str | None = None  # the arguments that the unfetched URLs were last checked against
    depth_limit: int = 0  # the DEPTH_LIMIT setting of the run's first worker; 0 is no limit
    postponed: bool = False  # a refresh has set waiting links aside
    trapped: bool = False  # a URL has been skipped as a trap
    retry_urls: tuple[str, ...] = ()  # plain errors that may have begun a run of refusals
    offers: dict[str, tuple[Offer, ...]] = {}  # by site: its sources, the one in use first
    question: str | None = None  # the query and the search engines that `hits` came from
    hits: tuple[tuple[str, str], ...] = ()

    # A job on Redis and its file.
    database: CollectedFile | None = None
    stamp: str = ""  # in a file: a random name that no other file has
    shared_job: str | None = None  # in a collected file: the id of its job
    collected_to: str | None = None  # in a collected file: the id of the last result that it holds of each partition
    misjudged: bool = False  # in a collected file: it holds pages that were judged by an earlier topic

    @classmethod
    def from_stored(cls, stored: Mapping[str, str]) -> Self:
        """The state that these JSON texts stand for. Other names are ignored."""
        values = {name: _decoded(name, text) for name, text in stored.items() if name in cls.model_fields}
        return cls.model_construct(**values)

    def to_stored(self) -> dict[str, str]:
        """The fields that were given, each as JSON."""
        values = self.model_dump(mode="json", include=self.model_fields_set)
        return {name: to_json(value).decode() for name, value in values.items()}

    @property
    def topic_version(self) -> int:
        """It grows with each rescore."""
        return len(self.earlier_topics)

    def edits_for(self, job: "JobState") -> "JobState":
        """Marks and rescores are made on a collected file. These are the ones that its job on Redis is to take over."""
        if self.topic_version <= job.topic_version or not (self.options and job.options):
            return JobState(lessons=self.lessons)
        return JobState(
            options=job.options.taking(self.options, arguments_with(Trait.JUDGES)),
            topic=self.topic,
            profile=self.profile,
            model=self.model,
            coverage=self.coverage,
            lessons=self.lessons,
            earlier_topics=self.earlier_topics,
            outdated=self.outdated | job.outdated,
        )


@lru_cache(maxsize=128)  # a long list of seeds is slow to check, and the web app reads the state every second
def _decoded(name: str, text: str) -> Any:
    return getattr(JobState.model_validate_json(f'{{"{name}": {text}}}'), name)
