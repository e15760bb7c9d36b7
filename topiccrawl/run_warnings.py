"""What went badly in a run, as plain values. Whoever shows them chooses the words."""

from dataclasses import dataclass
from enum import StrEnum


class WarningKind(StrEnum):
    """What a warning is about."""

    # Of hosts.
    REFUSED = "refused"
    CHALLENGE = "challenge"
    LOGIN = "login"
    LOGIN_LAPSED = "login-lapsed"
    MAINTENANCE = "maintenance"
    SERVER_ERRORS = "server-errors"
    UNREACHABLE = "unreachable"
    CRAWL_DELAY = "crawl-delay"
    # Of pages that were not rendered.
    NEEDS_JAVASCRIPT = "needs-javascript"
    RENDERING_FAILED = "rendering-failed"
    SCANNED = "scanned"  # of files, with no OCR
    SEEDS_FAILED = "seeds-failed"  # while others gave pages
    # Of a refresh's seeds, lists and searches.
    UNCHECKED = "unchecked"
    # Of the topic, for as long as the crawl has it.
    POOR_TOPIC = "poor-topic"
    # Why a run kept nothing.
    NOFOLLOW = "nofollow"
    ROBOTS = "robots"
    NOINDEX = "noindex"
    ONLY_LISTS = "only-lists"
    OFF_TOPIC = "off-topic"


@dataclass(frozen=True, slots=True, kw_only=True)
class RunWarning:
    """A kind of trouble, with its facts. A run has at most one warning of each kind."""

    kind: WarningKind
    count: int  # of hosts, if it names any; otherwise of URLs
    hosts: tuple[str, ...] = ()  # the first few; of start URLs, the URLs
    status: int | None = None  # the HTTP status that the first host last sent
