"""A crawl as a server offers it: as plain data, with a time limit on each query."""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Self

from topiccrawl.api.crawl import Crawl
from topiccrawl.api.remote_arguments import check_cookies, checked_crawl
from topiccrawl.api.results import CrawlStatus, Phase
from topiccrawl.api.schemes import with_schemes
from topiccrawl.errors import Code, Message, NotFoundError, TimeLimitError, as_message
from topiccrawl.operations.why import explain
from topiccrawl.options import typed_url
from topiccrawl.records import HttpResponse, Reason, State
from topiccrawl.store.archive import Archive
from topiccrawl.store.changes import Changes, read_changes
from topiccrawl.store.database import snapshot, storage_errors
from topiccrawl.store.job_state import JobState, read_job, write_job
from topiccrawl.store.listings import (
    count_kept,
    count_new,
    has_older_documents,
    id_of,
    newest_documents,
    part_urls,
    read_document,
)
from topiccrawl.store.marks import Mark, MarkInbox, MarkTable
from topiccrawl.store.run_warnings import WarningKind
from topiccrawl.store.status import Status, count_fetched, harvest_curve

QUERY_SECONDS = 15
PLOT_POINTS = 60
NEWEST = 8
# Why a crawl may have kept nothing. Each has its advice in the web app's words.toml.
_OBSTACLES = (Reason.ROBOTS, Reason.NEEDS_JAVASCRIPT, Reason.OFF_TOPIC, Reason.LIST, Reason.NOINDEX)
_FORM_FAILURES = (Code.NO_SEED_FETCHED, Code.NO_HITS, Code.NO_TOPIC)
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
                "seeds": list(job.options.seed[:NEWEST]) if job.options else [],
                "query": job.options.query if job.options else "",
                "shared": job.shared_job is not None,
                "has_cookies": bool(job.options and job.options.cookies_file),
                "needs_login": [host for w in status.warnings if w.kind in _LOGINS for host in w.hosts],
                "correctable": bool(job.form) and _blames_form(status),
                "new": count_new(connection),
                "harvest_curve": harvest_curve(connection, PLOT_POINTS),
                "newest": [asdict(listed) for listed in newest_documents(connection, NEWEST)],
                "obstacle": _obstacle(status) if status.phase is not Phase.RUNNING and not status.kept else None,
            }

    def document(self, document_id: int) -> dict[str, Any]:
        """A document, with why it was kept and its other addresses."""
        with self._reader() as connection:
            found = read_document(connection, document_id)
            if found is None:
                raise NotFoundError(Message("there is no such document", Code.NO_DOCUMENT))
            archived = Archive(connection, self.path).has(found.url)
            pages = part_urls(connection, document_id) or [found.url]
            why = asdict(explain(connection, found.url))
            return asdict(found) | {"why": why, "archived": archived, "page_urls": pages}

    def marks(self) -> list[Mark]:
        """The user's marks, the newest first, with those that a running crawl has yet to apply."""
        waiting = MarkInbox(self.path).waiting()
        with self._reader() as connection:
            return MarkTable(connection).newest_first(waiting)

    def id_of(self, url: str) -> int:
        """The id of the document that a URL leads to, or is a copy or a part of."""
        why = self.why(url)
        while why.target:
            why = why.target
        with self._reader() as connection:
            found = id_of(connection, why.url)
        if found is None:
            raise NotFoundError(f"{why.url} is not a stored document. {why.message.removesuffix('.')}")
        return found

    def original(self, document_id: int) -> HttpResponse:
        """The response that was archived for a document's own URL."""
        return self._archived([self.document(document_id)["url"]])[1]

    def originals(self, document_id: int) -> dict[int, HttpResponse]:
        """The responses that were archived for a document's pages, by their number from 1."""
        return self._archived(self.document(document_id)["page_urls"])

    def _archived(self, urls: list[str]) -> dict[int, HttpResponse]:
        with self._reader() as connection:
            archive = Archive(connection, self.path)
            responses = {number: found for number, url in enumerate(urls, 1) if (found := archive.read(url))}
        if not responses:
            raise NotFoundError(
                Message("this page was not saved; a crawl with archive=kept saves its pages", Code.NO_ORIGINAL)
            )
        return responses

    def changes(self) -> Changes | None:
        """What the last refresh found, if there was one."""
        with self._reader() as connection:
            return read_changes(connection)

    def has_older_documents(self) -> bool:
        """Whether any document is not new. After a first run all are, so none is worth marking."""
        with self._reader() as connection:
            return has_older_documents(connection)

    def resume(self, *, more: int = 0, refresh: bool = False, settings: Mapping[str, Any] | None = None) -> Self:
        """Uses the uploaded cookies, also if the folder has been moved."""
        self._arguments = {"cookies_file": self._cookies} if self._cookies.exists() else {}
        if self._arguments:
            check_cookies(self._cookies.read_bytes())
        return super().resume(more=more, refresh=refresh, settings=settings)

    def add_seed(self, url: str) -> Self:
        """Goes on with one more seed, which is fetched even if the budget is spent."""
        address = url.strip().replace(" ", "%20")
        checked_crawl({"seed": address}, allow_private=self.allow_private)
        seed = typed_url(with_schemes([address], allow_private=self.allow_private)[0])
        with self._changing:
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
        return self.path.exists() and self._process.is_running and self._job().form == typed

    def form_to_correct(self) -> tuple[dict[str, str], Message] | None:
        """The form that started it and the failure, if it got no document because of what was typed."""
        form = self._job().form
        return (form, as_message(status.stopped)) if form and _blames_form(status := self.status()) else None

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

    @property
    def changing(self) -> AbstractContextManager[object]:
        """While it is held, no other request changes the crawl."""
        return self._changing

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Frees the file for writing. A crawl that was running goes on afterwards."""
        was_running = self.phase is Phase.RUNNING
        self.pause()
        try:
            yield
        finally:
            if was_running and self.phase is Phase.PAUSED:
                self.resume()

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


def _blames_form(status: CrawlStatus) -> bool:
    has_failed = status.phase is Phase.FAILED and as_message(status.stopped).code in _FORM_FAILURES
    return has_failed and not (status.kept or status.on_topic)


def _obstacle(status: Status) -> str | None:
    """The commonest cause of a page not being kept."""
    counts = {reason: count for reasons in status.reasons.values() for reason, count in reasons.items()}
    causes = {reason.value: counts.get(reason, 0) for reason in _OBSTACLES} | {"failed": status.states[State.FAILED]}
    return max(causes, key=causes.__getitem__) if any(causes.values()) else None
