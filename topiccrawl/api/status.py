"""The state of a crawl, as a program gets it."""

from dataclasses import dataclass
from enum import StrEnum

from topiccrawl.job import Progress
from topiccrawl.watching.status import Status


class Phase(StrEnum):
    """Where a crawl stands."""

    RUNNING = "running"
    PAUSING = "pausing"
    PAUSED = "paused"
    FAILED = "failed"
    FINISHED = "finished"


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlStatus(Status):
    """A crawl's counts, and whether it runs."""

    phase: Phase
    running: bool
    progress: Progress | None  # while it runs
