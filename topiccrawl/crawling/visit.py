"""One leased URL on its way through the crawler, and what happened to its request."""

from dataclasses import dataclass
from enum import Enum, auto

from topiccrawl.discovery.sources import Source
from topiccrawl.frontier.backend import Replay
from topiccrawl.frontier.protocol import Lease
from topiccrawl.policy.fetch_failure import FetchFailure, one_line
from topiccrawl.policy.politeness import Slot
from topiccrawl.policy.robots import Robots
from topiccrawl.reading import Reading
from topiccrawl.records import (
    Document,
    HttpResponse,
    Kind,
    LastVisit,
    NearMiss,
    Outcome,
    Page,
    Reason,
    Role,
    State,
    Verdict,
    state_after,
)
from topiccrawl.store.site_boilerplate import edges_of
from topiccrawl.text.fingerprints import fingerprint
from topiccrawl.urls import host_of, is_picture

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(frozen=True, slots=True)
class Redirect:
    """A response that leads to another URL."""

    target: str
    with_cookie: bool = False  # its chain has set one, so a URL that redirected before may now give a page
    retry_after: float = 0.0  # seconds before its target may be requested


@dataclass(frozen=True, slots=True)
class NotModified:
    """The response to a conditional request says that the page is as it was."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FetchResult:
    """What happened to a visit's request. Whoever fetches it reports this once."""

    content: Reading | Redirect | NotModified | Robots | FetchFailure
    slot: Slot  # the host's delay and concurrency, as they are now
    status: int | None = None
    response: HttpResponse | None = None  # if it was received whole
    cached: bool = False  # it came from the HTTP cache, and the host was not contacted
    unrendered: str = ""  # why a page that needs JavaScript was not rendered


class Stage(Enum):
    """How far a visit has come. It may skip stages."""

    LEASED = auto()
    FETCHING_ROBOTS = auto()  # the lease only holds the host's place while its robots.txt is fetched
    RESTING = auto()  # its robots.txt has come, and it keeps its place in the budget while the host rests
    FETCHING = auto()
    JUDGING = auto()  # from here on, the host is free for its next request
    AWAITING_TOPIC = auto()  # the topic is inferred from it and others; then it is judged
    STORING = auto()  # its links are recorded, and its item is in the pipelines
    ENDED = auto()  # or the frontier is being told so


HOLDS_HOST = frozenset({Stage.LEASED, Stage.FETCHING_ROBOTS, Stage.RESTING, Stage.FETCHING})
IN_FLIGHT = HOLDS_HOST - {Stage.RESTING} | {Stage.JUDGING}


@dataclass(slots=True, eq=False)
class Visit:
    """What is known of a leased URL so far. It is the one value that the Scrapy components share."""

    lease: Lease
    stage: Stage = Stage.LEASED
    leased_at: float = 0.0  # by the run's clock
    fetched_at: str | None = None  # once it is set, the URL counts against the budget
    result: FetchResult | None = None
    verdict: Verdict | None = None
    on_topic: bool = False
    is_news: bool = False  # a refresh has asked for it
    showed_news: bool = False
    source: Source | None = None  # that reads the response, if this is a request for an index or a search
    topic_version: int = 0  # of the topic that judged it
    near_miss: NearMiss | None = None  # what is to be saved of it, if it is off topic
    replay: Replay | None = None  # a near miss, whose saved response takes the place of a request
    anchors: str = ""  # of its document, which are no part of the item
    extracted_text: str | None = None  # the item's text before a project's pipelines saw it

    @property
    def url(self) -> str:
        """The URL as the frontier knows it."""
        return self.lease.entry.url

    @property
    def query(self) -> str:
        """The words that it asks a site's search for."""
        return self.lease.entry.anchor.partition(": ")[2] if self.source else ""

    @property
    def wants_picture(self) -> bool:
        """Whether it is for a picture that stands for a notice's text. No other picture is read."""
        return self.lease.entry.role in (Role.ATTACHMENT, Role.PART) and is_picture(self.url)

    @property
    def response(self) -> HttpResponse | None:
        """The whole response, once there is one."""
        return self.result.response if self.result else None

    @property
    def reading(self) -> Reading | None:
        """The parsed response, if it is a page with text or links."""
        content = self.result.content if self.result else None
        return content if isinstance(content, Reading) and content.page.kind in (Kind.DOCUMENT, Kind.LIST) else None

    @property
    def page(self) -> Page | None:
        """The page of `reading`."""
        return reading.page if (reading := self.reading) else None

    @property
    def last_visit(self) -> LastVisit | None:
        """In a refresh, what is known from the visit before."""
        return LastVisit.of(self.lease.entry)

    @property
    def fingerprint(self) -> int | None:
        """A hash of a document's title and main text, and of one that is on topic, of its links and pictures too."""
        if not ((reading := self.reading) and reading.page.kind is Kind.DOCUMENT):
            return None
        addresses = reading.addresses() if self.on_topic else ()
        return fingerprint("\n".join((reading.page.title, reading.page.text, *addresses)))

    def outcome(self, reason: Reason, detail: str = "", document: Document | None = None) -> Outcome:
        """The record of this visit, if it ends for this reason."""
        state, response = state_after(reason), self.response
        rendered = bool(response and response.is_rendered)
        # A shell stays the same while what its scripts show changes.
        is_whole = response and not rendered and reason is not Reason.NEEDS_JAVASCRIPT
        validators = (
            {sent: response.header(name) for name, sent in _VALIDATORS.items()} if response and is_whole else {}
        )
        return Outcome(
            url=self.url,
            state=state,
            reason=reason,
            detail=detail if reason is Reason.REDIRECT else one_line(detail),
            status=self.result.status if self.result else None,
            verdict=self.verdict,
            on_topic=self.on_topic,
            fetched_at=None if state is State.SKIPPED else self.fetched_at,
            document=document,
            validators={name: value for name, value in validators.items() if value and value.isprintable()},
            fingerprint=self.fingerprint,
            replayed=self.replay is not None,
            rendered=rendered,
            topic_version=self.topic_version,
            edges=edges_of(host_of(self.url), page.text) if reason is Reason.OFF_TOPIC and (page := self.page) else (),
            is_news=self.is_news,
            showed_news=self.showed_news,
        )
