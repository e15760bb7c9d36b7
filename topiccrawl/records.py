"""The plain values that pass between the stages of a crawl.

Those made once for every link are named tuples, which cost a fraction of a frozen dataclass.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class State(StrEnum):
    """Where a URL stands."""

    WAITING = "waiting"
    ACTIVE = "active"
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"


class Reason(StrEnum):
    """Why a URL is done, failed or skipped."""

    KEPT = "kept"
    OFF_TOPIC = "off-topic"
    LIST = "list"
    REDIRECT = "redirect"
    DUPLICATE = "duplicate"
    PART = "part"
    NOINDEX = "noindex"
    NOT_FOUND = "not-found"
    NO_TEXT = "no-text"
    NEEDS_JAVASCRIPT = "needs-javascript"
    UNWANTED_TYPE = "unwanted-type"
    TOO_LARGE = "too-large"
    DROPPED = "dropped"

    HTTP_ERROR = "http-error"
    SERVER_ERROR = "server-error"
    TIMEOUT = "timeout"
    DNS = "dns"
    CONNECTION = "connection"
    CERTIFICATE = "certificate"
    ERROR = "error"

    OUT_OF_SCOPE = "out-of-scope"
    DENIED = "denied"
    TOO_DEEP = "too-deep"
    TUNNEL = "tunnel"
    TOO_MANY_REDIRECTS = "too-many-redirects"
    ROBOTS = "robots"
    INWARD_ADDRESS = "inward-address"
    TRAP = "trap"


class Role(StrEnum):
    """How a URL came into the crawl. A redirect's target takes over its source's role."""

    LINK = "link"
    SEED = "seed"
    EXAMPLE = "example"
    PART = "part"  # a further page of a kept article


class Kind(StrEnum):
    """What a fetched page turned out to be."""

    DOCUMENT = "document"
    LIST = "list"
    REDIRECT = "redirect"  # no main text, and a refresh or a script that leads on
    NOT_FOUND = "not-found"  # an error page served as 200
    NO_TEXT = "no-text"
    NEEDS_JAVASCRIPT = "needs-javascript"


class Place(StrEnum):
    """Where on its page a link stands."""

    TEXT = "text"  # inside running prose
    LIST = "list"
    NAVIGATION = "navigation"
    FRAME = "frame"
    PAGER = "pager"  # another page of the same list
    PART = "part"  # another page of the same article
    SCRIPT = "script"  # a refresh or a script's target on a page that has main text


class Link(NamedTuple):
    """One link of a page. `url` is absolute, and in the form that `urls.resolve` gives."""

    url: str
    anchor: str = ""
    context: str = ""  # the words around the anchor
    block: int = 0  # the same for siblings: links of one list or paragraph
    place: Place = Place.LIST


@dataclass(frozen=True, slots=True)
class Page:
    """The quick reading that every fetched page gets."""

    url: str
    kind: Kind
    title: str = ""
    text: str = ""  # the main text, a paragraph a line
    links: tuple[Link, ...] = ()  # each URL once, in the page's order
    redirect: str | None = None  # where a page of kind REDIRECT leads
    canonical: str | None = None
    series: str | None = None  # for a page of a split article: the URL of its first page
    part: int = 1  # and its number there
    noindex: bool = False
    nofollow: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    """How well a page fits the topic, from 0 to 1, and the terms that decided it."""

    score: float
    terms: dict[str, int] = field(default_factory=dict)  # occurrences; an excluded term starts with "-"


@dataclass(frozen=True, slots=True)
class Article:
    """The careful reading that only kept pages get."""

    title: str
    text: str  # a paragraph a line
    published: str | None = None
    language: str | None = None
    author: str | None = None
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A kept page, as it is stored."""

    url: str
    title: str
    summary: str
    text: str
    score: float
    fetched_at: str
    published: str | None = None
    language: str | None = None
    author: str | None = None
    source: str | None = None
    canonical: str | None = None
    series: str | None = None
    part: int = 1


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a URL's lease ended."""

    url: str
    state: State
    reason: Reason
    detail: str = ""  # for people: the status, the error, or the other URL
    status: int | None = None
    verdict: Verdict | None = None
    on_topic: bool = False
    fetched_at: str | None = None  # None if it was never requested
    document: Document | None = None


class Entry(NamedTuple):
    """A URL as the frontier holds it. It waits, unless it has a reason to be skipped."""

    url: str
    reason: Reason | None = None
    role: Role = Role.LINK
    depth: int = 0
    tunnel: int = 0  # off-topic pages in a row on the best path to it
    redirects: int = 0  # redirects in a row that led to it
    parent_url: str | None = None
    anchor: str = ""
    evidence: bytes = b""  # what the ranker knows about it
    priority: float = 0.0
