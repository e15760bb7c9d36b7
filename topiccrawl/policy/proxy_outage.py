"""When a run gives up on a proxy that keeps failing."""

from collections.abc import Callable

FAILURES = 3  # in a row, at the least
SECONDS_AT_START = 2.0  # a proxy that has never worked is most likely set wrongly
SECONDS_LATER = 30.0  # one that has worked may be restarting


class ProxyOutage:
    """Watches a run's requests for failures of the proxy."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._patience = SECONDS_AT_START
        self._failures = 0
        self._since = 0.0

    def record(self, *, proxy_failed: bool) -> None:
        """Records how a request ended."""
        if not proxy_failed:
            self._failures, self._patience = 0, SECONDS_LATER
            return
        if not self._failures:
            self._since = self._clock()
        self._failures += 1

    @property
    def is_lasting(self) -> bool:
        """Whether the proxy has failed every request for too long."""
        return self._failures >= FAILURES and self._clock() - self._since >= self._patience
