"""One crawl: its file, and its process."""

import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, Self

from topiccrawl.api.documents import document_of, originals_of
from topiccrawl.api.editing import Edit, Rescored, apply_edit, checked_values, plan_edit, typed_topic
from topiccrawl.api.exporting import export_documents, passages_in
from topiccrawl.api.process import POLL_SECONDS, CrawlProcess
from topiccrawl.api.progress_display import progress_display
from topiccrawl.api.selection import Selection
from topiccrawl.api.watching import Schedule, checked_targets, schedule_of
from topiccrawl.errors import ArgumentError, Code, CrawlError, Message
from topiccrawl.export.formats import export_passages
from topiccrawl.export.rows import Language
from topiccrawl.job import JobState, Round
from topiccrawl.judging.marking import Marked, mark
from topiccrawl.judging.review import ReviewPage, review
from topiccrawl.judging.why import Explanation, explain
from topiccrawl.options import MAX_COUNT, Options
from topiccrawl.records import HttpResponse
from topiccrawl.search.hits import Results, matching, search
from topiccrawl.search.listings import StoredPage
from topiccrawl.search.passages import Passage
from topiccrawl.store.archive import Archive, delete_archive
from topiccrawl.store.database import data_folder, newest_crawl, snapshot, storage_errors
from topiccrawl.store.job_state import job_in, write_job
from topiccrawl.store.marks import Mark, MarkInbox, MarkTable
from topiccrawl.store.passages import SIZE
from topiccrawl.watching.changes import DocumentChange, changes_in
from topiccrawl.watching.messages import notified_urls, send_test
from topiccrawl.watching.status import Counts, Phase, Status, read_counts, read_status
from topiccrawl.watching.watch_file import changing_watch
from topiccrawl.words import warning_in_words

_FILES = (
    *("", "-wal", "-shm", ".lock", ".leases", ".log", ".pause", ".cookies"),
    *(".marks", ".marks.lock", ".marks.new", ".watch", ".watch.lock", ".watch.new"),
)
__all__ = ["Crawl", "Phase", "Status", "checked_settings", "data_folder", "newest_crawl"]

logger = logging.getLogger("topiccrawl")

Moment = str | date | None  # a day or a time


class Crawl:
    """A crawl that exists. It can be read at any time, also while this or another program runs it.

    Raises CrawlError if `db` is not a crawl's file.
    """

    def __init__(self, db: str | os.PathLike[str]) -> None:
        self.path = Path(db).expanduser().absolute()
        self._process = CrawlProcess(self.path)
        self._changing = threading.RLock()
        # What a resumed run needs, and the file does not hold.
        self._arguments: dict[str, object] = {}
        self._settings: dict[str, object] = {}
        self._is_new = False
        self._reach = "any"  # the addresses that a message may go to
        with snapshot(self.path):
            pass

    def __repr__(self) -> str:
        return f"Crawl({str(self.path)!r})"

    def pages(self, query: str = "", **criteria: Any) -> Iterator[StoredPage]:
        """The kept documents, or those that match, best first. They are read one at a time, as they are now."""
        return map(StoredPage.of, self._rows(Selection.checked(query, criteria)))

    def search(self, query: str = "", *, page: int = 1, **criteria: Any) -> Results:
        """Ten `hits` with snippets, and their `total`. With `any=True` one word is enough, as for a question."""
        selection = Selection.checked(query, criteria, page)
        with self._reader() as connection:
            return search(connection, selection.q, selection, selection.order, selection.page)

    def export(
        self,
        out: str | os.PathLike[str],
        query: str = "",
        *,
        language: Language | None = None,
        title: str = "",
        passages: bool = False,
        size: int = SIZE,
        **criteria: Any,
    ) -> int:
        """Writes the kept documents, or those that match, in the format of the file's extension. Returns how many.

        A `.docx` file is a brief, under `title`. Its `language` is `en` or `zh`, by default that of most headlines.
        With `passages`, a `.jsonl` file gets what `passages` gives.
        """
        if passages:
            return export_passages(self.passages(query, size=size, **criteria), Path(out).expanduser())
        if size != SIZE:
            raise ArgumentError({"size": "it is that of passages; ask for those too"})
        return export_documents(self.path, Path(out).expanduser(), Selection.checked(query, criteria), language, title)

    def passages(self, query: str = "", *, size: int = SIZE, **criteria: Any) -> Iterator[Passage]:
        """The passages of the documents that are not gone, of up to `size` characters, for a retrieval index.

        With `since`, only those that are new or changed since then, and those that are `deleted`.
        """
        return passages_in(self.path, Selection.checked(query, criteria), size)

    def changes(self, since: Moment = None, until: Moment = None) -> list[DocumentChange]:
        """Each document's net change in a period, by default in the last refresh, with its removed and added lines."""
        period = Selection.checked("", {"since": since, "until": until}).period
        with self._reader() as connection:
            return list(changes_in(connection, period))

    def schedule(self, *, every: str | None = None, notify: str | Iterable[str] | None = None) -> Schedule:
        """When `watch` and `serve` refresh the crawl, and the Apprise URLs that are told. Either can be set here.

        An empty one ends it. The URLs are kept beside the crawl's file, where only its owner can read them.
        """
        urls = None if notify is None else checked_targets(notify, network_only=self._reach != "any")
        every = every and Options.parse({"every": every, "job": "edit"}).every
        with self._changing:
            if every is not None and (options := self._job().options) and every != options.every:
                with self._interrupted():
                    write_job(self.path, JobState(options=options.model_copy(update={"every": every})))
            if urls is not None:
                with changing_watch(self.path) as watch:
                    watch.notify, watch.notify_reach, watch.sent_at, watch.unsent = urls, self._reach, None, ""
        return schedule_of(self.path, self._job())

    def test_message(self, language: Language = "en") -> Schedule:
        """Sends a message to the crawl's URLs and to those in TOPICCRAWL_NOTIFY. `unsent` says if that failed."""
        if not send_test(self.path, self._notified(), language):
            raise ArgumentError({"notify": Message("no URL is set to send messages to", Code.NOTIFY)})
        return self.schedule()

    def document(self, page: int | str) -> dict[str, Any]:
        """A document, by a hit's `id` or by any of its URLs, with why it was kept and its other addresses."""
        with self._reader() as connection:
            return document_of(connection, page, self.path)

    def originals(self, page: int | str) -> dict[int, HttpResponse]:
        """The responses that were archived for a document's pages, by their number from 1."""
        with self._reader() as connection:
            return originals_of(connection, page, self.path)

    def why(self, url: str) -> Explanation:
        """Why a page was kept, or is missing. Its `message` says so in words."""
        with self._reader() as connection:
            return explain(connection, url)

    def review(self, count: int = 10) -> list[ReviewPage]:
        """The unmarked pages, kept or not, whose verdict would teach the most."""
        with self._reader() as connection:
            return review(connection, count)

    def mark(self, urls: str | Iterable[str], verdict: bool | None) -> Marked:
        """Says that one page or several are wanted, or not. None takes a mark back. The others are judged again."""
        return mark(self.path, [urls] if isinstance(urls, str) else urls, verdict)

    def marks(self) -> list[Mark]:
        """The marks, the newest first, with those that a running crawl has yet to apply."""
        waiting = MarkInbox(self.path).waiting()
        with self._reader() as connection:
            return MarkTable(connection).newest_first(waiting)

    def topic(self) -> dict[str, Any]:
        """The topic and the scope as they would be typed, and the `earlier` ones, the oldest first."""
        return typed_topic(self._job())

    def rescore(self, /, *, version: int | None = None, **changes: Any) -> Rescored:
        """Judges the stored pages by other `keywords`, `require`, `exclude`, `ignore`, `threshold` or `scorer`.

        It makes no request, and deletes nothing. `scope` and further `seed`s are for the next run. `version` first goes
        back to one of the `earlier` topics, counted from 0. A run that this object has started pauses meanwhile.
        """
        with self._changing:
            return self._apply(plan_edit(self._job(), checked_values(changes), version))

    def status(self) -> Status:
        """The crawl's `phase`, counts, best hosts and warnings."""
        phase = self.phase  # first, so that a crawl that is called finished has its last counts
        with self._reader() as connection:
            status = read_status(connection, phase)
        return (
            replace(status, stopped=error.message)
            if phase is Phase.FAILED and (error := self._process.error)
            else status
        )

    @property
    def phase(self) -> Phase:
        """`running`, `pausing`, `paused`, `failed` or `finished`."""
        if self._process.is_running:
            return Phase.PAUSING if self._process.is_pausing else Phase.RUNNING
        job = self._job()
        if job.failed or self._process.error:
            return Phase.FAILED
        return Phase.FINISHED if job.round is Round.NONE else Phase.PAUSED

    def wait(self, timeout: float | None = None) -> Self:
        """Waits until the crawl has stopped, and shows its progress in a terminal or a notebook.

        Raises CrawlError if it failed, and TimeoutError if it still runs after `timeout` seconds. Ctrl-C pauses the
        crawl, and is raised again once it has stopped. Warnings go to the logger `topiccrawl`.
        """
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        with progress_display(self._counts) as update:
            try:
                while self._process.is_running:
                    if time.monotonic() >= deadline:
                        raise TimeoutError(f"the crawl still runs after {timeout} s")
                    update()
                    time.sleep(POLL_SECONDS)
            except KeyboardInterrupt:
                self._process.stop()
                raise
        job = self._job()
        if error := self._process.error or (job.failed and CrawlError(job.stopped)):
            if isinstance(error, ArgumentError) and self._is_new and not self._counts().spent:
                self.delete()  # the mistake would otherwise be stored, and come back with the corrected call
            raise error
        for warning in job.warnings:
            logger.warning("%s", warning_in_words(warning))
        return self

    def pause(self, *, wait: bool = True) -> Self:
        """Stops the crawl once its requests under way have ended. Nothing is lost."""
        if wait:
            self._process.stop()
        else:
            self._process.pause()
        return self

    def resume(self, *, more: int = 0, refresh: bool = False, settings: Mapping[str, Any] | None = None) -> Self:
        """Goes on with the crawl, and returns at once.

        `more` pages are added to its budget. `refresh` revisits it for what is new. `settings` join those that
        this object has run it with; a file does not store them.
        """
        if not 0 <= more <= MAX_COUNT:
            raise ArgumentError({"more": f"give a number from 0 to {MAX_COUNT:,}"})
        with self._changing:
            if self._job().shared_job:
                raise CrawlError(
                    Message("this file is collected from a job on Redis, and its workers run the crawl", Code.SHARED)
                )
            self._settings |= checked_settings(settings)
            if self.phase is Phase.RUNNING and not (more or refresh or settings):
                return self
            self._process.stop()
            self._is_new = False
            job = self._job()
            if more and job.options and job.options.max_pages:
                budget = min(job.options.max_pages + more, MAX_COUNT)
                write_job(self.path, JobState(options=job.options.model_copy(update={"max_pages": budget})))
            refresh = refresh or job.round is Round.REFRESH
            pace = job.pace.as_settings() if job.pace else {}
            self._process.start(self._arguments | {"refresh": refresh}, pace | self._settings, attached=False)
        return self

    def delete(self) -> None:
        """Stops the crawl, and removes its file, log and archive."""
        with self._changing, storage_errors(self.path):
            self._job()  # a file that is no crawl is refused
            self._process.stop()
            with snapshot(self.path) as connection:
                has_archive = not Archive(connection, self.path).is_empty()
            if has_archive:
                delete_archive(self.path)
            for suffix in _FILES:
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _begin(
        self, options: Options, given: Mapping[str, object], settings: dict[str, object], *, attached: bool
    ) -> None:
        """Starts a run with these arguments, which the stored ones must admit."""
        if self._process.is_running:
            raise CrawlError(f"{self.path} is being crawled already; use Crawl(db).wait() or .pause(), or another db")
        job = self._job()
        options.resuming(job.options or options)
        self._settings, self._is_new = settings, job.round is None
        unstored = ("search_url", *(("seed", "examples") if options.logins else ()))  # keys and passwords
        self._arguments = {name: given[name] for name in unstored if name in given}
        self._process.start(given, settings, attached=attached)

    def _apply(self, edit: Edit) -> Rescored:
        if not edit:
            return Rescored(came_in=[], went_out=[], unsaved=0)
        with self._interrupted():
            return apply_edit(self.path, edit)

    def _notified(self) -> list[str]:
        return notified_urls(self._settings.get("TOPICCRAWL_NOTIFY"))

    @contextmanager
    def _interrupted(self) -> Iterator[None]:
        was_running = self.phase is Phase.RUNNING
        if may_interrupt := self._may_interrupt():
            self.pause()
        try:
            yield
        finally:
            if was_running and may_interrupt and self.phase is Phase.PAUSED:
                self.resume()

    def _may_interrupt(self) -> bool:
        """Another program's run has settings that this object cannot resume it with."""
        return self._process.is_own

    def _reader(self) -> AbstractContextManager[sqlite3.Connection]:
        return snapshot(self.path)

    def _rows(self, selection: Selection) -> Iterator[sqlite3.Row]:
        with snapshot(self.path) as connection:
            yield from matching(connection, selection.q, selection, selection.order)

    def _job(self) -> JobState:
        return job_in(self.path)

    def _counts(self) -> Counts:
        with snapshot(self.path) as connection:
            return read_counts(connection)


def checked_settings(settings: Mapping[str, object] | None) -> dict[str, object]:
    """Raises ArgumentError for what cannot be sent to another process, or would not use the crawl's file."""
    for name, value in (settings or {}).items():
        if name == "REDIS_URL" and value:
            raise ArgumentError({"settings": "REDIS_URL makes a worker; start workers with `topiccrawl crawl`"})
        try:
            json.dumps(value, default=os.fspath)
        except TypeError:
            advice = "Name a class by its dotted path, in a module that can be imported"
            raise ArgumentError(
                {"settings": f"{name} must be plain data, as the crawl has its own process. {advice}"}
            ) from None
    return dict(settings or {})
