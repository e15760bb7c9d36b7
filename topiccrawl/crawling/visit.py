"""One lease on its way through the crawler."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from topiccrawl.crawling.answers import Reading
from topiccrawl.frontier.protocol import Lease
from topiccrawl.records import TIME_FORMAT, Answer, Document, Kind, Outcome, Page, Reason, State, Verdict
from topiccrawl.text.fingerprints import fingerprint

NO_ANSWER = frozenset({Reason.TIMEOUT, Reason.DNS, Reason.CONNECTION})
PASSING = NO_ANSWER | {Reason.SERVER_ERROR}
OVERLOADED = frozenset({429, 502, 503, 504})  # a 500 is about one page; these are about the host
MAX_DETAIL = 300

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_FAILED = PASSING | {Reason.HTTP_ERROR, Reason.CERTIFICATE, Reason.ERROR}
_SKIPPED = frozenset({Reason.ROBOTS, Reason.INWARD_ADDRESS, Reason.TRAP})


@dataclass(frozen=True, slots=True)
class Trouble:
    """Why a request gave no page."""

    reason: Reason
    detail: str = ""
    status: int | None = None
    retry_after: float = 0.0

    @property
    def blames_host(self) -> bool:
        """Whether the host's other URLs would fare no better just now."""
        return self.reason in NO_ANSWER or self.status in OVERLOADED

    def __str__(self) -> str:
        return one_line(self.detail) or self.reason


@dataclass(frozen=True, slots=True)
class Slot:
    """What the settings allow at one host."""

    delay: float
    concurrency: int


@dataclass(slots=True, eq=False)
class Visit:
    """What is known of a leased URL so far. It is the one value that the components share."""

    lease: Lease
    for_robots: bool = False  # the lease only holds the host's turn while its robots.txt is fetched
    scheduled: bool = False  # its request has been handed to the engine
    released: bool = False  # the host's turn is over
    ending: bool = False  # it has ended, or the frontier is being told so
    fetched_at: str | None = None
    status: int | None = None
    answer: Answer | None = None
    reading: Reading | None = None  # of a page with text or links
    verdict: Verdict | None = None
    on_topic: bool = False

    @property
    def url(self) -> str:
        """The URL as the frontier knows it."""
        return self.lease.entry.url

    @property
    def page(self) -> Page | None:
        """The page to be judged, once there is one."""
        return self.reading.page if self.reading else None

    @property
    def last_visit(self) -> dict[str, Any]:
        """In a refresh, the conditional `headers` and the text's `fingerprint` from the visit before."""
        return json.loads(self.lease.entry.revisit) if self.lease.entry.revisit else {}

    @property
    def fingerprint(self) -> int | None:
        """Of a document's title and text, apart from all that stands around them."""
        page = self.page
        return fingerprint(f"{page.title}\n{page.text}") if page and page.kind is Kind.DOCUMENT else None

    def mark_requested(self) -> None:
        """Notes the time; from here on the URL counts against the budget."""
        self.fetched_at = now()

    def outcome(self, reason: Reason, detail: str = "", document: Document | None = None) -> Outcome:
        """The end of this visit, for this reason."""
        state = State.FAILED if reason in _FAILED else State.SKIPPED if reason in _SKIPPED else State.DONE
        fetched_at = None if state is State.SKIPPED else self.fetched_at
        detail = detail if reason is Reason.REDIRECT else one_line(detail)
        found = ((request, self.answer and self.answer.header(response)) for response, request in _VALIDATORS.items())
        validators = {name: value for name, value in found if value and value.isprintable()}
        judged = self.verdict, self.on_topic, fetched_at, document
        return Outcome(self.url, state, reason, detail, self.status, *judged, validators, self.fingerprint)


def now() -> str:
    """The time, as it is stored."""
    return datetime.now(UTC).strftime(TIME_FORMAT)


def one_line(text: str) -> str:
    """A server's or a library's words, made safe for a log line."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:MAX_DETAIL]).split())
