"""Starts a crawl from Python."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeGuard

from topiccrawl.api.crawl import Crawl, checked_settings
from topiccrawl.errors import ArgumentError
from topiccrawl.job import JobState
from topiccrawl.options import Options
from topiccrawl.relevance.scorers import check_scorer
from topiccrawl.store.database import data_folder
from topiccrawl.store.job_state import write_job

Words = str | Iterable[str]


def crawl(seed: Words = (), *, settings: Mapping[str, Any] | None = None, **arguments: Any) -> Crawl:
    """Crawls from one or more start URLs, and returns when the crawl has ended.

    The keyword arguments are the spider's, such as `keywords`, `max_pages` and `db`, and `settings` are Scrapy's.
    The same call resumes a crawl. Ctrl-C pauses it, and so does the end of this program.

    Raises ArgumentError for a mistake in the arguments, and CrawlError if the crawl fails.
    """
    return _start(seed, arguments, settings, attached=True).wait()


def start(seed: Words = (), *, settings: Mapping[str, Any] | None = None, **arguments: Any) -> Crawl:
    """Like `crawl`, but returns at once. The crawl goes on if this program ends, until it is done or paused."""
    return _start(seed, arguments, settings, attached=False)


def _start(seed: Words, typed: Mapping[str, object], settings: Mapping[str, Any] | None, *, attached: bool) -> Crawl:
    given = {name: value for name, value in {"seed": seed, **typed}.items() if value is not None}
    given = {name: list(value) if _is_collection(value) else value for name, value in given.items()}
    if "max_depth" in typed:  # None lifts a stored limit
        given["max_depth"] = typed["max_depth"]
    options, checked = Options.parse(given), checked_settings(settings)
    check_scorer(options.scorer)
    if "fields" in given:  # any mapping serves, but only a dict can be sent to the process
        given["fields"] = options.fields
    path = options.db or data_folder((settings or {}).get("TOPICCRAWL_DATA_DIR")) / f"{options.name}.db"
    if not path.exists():
        if not options.has_start:
            raise ArgumentError({"seed": f"there is no crawl to resume at {path}; give a start URL"})
        write_job(path, JobState(options=options))
    opened = Crawl(path)
    opened._begin(options, given, checked, attached=attached)
    return opened


def _is_collection(value: object) -> TypeGuard[Iterable[object]]:
    """A set, a generator or a table's column serves as a list."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
