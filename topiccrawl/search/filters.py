"""Which documents a search, an export or a feed is about. Every front end takes its options from here."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from topiccrawl.errors import ArgumentError, validation_message
from topiccrawl.records import TIME_FORMAT, Change
from topiccrawl.search.query import MAX_QUERY
from topiccrawl.store.job_state import job_value
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import host_of, resolve
from topiccrawl.watching.changes import Period

IS_NEW = f"added_at >= {job_value('began')}"
SHOWN_DECIMALS = 2  # of a score, in the terminal and the web app


class Order(StrEnum):
    """How hits are sorted."""

    RELEVANCE = "relevance"
    DATE = "date"  # newest first, and undated last
    ADDED = "added"  # the last stored first


def _time(typed: object) -> object:
    """ISO 8601, also with slashes."""
    with suppress(ValueError):
        return datetime.fromisoformat(typed.strip().replace("/", "-")) if isinstance(typed, str) else typed
    return typed


def _end(typed: object) -> object:
    """A day stands for its last second."""
    time = _time(typed.isoformat() if isinstance(typed, date) else typed)
    is_day = len(str(typed).strip()) <= len("2025-03-31")
    return time.replace(hour=23, minute=59, second=59) if is_day and isinstance(time, datetime) else time


Time = Annotated[datetime | None, BeforeValidator(_time)]
End = Annotated[datetime | None, BeforeValidator(_end)]
Day = Annotated[date | None, BeforeValidator(lambda typed: t.date() if isinstance(t := _time(typed), datetime) else t)]


class Filters(BaseModel):
    """Which documents count. A blank value counts as left out."""

    model_config = ConfigDict(frozen=True)

    any: bool = Field(default=False, description="any of the words, best first, so that a question works")
    site: str = Field(default="", description="only this host and those under it")
    after: Day = Field(default=None, description="published on or after YYYY-MM-DD")
    before: Day = Field(default=None, description="published on or before YYYY-MM-DD")
    undated: bool = Field(default=False, description="documents with no date pass after and before")
    min_score: float = Field(default=0.0, ge=0, le=1, description="the least score, from 0 to 1")
    since: Time = Field(default=None, description="first stored since a day or an ISO 8601 time; by default local")
    until: End = Field(default=None, description="first stored until a day, which is included, or a time")
    new: bool = Field(default=False, description="first stored since the last crawl or refresh began")
    change: Change | None = Field(
        default=None, description="any, added, changed, moved or gone: in the last refresh, or between since and until"
    )

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Mapping[str, object]) -> Mapping[str, object]:
        return {name: value for name, value in given.items() if value != ""}

    @property
    def period(self) -> Period:
        """The one that `change` is about."""
        return Period(stored_time(self.since) if self.since else None, stored_time(self.until) if self.until else None)

    def conditions(self) -> dict[str, object]:
        """SQL for each filter that is set, with its one value."""
        host, port = _host_and_port(self.site)
        period = self.period
        or_undated = " OR published IS NULL" if self.undated else ""
        candidates: dict[str, object] = {
            "instr('.' || host || '/', ?)": host and f".{host}/",
            "instr(substr(url, 1, instr(substr(url, 9), '/') + 8), ?)": port and f":{port}/",
            f"(published >= ?{or_undated})": self.after and self.after.isoformat(),
            f"(substr(published, 1, 10) <= ?{or_undated})": self.before and self.before.isoformat(),
            "score >= ?": self.min_score and _least_shown_as(self.min_score),
            "added_at >= ?": not self.change and period.since,
            "added_at <= ?": not self.change and period.until,
            f"({IS_NEW}) = ?": self.new,
            f"({period.change} IS NOT NULL) = ?": self.change is Change.ANY,
            f"{period.change} = ?": self.change is not Change.ANY and self.change,
        }
        return {condition: value for condition, value in candidates.items() if value}


class Criteria(Filters):
    """The filters and the order."""

    order: Order = Field(default=Order.RELEVANCE, description="relevance, date or added")


class Selection(Criteria):
    """A query, its criteria, and a page of its hits."""

    q: str = Field(default="", max_length=MAX_QUERY, description='words, with OR, -word and "an exact phrase"')
    page: int = Field(default=1, ge=1, le=10**9)

    @classmethod
    def checked(cls, query: str, criteria: Mapping[str, object], page: int = 1) -> Self:
        """Raises ArgumentError for a mistake, or an unknown name."""
        known = Criteria.model_fields
        if unknown := criteria.keys() - known:
            raise ArgumentError(dict.fromkeys(sorted(unknown), f"no such filter; choose from {', '.join(known)}"))
        try:
            return cls.model_validate({"q": query, "page": page, **criteria})
        except ValidationError as error:
            problems = {str(entry["loc"][0]): validation_message(entry) for entry in error.errors()}
            raise ArgumentError({"query" if name == "q" else name: text for name, text in problems.items()}) from None

    @classmethod
    def without_mistakes(cls, given: Mapping[str, str]) -> tuple[Self, dict[str, str]]:
        """What is valid of the typed values, and the others as they were typed."""
        try:
            return cls.model_validate(given), {}
        except ValidationError as error:
            mistakes = {name: given[name] for name in (str(entry["loc"][0]) for entry in error.errors())}
        return cls.model_validate({name: value for name, value in given.items() if name not in mistakes}), mistakes

    @property
    def criteria(self) -> dict[str, Any]:
        """All but the query and the page."""
        return self.model_dump(include=set(Criteria.model_fields))


def _least_shown_as(score: float) -> float:
    """The least score that is rounded to this one. One with more decimals than are shown is meant exactly."""
    if round(score, SHOWN_DECIMALS) != score:
        return score
    halfway = round(score - 0.5 / 10**SHOWN_DECIMALS, SHOWN_DECIMALS + 1)
    return halfway if round(halfway, SHOWN_DECIMALS) == score else math.nextafter(halfway, 1)


def _host_and_port(typed: str) -> tuple[str, int | None]:
    """A stored URL names no default port, so 80 and 443 count as none."""
    authority = normalize(typed).strip().rpartition("://")[2].partition("/")[0].lstrip("*.")
    url = resolve(f"http://{authority}/")
    if url is None:
        return authority, None
    port = urlsplit(url).port
    return host_of(url).strip("."), None if port == 443 else port


def stored_time(time: datetime) -> str:
    """Windows converts no local time before 1970 or after 3000, and nothing is stored in such years."""
    if not 1970 < time.year < 3000:
        time = datetime(1971 if time.year <= 1970 else 2999, 1, 1, tzinfo=UTC)
    return time.astimezone(UTC).strftime(TIME_FORMAT)
