"""How a host's answers and failures set its pace."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from topiccrawl.frontier.protocol import Politeness

FIRST_BACK_OFF = 0.5
LONGEST_BACK_OFF = 10.0
FAILURES_TO_SET_ASIDE = 7  # with the back-offs between them, about half a minute of refusals
LONGEST_REST = 600.0  # a host that asks for a longer pause is left for the next run


def back_off(failures: int) -> float:
    """Seconds to wait after this many failures in a row."""
    return min(FIRST_BACK_OFF * 2.0 ** min(failures - 1, 16), LONGEST_BACK_OFF) if failures else 0.0


def politeness_after(*, delay: float, concurrency: int, failures: int, retry_after: float = 0.0) -> Politeness:
    """A host's pace after a request. One that must rest, or is failing, gets one request at a time."""
    rest = max(delay, back_off(failures), retry_after)
    set_aside = failures >= FAILURES_TO_SET_ASIDE or retry_after > LONGEST_REST
    return Politeness(rest, 1 if rest else concurrency, failures, set_aside)


def parse_retry_after(value: str, now: datetime) -> float:
    """A Retry-After header, in seconds or as an HTTP date, as seconds from now; 0 if it is neither."""
    value = value.strip()
    if value.isascii() and value.isdigit():
        return float(value[:12])
    try:
        then = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0.0
    return max((then.replace(tzinfo=then.tzinfo or UTC) - now).total_seconds(), 0.0)
