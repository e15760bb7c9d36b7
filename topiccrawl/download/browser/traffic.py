"""Tells the requests that may still bring a page's content from those that only poll."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from topiccrawl.download.browser.exchange import PageRequest, Resource

_SAME_REQUESTS = 2  # the second may be a retry; the third is polling
_SAME_PATHS = 5  # answers from one path that changed nothing on the page

_TIME_OR_RANDOM = re.compile(r"0\.\d{6,}|\d{10,}")


class Traffic:
    """The requests of one tab."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.waiting = 0  # requests in flight
        self.awaited = 0  # those of them that do not poll
        self.last_activity = clock()  # when one of those began or ended
        self._answered: Counter[tuple[str, str, str]] = Counter()
        self._fruitless: Counter[str] = Counter()

    @contextmanager
    def in_flight(self, request: PageRequest) -> Iterator[None]:
        """Counts the request for the time of the block."""
        path = request.url.partition("?")[0]
        body = request.body.decode("latin-1")
        key = (request.method, _TIME_OR_RANDOM.sub("", request.url), _TIME_OR_RANDOM.sub("", body))
        is_awaited = self._answered[key] < _SAME_REQUESTS and self._fruitless[path] < _SAME_PATHS
        self._count(1, is_awaited=is_awaited)
        try:
            yield
        finally:
            self._count(-1, is_awaited=is_awaited)
            self._answered[key] += 1
            self._fruitless[path] += request.resource is Resource.DATA

    def note_change(self) -> None:
        """The page's content has changed."""
        self._fruitless.clear()

    def begin_step(self) -> None:
        """After a press or a scroll, a repeated request may bring new rows."""
        self._answered.clear()
        self._fruitless.clear()
        self.last_activity = self._clock()

    def _count(self, change: int, *, is_awaited: bool) -> None:
        self.waiting += change
        if is_awaited:
            self.awaited += change
            self.last_activity = self._clock()
