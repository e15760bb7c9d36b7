"""One lease on its way through the crawler."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from topiccrawl.crawling.reading import Reading
from topiccrawl.frontier.protocol import Lease
from topiccrawl.policy.fetch_failure import TRANSIENT, one_line
from topiccrawl.records import TIME_FORMAT, Document, HttpResponse, Kind, Outcome, Page, Reason, State, Verdict
from topiccrawl.text.fingerprints import fingerprint

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_FAILED = TRANSIENT | {Reason.HTTP_ERROR, Reason.CERTIFICATE, Reason.ERROR}
_SKIPPED = frozenset({Reason.ROBOTS, Reason.INWARD_ADDRESS, Reason.TRAP})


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
    answer: HttpResponse | None = None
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
