"""One lease on its way through the crawler."""

from dataclasses import dataclass
from datetime import UTC, datetime

from topiccrawl.frontier.protocol import Lease
from topiccrawl.records import Document, Outcome, Page, Reason, State, Verdict

NO_ANSWER = frozenset({Reason.TIMEOUT, Reason.DNS, Reason.CONNECTION})
PASSING = NO_ANSWER | {Reason.SERVER_ERROR}
OVERLOADED = frozenset({429, 502, 503, 504})  # a 500 is about one page; these are about the host
MAX_DETAIL = 300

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
    released: bool = False  # the host's turn is over
    ending: bool = False  # it has ended, or the frontier is being told so
    fetched_at: str | None = None
    status: int | None = None
    page: Page | None = None
    html: str = ""
    verdict: Verdict | None = None
    on_topic: bool = False

    @property
    def url(self) -> str:
        """The URL as the frontier knows it."""
        return self.lease.entry.url

    def mark_requested(self) -> None:
        """Notes the time; from here on the URL counts against the budget."""
        self.fetched_at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def outcome(self, reason: Reason, detail: str = "", document: Document | None = None) -> Outcome:
        """The end of this visit, for this reason."""
        state = State.FAILED if reason in _FAILED else State.SKIPPED if reason in _SKIPPED else State.DONE
        fetched_at = None if state is State.SKIPPED else self.fetched_at
        detail = detail if reason is Reason.REDIRECT else one_line(detail)
        return Outcome(self.url, state, reason, detail, self.status, self.verdict, self.on_topic, fetched_at, document)


def one_line(text: str) -> str:
    """A server's or a library's words, made safe for a log line."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:MAX_DETAIL]).split())
