"""Which failures are tried again, and after how long."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from topiccrawl.frontier.protocol import Politeness
from topiccrawl.policy.fetch_failure import TRANSIENT, FetchFailure
from topiccrawl.records import Reason

FIRST_BACK_OFF = 0.5
LONGEST_BACK_OFF = 10.0
# After this many failures in a row, a host's retries wait so long that its other URLs show whether it is the host.
FAILURES_TO_TRY_OTHERS, LATE_RETRY = 4, 20.0
# Trying these again costs no budget, and their cause may have gone.
RETRIED_NEXT_RUN = TRANSIENT | {Reason.REFUSED, Reason.CERTIFICATE, Reason.ERROR, Reason.ROBOTS, Reason.INWARD_ADDRESS}


def back_off(failures: int) -> float:
    """Seconds to wait after this many failures in a row."""
    return min(FIRST_BACK_OFF * 2.0 ** min(failures - 1, 16), LONGEST_BACK_OFF) if failures else 0.0


def retry_delay(failure: FetchFailure, *, attempts: int, retries: int, host: Politeness) -> float | None:
    """Seconds until a URL that has failed `attempts` times waits again. None if it is not retried in this run."""
    if failure.reason not in TRANSIENT:
        return None
    if host.set_aside:  # it waits with the host's other URLs, for the next run
        return 0.0
    if attempts > retries:
        return None
    return LATE_RETRY if host.failures >= FAILURES_TO_TRY_OTHERS else back_off(attempts)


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
