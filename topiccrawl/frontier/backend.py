"""All that a crawl stores, as four protocols behind one back end."""

import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from topiccrawl.frontier.protocol import Frontier
from topiccrawl.job import JobState
from topiccrawl.records import Entry, HttpResponse, Outcome


class JobStore(Protocol):
    """Holds a job's state."""

    async def load(self) -> JobState:
        """The state as it is now."""

    async def update(self, changes: JobState, *, overwrite: bool = True) -> None:
        """Stores the values that are set in `changes`. Without `overwrite`, the first writer of each wins."""

    async def add_hosts(self, hosts: JobState) -> None:
        """Adds to `homes` and `seed_hosts`."""

    async def has_workers(self) -> bool:
        """Whether other processes work on the job now. Ask before `Frontier.begin_run`."""


class SharedCounters(Protocol):
    """Counts that outlast a run, and that all workers add to."""

    async def learned(self) -> dict[str, float]:
        """All that the ranker has learned, in any run."""

    async def exchange(self, increments: Mapping[str, float]) -> dict[str, float]:
        """Adds to what has been learned. Returns what other workers have added since the last call, or `learned`."""

    async def forget(self) -> None:
        """Deletes what has been learned."""

    async def record_content(self, pattern: str, fingerprints: Collection[int], least_new: int, page: int) -> int:
        """Records a page's text, and returns the stale count of its URL pattern.

        That is the number of pages in a row with fewer than `least_new` fingerprints that were not seen before.
        `page` is the fingerprint of its URL. A page that was recorded before is never stale: it meets its own text.
        """

    async def stale_counts(self, patterns: Collection[str]) -> dict[str, int]:
        """The stale counts of these URL patterns, where they are not 0."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Replay:
    """A near miss that one worker has claimed."""

    entry: Entry
    response: HttpResponse
    fetched_at: str


class NearMisses(Protocol):
    """The saved near misses. `Frontier.finish` saves each with its outcome; a revisit that finds a change drops it."""

    async def scan(self, cursor: int, count: int) -> tuple[int, dict[str, bytes]]:
        """The next cursor, and about `count` compressed pages by URL. A scan begins and ends with the cursor 0."""

    async def set_scores(self, scores: Mapping[str, float]) -> None:
        """Replaces the scores of these URLs' near misses."""

    async def trim(self, most: int, most_bytes: int) -> None:
        """Deletes those with the lowest scores, until the rest are within both bounds."""

    async def claim(self, url: str) -> Replay | None:
        """A URL's near miss, unless it has none or another worker has it. It stays saved until `finish`."""

    async def is_claimed(self, url: str) -> bool:
        """Whether `claim` has failed only because another worker has the near miss."""

    async def finish(self, outcome: Outcome) -> Outcome:
        """Replaces a claimed near miss with its new outcome, and returns that as stored."""


class Backend(Protocol):
    """An SQLite file or a job on Redis. Its `str` names it in messages."""

    @property
    def frontier(self) -> Frontier:
        """The queue of URLs."""

    @property
    def job(self) -> JobStore:
        """The job's state."""

    @property
    def counters(self) -> SharedCounters:
        """What has been learned and seen."""

    @property
    def near_misses(self) -> NearMisses:
        """The off-topic documents that may yet be kept."""

    @property
    def file(self) -> Path | None:
        """The SQLite file. None on Redis, where other workers may change anything at any time."""

    async def pushed_seeds(self, added: Sequence[bytes]) -> list[bytes]:
        """Seeds that were pushed from outside. They stay until a later call names them as added."""

    async def amend(self, change: Callable[[sqlite3.Connection], bool]) -> bool:
        """Calls `change` with the file's connection, and returns its answer. On Redis it is not called: False."""

    async def commit(self) -> None:
        """Makes all earlier changes survive a kill."""

    async def close(self) -> None:
        """Closes the storage, without a commit."""
