"""What the parts of one run share."""

import asyncio
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from topiccrawl.discovery.sources import Source, load_sources
from topiccrawl.frontier.backend import Backend
from topiccrawl.options import Options, Rendering
from topiccrawl.policy.login_cookies import LoginCookies
from topiccrawl.policy.politeness import Slot
from topiccrawl.records import TIME_FORMAT
from topiccrawl.store.near_misses import NEAR_MISSES


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """The Scrapy settings that a run follows."""

    concurrency: int
    slot: Slot  # of a host that has no settings of its own
    adapts_concurrency: bool = False  # the user has not set it, so it is only an upper limit
    retries: int = 2
    obey_robots: bool = True
    jitter: float = 0.0
    depth_limit: int = 0
    refresh_share: float | None = None  # None rechecks as many documents as the budget allows
    near_misses: int = NEAR_MISSES
    sources: Mapping[str, Source] = field(default_factory=load_sources)
    model: str = ""  # TOPICCRAWL_MODEL
    wait_for_seeds: bool = False
    missing_browser: str = ""  # how to get one, if there is none


def utc_now() -> str:
    """The time, in the form that is stored."""
    return datetime.now(UTC).strftime(TIME_FORMAT)


@dataclass(slots=True, kw_only=True)
class Context:
    """A run's storage, arguments and settings. Time and randomness come from here, so a test can supply its own."""

    backend: Backend
    options: Options  # once the run has begun, with the job's stored arguments
    rules: Rules
    login_cookies: LoginCookies = field(default_factory=LoginCookies)  # once the run has begun, from `cookies_file`
    logged_in: bool = False  # it was given credentials, or one of its requests has carried some
    refreshing: bool = False  # once the run has begun: the job's round is a refresh
    apply_marks: Callable[[sqlite3.Connection], bool] | None = None  # those that wait; it says whether any did
    clock: Callable[[], float] = time.monotonic
    timestamp: Callable[[], str] = utc_now
    random: Random = field(default_factory=Random)
    counts: Counter[str] = field(default_factory=Counter)  # of this run, by their names in the stats
    changed: asyncio.Event = field(default_factory=asyncio.Event)  # set when there may be new work

    @property
    def no_rendering(self) -> str:
        """Why no page can be rendered in this run, and what to do about it. Empty if one can."""
        return (
            "render is never; give render=auto"
            if self.options.render is Rendering.NEVER
            else self.rules.missing_browser
        )

    @property
    def file(self) -> Path | None:
        """The crawl's file. On Redis, that is the one which this worker collects into, once it exists."""
        file = self.backend.file or self.options.db
        return file if file and file.exists() else None

    @property
    def shared(self) -> bool:
        """Whether other workers may be at the same job."""
        return self.backend.file is None
