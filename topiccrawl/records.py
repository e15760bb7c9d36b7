"""The plain values that pass between the stages of a crawl.

Those made once for every link are named tuples, which cost a fraction of a frozen dataclass.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import Any, NamedTuple

TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
RENDERED = "X-Rendered-By"  # the header of a response whose body is what a browser made of it
TITLE_ANCHOR_BYTES = 24  # from about this size in UTF-8, an anchor is a title, and not a label or a user's name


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
    FEED = "feed"  # or a sitemap
    SOURCE = "source"  # a page of a site search's hits, or of an index
    REDIRECT = "redirect"
    DUPLICATE = "duplicate"
    PART = "part"
    NOINDEX = "noindex"
    NOT_FOUND = "not-found"
    NO_TEXT = "no-text"
    NEEDS_JAVASCRIPT = "needs-javascript"
    UNWANTED_TYPE = "unwanted-type"
    TOO_LARGE = "too-large"
    SCANNED = "scanned"
    ENCRYPTED = "encrypted"
    BROKEN = "broken"
    DROPPED = "dropped"
    UNCHANGED = "unchanged"  # a revisit's outcome; the URL gets back the reason that it had

    HTTP_ERROR = "http-error"
    REFUSED = "refused"  # in a run of refusals, or with a login or verification page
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
    NOFOLLOW = "nofollow"  # only pages that say so link to it
    INWARD_ADDRESS = "inward-address"
    TRAP = "trap"
    ACTION = "action"  # a request for it may change something on the site
    USELESS = "useless"  # a form, or another view of a page
    POSTPONED = "postponed"  # it was waiting when a refresh began, so it is nothing new


_FAILED = {
    Reason.HTTP_ERROR,
    Reason.REFUSED,
    Reason.SERVER_ERROR,
    Reason.TIMEOUT,
    Reason.DNS,
    Reason.CONNECTION,
    Reason.CERTIFICATE,
    Reason.ERROR,
}
_SKIPPED = {Reason.ROBOTS, Reason.INWARD_ADDRESS, Reason.TRAP, Reason.ACTION}


def state_after(reason: Reason) -> State:
    """The state of a URL whose lease ends for this reason."""
    return State.FAILED if reason in _FAILED else State.SKIPPED if reason in _SKIPPED else State.DONE


# The reasons that show that a page with text or links was fetched.
PAGE_READ = frozenset(
    {Reason.KEPT, Reason.OFF_TOPIC, Reason.LIST, Reason.FEED, Reason.DUPLICATE, Reason.PART, Reason.NOINDEX}
    | {Reason.DROPPED, Reason.UNCHANGED, Reason.SOURCE}
)


class Role(StrEnum):
    """How a URL came into the crawl. A redirect's target takes over its source's role."""

    LINK = "link"
    NEW = "new"  # a link that a refresh met first. It is never postponed, and what it brings is news
    SEED = "seed"
    EXAMPLE = "example"
    HIT = "hit"  # of a search engine
    PART = "part"  # a further page of a kept article, or the file that a page is there to show
    ATTACHMENT = "attachment"  # a file that belongs to a kept page
    INDEX = "index"  # of a site's pages; its anchor names its source
    SEARCH = "search"  # of a seed's site; its anchor is its source's name, a colon, and the query


LINK_ROLES = frozenset({Role.LINK, Role.NEW})
SOURCE_ROLES = frozenset({Role.INDEX, Role.SEARCH})


class Kind(StrEnum):
    """What a fetched page turned out to be."""

    DOCUMENT = "document"
    LIST = "list"
    REDIRECT = "redirect"  # no main text, and a refresh or a script that leads on
    NOT_FOUND = "not-found"  # an error page served as 200
    NO_TEXT = "no-text"
    NEEDS_JAVASCRIPT = "needs-javascript"


class Gap(StrEnum):
    """What a script seems to have left to add to a page."""

    SHELL = "shell"  # everything but a menu
    ROWS = "rows"  # a list's rows, or further ones
    POSSIBLE = "possible"  # it has content, and a place for more


class Place(StrEnum):
    """Where on its page a link stands."""

    TEXT = "text"  # inside running prose
    LIST = "list"
    NAVIGATION = "navigation"
    FRAME = "frame"
    PAGER = "pager"  # another page of the same list
    PART = "part"  # another page of the same article
    EMBEDDED = "embedded"  # a file that the page shows in place of a text of its own
    ATTACHMENT = "attachment"  # a file that belongs to the page, or a picture of its text
    FEED = "feed"  # the link leads to a feed or a sitemap
    SCRIPT = "script"  # a refresh or a script's target on a page that has main text


class Extent(StrEnum):
    """How much of a page a preview shows."""

    TITLE = "title"
    SNIPPET = "snippet"  # the words around a search's matches
    WORDS = "words"  # all its words, without their order or their counts
    EXCERPT = "excerpt"
    WHOLE = "whole"


class Preview(NamedTuple):
    """What a site says of a page before it is fetched."""

    url: str
    title: str
    text: str = ""
    extent: Extent = Extent.EXCERPT
    tags: str = ""  # one a line
    modified: str = ""  # in ISO 8601


class Link(NamedTuple):
    """One link of a page. `url` is absolute, and in the form that `urls.resolve` gives."""

    url: str
    anchor: str = ""
    context: str = ""  # the words around the anchor
    block: int = 0  # the same for siblings: links of one list or paragraph
    place: Place = Place.LIST
    fresh: float = 0.0  # in a feed or a sitemap: 1 for the newest date, and less for older ones
    translation: bool = False  # the page names it as itself in another language, with `hreflang`
    acts: bool = False  # its markup says that a click changes something, as with `data-method`
    preview: Preview | None = None
    hit: float = 0.0  # among a site search's hits: 1 for the first, and less for later ones
    modified: str = ""  # when the site says that its page last changed, as times are stored


@dataclass(frozen=True, slots=True)
class HttpResponse:
    """A response, with its body decompressed."""

    url: str
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    encoding: str | None = None  # of a text

    def header(self, name: str) -> str:
        """A header's values, one a line."""
        return "\n".join(value for key, value in self.headers if key.lower() == name.lower())

    @property
    def media_type(self) -> str:
        """The content type without its parameters."""
        return media_type_of(self.header("Content-Type"))

    @property
    def is_rendered(self) -> bool:
        """Whether its body is the page as the browser showed it."""
        return "topiccrawl" in self.header(RENDERED)


def media_type_of(content_type: str) -> str:
    """The first type in a Content-Type header, without its parameters."""
    return content_type.partition("\n")[0].partition(";")[0].partition(",")[0].strip().lower()


@dataclass(frozen=True, slots=True)
class Page:
    """What is parsed from every fetched page: its links and its main text."""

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
    feed: bool = False  # a list that is a feed or a sitemap
    section: str = ""  # where a document's title says that the site files it
    tags: str = ""  # and the tags and categories that the page names, one a line
    gap: Gap | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    """How well a page fits the topic, from 0 to 1, and the terms that decided it."""

    score: float
    terms: dict[str, int] = field(default_factory=dict)  # occurrences; an excluded term starts with "-"
    untaught: float | None = None  # the score before the user's marks corrected it, if they did
    vector: str = ""  # the page's meaning, packed, if the scorer is `semantic`


@dataclass(frozen=True, slots=True)
class Article:
    """The cleaned title, body and metadata, which are extracted from kept pages only."""

    title: str
    text: str  # a paragraph a line
    published: str | None = None
    language: str | None = None
    author: str | None = None
    source: str | None = None
    age: timedelta | None = None  # at the time of the fetch, if the page says "3 days ago" and gives no date
    markdown: str = ""  # the same body as `text`, with its structure
    anchors: str = ""  # see `anchors_of`


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A kept page, as it is stored."""

    url: str
    title: str
    summary: str
    text: str
    markdown: str = ""  # empty if it is the text's paragraphs
    anchors: str = ""
    score: float
    fetched_at: str
    published: str | None = None
    language: str | None = None
    author: str | None = None
    source: str | None = None
    canonical: str | None = None
    series: str | None = None
    part: int = 1
    section: str = ""
    tags: str = ""
    files: Sequence[str] = ()  # the URLs of its attachments
    fields: dict[str, Any] = field(default_factory=dict)  # the user's own, as JSON values


@dataclass(frozen=True, slots=True, kw_only=True)
class NearMiss:
    """What is saved of an off-topic document that may yet be kept. `store.near_misses` compresses and reads it."""

    score: float
    title: str
    page: bytes  # enough to score it again without parsing
    response: bytes

    @property
    def size(self) -> int:
        """The bytes that it takes."""
        return len(self.page) + len(self.response)


@dataclass(frozen=True, slots=True, kw_only=True)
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
    validators: dict[str, str] = field(default_factory=dict)  # the headers of a conditional request for it
    fingerprint: int | None = None  # of a document's title and text
    warc: bytes = b""  # the response's record, if it is to be archived
    near_miss: NearMiss | None = None
    replayed: bool = False  # it came from a near miss's saved response, and replaces that visit's outcome
    rendered: bool = False
    topic_version: int = 0  # of the topic that judged it
    edges: Sequence[int] = ()  # of an off-topic document: the fingerprints of its first and last lines
    is_news: bool = False  # a refresh asked for it, and not the backlog of the first crawl
    showed_news: bool = False  # a revisit found new links on it

    @property
    def read_as(self) -> Reason | None:
        """The reason, if a page with text or links was read. One that still needs JavaScript was read as a list."""
        if self.reason is Reason.NEEDS_JAVASCRIPT and self.verdict:
            return Reason.LIST
        return self.reason if self.reason in PAGE_READ else None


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
    revisit: str = ""  # in a refresh: its `LastVisit`, as JSON
    evidence: bytes = b""  # what the ranker knows about it
    priority: float = 0.0


class Holding(StrEnum):
    """What a known URL is to a refresh."""

    LIST = "lists"  # a seed, a list, a feed or a search
    DOCUMENT = "documents"  # a kept page, or a further page of one
    OTHER = "others"


class LastVisit(NamedTuple):
    """What a refresh knows of a URL from before."""

    headers: dict[str, str]  # of a conditional request
    fingerprint: int | None
    reason: str = Reason.KEPT
    holding: str = Holding.OTHER
    fetched_at: str = ""
    title: int = 0  # of a document: its title's fingerprint,
    size: int = 0  # and the characters of its text

    @classmethod
    def of(cls, entry: Entry) -> "LastVisit | None":
        """None unless the entry is a revisit."""
        return cls(**json.loads(entry.revisit)) if entry.revisit else None


class Change(StrEnum):
    """What became of a document in a period."""

    ANY = "any"  # as a filter: one of the others
    ADDED = "added"
    CHANGED = "changed"
    MOVED = "moved"  # to another URL, with the same text
    GONE = "gone"


@dataclass(frozen=True, slots=True, kw_only=True)
class Changes:
    """What the last refresh found, in numbers of kept documents, and what it did not read."""

    checked_at: str  # when it began
    added: int
    changed: int
    moved: int
    gone: int
    rechecked: int  # earlier documents whose page was read again, or was found gone
    earlier: int  # documents from before the refresh
    answered: bool  # whether any page was read
    failed: int  # pages that could have shown news, and gave no answer
    unread: dict[str, int]  # once it has ended: the `lists`, `documents`, `others` and new `links` that it left
    complete: bool  # it has ended, and has read every page that could have shown news
