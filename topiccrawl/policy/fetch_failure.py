"""Why a request gave no page."""

from dataclasses import dataclass

from topiccrawl.records import Reason

NO_ANSWER = frozenset({Reason.TIMEOUT, Reason.DNS, Reason.CONNECTION})
TRANSIENT = NO_ANSWER | {Reason.SERVER_ERROR}
OVERLOADED = frozenset({429, 502, 503, 504})  # a 500 is about one page; these are about the host
MAX_DETAIL = 300


@dataclass(frozen=True, slots=True)
class FetchFailure:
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


def one_line(text: str) -> str:
    """A server's or a library's words, made safe for a log line."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:MAX_DETAIL]).split())
