"""Measures a run's progress: which host it waits for, and how long its budget will last."""

import math
from collections import deque

from topiccrawl.job import Progress

SAMPLES = 60  # that the pace is measured over, at least a second apart
LEAST_SECONDS = 3.0  # of samples, before they tell a pace
WAIT_SHOWN_SECONDS = 2.0  # after a wait has ended, so that the display does not flicker at each request


class ProgressMeter:
    """Follows the budget as it is spent, by this worker or by others."""

    def __init__(self) -> None:
        self.progress = Progress()
        self._samples: deque[tuple[float, int]] = deque(maxlen=SAMPLES)
        self._awaited, self._awaited_at = "", -math.inf

    def update(self, now: float, *, spent: int, budget: int, waiting_for: str) -> None:
        """Takes in the queue's state at this time."""
        if waiting_for:
            self._awaited, self._awaited_at = waiting_for, now
        if not self._samples or (now >= self._samples[-1][0] + 1 and spent != self._samples[-1][1]):
            self._samples.append((now, spent))
        since, spent_then = self._samples[0]
        measured = now - since >= LEAST_SECONDS and spent_then < spent < budget
        self.progress = Progress(
            waiting_for=self._awaited if now - self._awaited_at <= WAIT_SHOWN_SECONDS else "",
            seconds_left=math.ceil((budget - spent) * (now - since) / (spent - spent_then)) if measured else None,
        )
