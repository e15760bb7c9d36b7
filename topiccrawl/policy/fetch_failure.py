"""Why a request gave no page."""

from dataclasses import KW_ONLY, dataclass

from topiccrawl.records import Reason

NO_RESPONSE = frozenset({Reason.TIMEOUT, Reason.DNS, Reason.CONNECTION})
TRANSIENT = NO_RESPONSE | {Reason.SERVER_ERROR}  # worth another try in the same run
OVERLOADED = frozenset({429, 502, 503, 504})  # a 500 is about one page; these are about the host
MAX_DETAIL = 300


@dataclass(frozen=True, slots=True)
class FetchFailure:
    """Why a request gave no page."""

    reason: Reason
    detail: str = ""
    _: KW_ONLY
    status: int | None = None
    retry_after: float = 0.0  # seconds
    blames_proxy: bool = False  # the request never reached the site, so it says nothing of the URL or its host

    @property
    def blames_host(self) -> bool:
        """Whether the host's other URLs would fail too, just now."""
        return self.reason in NO_RESPONSE or self.status in OVERLOADED

    def __str__(self) -> str:
        return one_line(self.detail) or self.reason


def one_line(text: str) -> str:
    """Text from a server or a library, made safe for a log line."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:MAX_DETAIL]).split())
