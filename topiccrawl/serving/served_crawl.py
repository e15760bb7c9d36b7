"""A crawl as a server offers it: as plain data, with a time limit on each query."""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

from topiccrawl.api.crawl import Crawl, Phase, Status
from topiccrawl.api.editing import Rescored, checked_values, plan_edit
from topiccrawl.api.watching import due_time, schedule_of
from topiccrawl.credentials import without_keys
from topiccrawl.errors import Code, CrawlError, Message, TimeLimitError, as_message
from topiccrawl.job import JobState
from topiccrawl.options import Options
from topiccrawl.records import TIME_FORMAT, Changes, Reason, State
from topiccrawl.run_warnings import WarningKind
from topiccrawl.search.filters import Selection
from topiccrawl.search.listings import count_new, has_older_documents, newest_documents
from topiccrawl.search.passages import section_of
from topiccrawl.serving.remote_arguments import check_cookies, checked_crawl, edit_problems
from topiccrawl.serving.schemes import with_schemes
from topiccrawl.store.database import snapshot, storage_errors
from topiccrawl.store.differences import all_lines
from topiccrawl.store.history import History
from topiccrawl.store.job_state import read_job, write_job
from topiccrawl.typed_urls import typed_url
from topiccrawl.watching.changes import DocumentChange, changes_in, count_changes, read_changes
from topiccrawl.watching.messages import tell_news
from topiccrawl.watching.redlines import Piece, redline
from topiccrawl.watching.status import count_fetched, count_kept, found_curve
from topiccrawl.watching.watch_file import changing_watch, read_watch

QUERY_SECONDS = 15
PLOT_POINTS = 60
NEWEST = 8
# Why a crawl may have kept nothing. Each has its advice in the web app's words.toml.
_OBSTACLES = (Reason.ROBOTS, Reason.NEEDS_JAVASCRIPT, Reason.OFF_TOPIC, Reason.LIST, Reason.NOINDEX)
_FORM_FAILURES = (Code.NO_SEED_FETCHED, Code.NO_HITS, Code.ENGINE_FAILED, Code.NO_TOPIC)
SEED_PAGES = 10  # the least budget that an added seed gets, for its redirects and further pages
_LOGINS = (WarningKind.LOGIN, WarningKind.LOGIN_LAPSED)


class ServedCrawl(Crawl):
    """What the web app and the MCP server need beyond the public class."""

    def __init__(self, path: Path, *, allow_private: bool) -> None:
        super().__init__(path)
        self.name = path.stem
        self.allow_private = allow_private
        self._cookies = Path(f"{self.path}.cookies")
        self._settings["TOPICCRAWL_INWARD_SEEDS"] = allow_private
        self._reach = "private" if allow_private else "public"

    def summary(self) -> dict[str, Any]:
        """What a list of crawls shows."""
        about = {"name": self.name, "phase": self.phase}
        with self._reader() as connection:
            topic = read_job(connection).topic
            counts = {"fetched": count_fetched(connection), "kept": count_kept(connection)}
        return about | {"keywords": list(topic.keywords) if topic else []} | counts

    def overview(self) -> dict[str, Any]:
        """All that the live view shows."""
        status = self.status()
        with self._reader() as connection:
            job = read_job(connection)
            return asdict(status) | {
                "name": self.name,
                "schedule": asdict(schedule_of(self.path, job)),
                "seeds": list(job.options.seed[:NEWEST]) if job.options else [],
                "query": job.options.query if job.options else "",
                "shared": job.shared_job is not None,
                "has_cookies": bool(job.options and job.options.cookies_file),
                "needs_login": [host for w in status.warnings if w.kind in _LOGINS for host in w.hosts],
                "correctable": bool(job.form) and _blames_form(status),
                "new": count_new(connection),
                "found_curve": found_curve(connection, PLOT_POINTS),
                "newest": [asdict(listed) for listed in newest_documents(connection, NEWEST)],
                "obstacle": _obstacle(status) if status.phase is not Phase.RUNNING and not status.kept else None,
            }

    def page_of_changes(self, selection: Selection, size: int) -> tuple[dict[str, int], list[DocumentChange]]:
        """How many changes of each kind the selection's period has, and one page of them."""
        with self._reader() as connection:
            shown = islice(changes_in(connection, selection.period, (selection.page - 1) * size), size)
            return count_changes(connection, selection.period), list(shown)

    def versions(self, document_id: int, step: int | None) -> tuple[dict[int, str], list[list[Piece]]]:
        """When a document's earlier versions were fetched, and the lines of one of them against the next."""
        with self._reader() as connection:
            history = History(connection)
            if step is None or step not in (earlier := history.earlier_versions(document_id)):
                return history.earlier_versions(document_id), []
            old, new = (history.version_from(document_id, each) for each in (step, step + 1))
        return earlier, list(redline(all_lines(old), all_lines(new)))

    def section(self, document_id: int, fragment: str) -> str:
        """The Markdown of a document's section."""
        with self._reader() as connection:
            return section_of(connection, document_id, fragment)

    def refresh_if_due(self, now: datetime, settings: Mapping[str, Any]) -> bool:
        """Starts a refresh if the schedule calls for one, and says so. Of two processes that ask, one starts it."""
        job = self._job()
        if self._process.is_running or not (due := due_time(job, read_watch(self.path))) or due > now:
            return False
        with self._changing:
            with changing_watch(self.path) as watch:
                if not (due := due_time(job, watch)) or due > now:
                    return False
                watch.started = now.strftime(TIME_FORMAT)
            self.resume(
                refresh=True, settings={**settings, **({"TOPICCRAWL_INWARD_SEEDS": False} if watch.is_guarded else {})}
            )
        return True

    def tell_failure(self, error: CrawlError) -> None:
        """Sends the message that a refresh could not send itself."""
        tell_news(self.path, self._notified(), error.message)

    def last_refresh(self) -> Changes | None:
        """What the last refresh found, if there was one."""
        with self._reader() as connection:
            return read_changes(connection)

    def has_older_documents(self) -> bool:
        """Whether any document is not new. After a first run all are, so none is worth marking."""
        with self._reader() as connection:
            return has_older_documents(connection)

    def resume(self, *, more: int = 0, refresh: bool = False, settings: Mapping[str, Any] | None = None) -> Self:
        """Uses the uploaded cookies, also if the folder has been moved."""
        self._check_login()
        self._arguments.pop("cookies_file", None)
        if self._cookies.exists():
            self._arguments["cookies_file"] = self._cookies
        return super().resume(more=more, refresh=refresh, settings=settings)

    def add_budget(self, more: int, seen: int | None) -> Self:
        """Adds nothing if the budget is no longer the one that was `seen`, as after a double click's first."""
        with self._changing:
            options = self._job().options
            return self.resume(more=more if seen is None or not options or options.max_pages == seen else 0)

    def add_seed(self, url: str) -> Self:
        """Goes on with one more seed, which is fetched even if the budget is spent."""
        address = url.strip().replace(" ", "%20")
        checked_crawl({"seed": address}, allow_private=self.allow_private)
        seed = typed_url(with_schemes([address], allow_private=self.allow_private)[0])
        with self._changing:
            self._check_login()
            if not self._job().shared_job and (options := self.pause()._job().options):
                budget = options.max_pages and max(options.max_pages, self._counts().spent + SEED_PAGES)
                changes = {"seed": tuple(dict.fromkeys((*options.seed, seed))), "max_pages": budget}
                write_job(self.path, JobState(options=options.model_copy(update=changes)))
            return self.resume()

    @property
    def cookies(self) -> bytes | None:
        """The uploaded cookies.txt."""
        return self._cookies.read_bytes() if self._cookies.exists() else None

    def runs_form(self, typed: Mapping[str, str]) -> bool:
        """Whether it is running, and was started from a form with these values."""
        return self.path.exists() and self._process.is_running and self._job().form == stored_form(typed)

    def form_to_correct(self) -> tuple[dict[str, str], Message] | None:
        """The form that started it and the failure, if it got no document because of what was typed."""
        form = self._job().form
        return (form, as_message(status.stopped)) if form and _blames_form(status := self.status()) else None

    def begin(self, options: Options, cookies: bytes | None) -> Self:
        """Starts its first run. Search engines' keys are not stored, so they last as long as this object."""
        self._arguments = {"search_url": options.search_url} if options.search_url else {}
        if not self.allow_private:
            with changing_watch(self.path) as watch:
                watch.is_guarded = True
        return self.resume_with(cookies)

    def resume_with(self, cookies: bytes | None) -> Self:
        """Resumes with this cookies.txt, or none. Only its owner can read the file, from its first moment."""
        if cookies is not None:
            check_cookies(cookies)
        with self._changing, storage_errors(self.path):
            self.pause()
            self._cookies.unlink(missing_ok=True)
            if cookies is not None:
                with open(self._cookies, "xb", opener=partial(os.open, mode=0o600)) as file:
                    file.write(cookies)
            return self.resume()

    def rescore(self, /, *, version: int | None = None, **changes: Any) -> Rescored:
        """A crawl that has more to fetch afterwards goes on."""
        values = checked_values(changes, edit_problems(changes, allow_private=self.allow_private))
        with self._changing:
            edit = plan_edit(self._job(), values, version)
            if edit.has_more_to_fetch:
                self._check_login()
            rescored = self._apply(edit)
            if edit.has_more_to_fetch:
                self.resume()
            return rescored

    def accept(self, word: str) -> Rescored:
        """Makes a learned word a keyword."""
        with self._changing:
            return self.rescore(keywords=f"{word}, {self.topic()['keywords']}")

    def strike(self, word: str) -> Rescored:
        """Keeps a word from being learned."""
        with self._changing:
            return self.rescore(ignore=f"{self.topic()['ignore']}, {word}".lstrip(", "))

    def _may_interrupt(self) -> bool:
        if self.phase is Phase.RUNNING:
            self._check_login()
        return not self._job().shared_job

    def _check_login(self) -> None:
        """Raises ArgumentError if the crawl could not go on, so that nothing is changed or stopped."""
        if self._cookies.exists():
            check_cookies(self._cookies.read_bytes())

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        deadline = time.monotonic() + QUERY_SECONDS
        with snapshot(self.path) as connection:
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
            try:
                yield connection
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                    raise TimeLimitError(
                        Message(f"that took more than {QUERY_SECONDS} s; narrow it", Code.TIME_LIMIT)
                    ) from None
                raise


def stored_form(typed: Mapping[str, str]) -> dict[str, str]:
    """A form as it is kept, to be corrected later."""
    return {name: without_keys(text) if name == "search_url" else text for name, text in typed.items()}


def _blames_form(status: Status) -> bool:
    has_failed = status.phase is Phase.FAILED and as_message(status.stopped).code in _FORM_FAILURES
    return has_failed and not (status.kept or status.on_topic)


def _obstacle(status: Status) -> str | None:
    """The commonest cause of a page not being kept."""
    counts = {reason: count for reasons in status.reasons.values() for reason, count in reasons.items()}
    causes = {reason.value: counts.get(reason, 0) for reason in _OBSTACLES} | {"failed": status.states[State.FAILED]}
    return max(causes, key=causes.__getitem__) if any(causes.values()) else None
