"""The errors that a user can act on."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Self

from topiccrawl.records import Reason


class Code(StrEnum):
    """What an error is about. The web app has words of its own for each, in each of its languages."""

    # Mistakes in an argument.
    INVALID = "invalid"
    NOT_WHOLE = "not-whole"
    NOT_NUMBER = "not-number"
    NOT_DATE = "not-date"
    TOO_LOW = "too-low"
    TOO_HIGH = "too-high"
    TOO_LONG = "too-long"
    NOT_URL = "not-url"
    NO_START = "no-start"
    NO_ENGINE = "no-engine"
    PRIVATE = "private"
    PASSWORD = "password"
    TERMS = "terms"
    SCOPE = "scope"
    PATTERN = "pattern"
    FIELDS = "fields"
    COOKIES = "cookies"
    SCHEDULE = "schedule"
    NOTIFY = "notify"
    NAME = "name"
    NAME_TOO_LONG = "name-too-long"
    NAME_TAKEN = "name-taken"
    # Why a crawl failed.
    NO_SEED_FETCHED = "no-seed-fetched"
    ENGINE_FAILED = "engine-failed"
    UPLOAD_GONE = "upload-gone"
    SHARE = "share"
    STALE = "stale"
    NO_HITS = "no-hits"
    NO_TOPIC = "no-topic"
    NO_MODEL = "no-model"
    NO_BROWSER = "no-browser"
    NETWORK = "network"
    PROXY = "proxy"
    REFRESH_FAILED = "refresh-failed"
    KILLED = "killed"
    CRASHED = "crashed"
    # Why a request cannot be met.
    NO_CRAWL = "no-crawl"
    NO_DOCUMENT = "no-document"
    NO_ORIGINAL = "no-original"
    NO_PAGE = "no-page"
    NOT_SEEN = "not-seen"
    NOT_KEEPABLE = "not-keepable"
    NOTHING_TO_JUDGE = "nothing-to-judge"
    TOO_MANY_DOCUMENTS = "too-many-documents"
    TOO_MANY_FIELDS = "too-many-fields"
    IN_USE = "in-use"
    TOO_EARLY = "too-early"
    SHARED = "shared"
    TIME_LIMIT = "time-limit"
    STORAGE = "storage"
    DAMAGED = "damaged"
    NEWER_FORMAT = "newer-format"
    NO_TOKEN = "no-token"
    FOREIGN_HOST = "foreign-host"
    FOREIGN_ORIGIN = "foreign-origin"
    BODY_TOO_LARGE = "body-too-large"
    INTERNAL = "internal"


class Message(str):
    """An English text that also has a `code` and the `values` in it, so that it can be said in other words."""

    code: str
    values: dict[str, Any]

    def __new__(cls, text: str, code: str = "", /, **values: object) -> Self:
        message = super().__new__(cls, text)
        message.code, message.values = code, values
        return message

    def parts(self) -> list[Any]:
        """The form in which it is stored, or sent to another process."""
        return [str(self).encode(errors="replace").decode(), self.code, self.values]

    @classmethod
    def from_parts(cls, parts: list[Any]) -> Self:
        """The reverse of `parts`."""
        text, code, values = parts
        return cls(text, code, **values)


def as_message(text: object) -> Message:
    """The text, with its code if it has one."""
    return text if isinstance(text, Message) else Message(str(text))


_VALIDATION_CODES = {  # by how the type of pydantic's error starts
    "int_": Code.NOT_WHOLE,
    "float_": Code.NOT_NUMBER,
    "finite_": Code.NOT_NUMBER,
    "date": Code.NOT_DATE,
    "greater_than_equal": Code.TOO_LOW,
    "less_than_equal": Code.TOO_HIGH,
    "string_too_long": Code.TOO_LONG,
}


def validation_message(entry: Mapping[str, Any], text: str = "") -> Message:
    """One of pydantic's errors, in its own words unless `text` is given."""
    code = next((code for start, code in _VALIDATION_CODES.items() if entry["type"].startswith(start)), Code.INVALID)
    limits = {name: limit for name, limit in entry.get("ctx", {}).items() if isinstance(limit, int | float)}
    return Message(text or entry["msg"], code, **limits)


class CrawlError(Exception):
    """An error that is shown without a traceback. Its message names the cause and says what to do next."""

    exit_status = 1

    @property
    def message(self) -> Message:
        """Its text, with the code and the values that it was raised with."""
        return as_message(self.args[0] if len(self.args) == 1 else self)


class ArgumentError(CrawlError):
    """Mistakes in a crawl's arguments, by argument name."""

    exit_status = 2

    def __init__(self, problems: dict[str, str]) -> None:
        first = as_message(next(iter(problems.values()), ""))
        text = "; ".join(f"{name}: {problem}" for name, problem in problems.items())
        super().__init__(Message(text, first.code, **first.values))
        self.problems = problems


class NotFoundError(CrawlError):
    """There is no crawl or document of that name."""


class TimeLimitError(CrawlError):
    """A server's query took too long."""


class UnreadableError(Exception):
    """No page can be extracted from a response. `reason` is the reason code, and `detail` explains it to the user."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


class InUseError(CrawlError):
    """Another process writes the crawl's file."""
