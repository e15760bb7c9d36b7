"""Applies the user's marks, and judges the other stored pages again. It makes no request, and deletes nothing."""

import re
import sqlite3
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from topiccrawl.errors import ArgumentError, Code, CrawlError, InUseError, Message
from topiccrawl.extraction.html.series import split_part
from topiccrawl.judging.rejudging import Rejudging, topic_key
from topiccrawl.judging.why import NEVER_SEEN, explain
from topiccrawl.process_pool import ProcessPool
from topiccrawl.relevance.profile import Profile
from topiccrawl.store.database import is_running, open_for_writing, snapshot, storage_errors
from topiccrawl.store.job_state import read_job
from topiccrawl.store.judged_pages import beginning_like, kept_titles, near_threshold, turned_by_marks, with_relatives
from topiccrawl.store.marks import MarkInbox, MarkTable

MOST_AT_ONCE = 1000
WITHIN_REACH = 300  # pages on each side of the threshold
_EXTENSION = re.compile(r"\.\w{2,5}$|/$")
WAIT_SECONDS, POLL_SECONDS = 2.0, 0.05  # for the file's writer to apply a mark


@dataclass(frozen=True, slots=True, kw_only=True)
class Moved:
    """A document that is now kept, or no longer."""

    url: str
    title: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Marked:
    """What marks did to the kept documents."""

    came_in: list[Moved]
    went_out: list[Moved]
    shifted: bool = False  # the marks are enough to show the scorer too strict or too lax, so all scores have moved
    pending: bool  # a running crawl has yet to apply them
    to_fetch: list[str]  # marked yes, but nothing of them was saved, so the crawl fetches them


def mark(path: Path, urls: Iterable[str], verdict: bool | None) -> Marked:
    """Marks pages as wanted or not, or with None takes their marks back. A running crawl is left to apply that."""
    if not (verdict is None or isinstance(verdict, bool)):
        raise ArgumentError({"verdict": "give True, False, or None to take a mark back"})
    urls = list(islice(urls, MOST_AT_ONCE + 1))
    if not 0 < len(urls) <= MOST_AT_ONCE:
        raise ArgumentError({"url": f"give from 1 to {MOST_AT_ONCE:,} URLs"})
    with snapshot(path) as connection:
        if read_job(connection).topic is None:
            raise CrawlError(Message(f"{path} has no pages to judge yet", Code.NOTHING_TO_JUDGE))
        answers = {_page_at(connection, url, verdict): verdict for url in urls}
    inbox = MarkInbox(path)
    with storage_errors(path):
        inbox.add(answers)
        deadline = time.monotonic() + WAIT_SECONDS
        while (pending := not answers.keys().isdisjoint(inbox.waiting())) and time.monotonic() < deadline:
            if apply_marks_unless_in_use(path):
                pending = False
                break
            time.sleep(POLL_SECONDS)
    with snapshot(path) as connection:
        table, lessons = MarkTable(connection), read_job(connection).lessons
        came_in, went_out = (
            [Moved(url=url, title=title) for url, title in table.moved(kept=kept) if not pending]
            for kept in (True, False)
        )
    return Marked(
        came_in=came_in,
        went_out=went_out,
        shifted=bool(lessons.general),
        pending=pending,
        to_fetch=[url for url in lessons.unsaved if url in answers],
    )


def only_in(titles: Mapping[str, str], others: Mapping[str, str]) -> list[Moved]:
    """The documents that one listing has, and another lacks."""
    return [Moved(url=url, title=title) for url, title in titles.items() if url not in others]


def apply_waiting_marks(connection: sqlite3.Connection) -> bool:
    """For the file's writer: applies and commits the marks that wait, and returns whether there were any."""
    with MarkInbox.beside(connection).taking() as answers:
        if answers:
            table = MarkTable(connection)
            urls = _within_reach(connection, answers)
            before = kept_titles(connection, urls)
            table.record(answers)
            rejudge(connection, urls)
            table.set_moved(before, kept_titles(connection, urls))
            connection.commit()
    return bool(answers)


def _within_reach(connection: sqlite3.Connection, answers: Iterable[str]) -> set[str]:
    """The pages that marks are learned from and may move. Their number does not grow with the crawl."""
    options, marked = read_job(connection).options, [*answers, *MarkTable(connection).verdicts()]
    threshold = options.threshold if options else 0.0
    urls = near_threshold(connection, threshold, WITHIN_REACH) | turned_by_marks(connection, threshold)
    parts = (url for each in answers for url in beginning_like(connection, _EXTENSION.sub("", split_part(each)[0])))
    return with_relatives(connection, urls.union(marked, parts))


def rejudge(connection: sqlite3.Connection, urls: Collection[str] | None = None) -> None:
    """Judges the stored pages, or those at these URLs, by the crawl's present topic and marks. The caller commits."""
    job, row_factory = read_job(connection), connection.row_factory
    if not (job.topic and job.options):
        return
    try:
        with closing(ProcessPool(1)) as pool:
            rejudging = Rejudging(connection, job, pool, urls)
            rejudging.adopt(job.profile or Profile())
            rejudging.run(topic_key(job.topic, job.options))
    finally:
        connection.row_factory = row_factory


def apply_marks_unless_in_use(path: Path) -> bool:
    """Applies the marks that wait, and says whether none is left to another writer.

    Each writer calls this once it has let go of the file, for the marks that came while it was busy.
    """
    if not MarkInbox(path).waiting():
        return True
    if is_running(path):
        return False
    try:
        with open_for_writing(path) as connection:
            apply_waiting_marks(connection)
    except InUseError:
        return False
    return True


def _page_at(connection: sqlite3.Connection, typed: str, verdict: bool | None) -> str:
    """The crawl's URL for the page that a typed URL leads to."""
    why = explain(connection, typed).end
    if why.state == NEVER_SEEN:
        raise ArgumentError(
            {
                "url": Message(
                    f"the crawl has not seen {why.url}; check the address, or give it as a seed", Code.NOT_SEEN
                )
            }
        )
    if verdict and not why.may_be_marked:
        raise ArgumentError(
            {"url": Message(f"{why.url} cannot be kept. {why.message.removesuffix('.')}", Code.NOT_KEEPABLE)}
        )
    return why.url
