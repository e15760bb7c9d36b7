"""The user's marks: those in a crawl's file, and those that wait beside it for the file's writer."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

Answers = Mapping[str, bool | None]  # by URL; None takes a mark back

_ADDRESSES = """
WITH owner AS (
    SELECT id FROM documents WHERE url = ?1
    UNION SELECT document_id FROM copies WHERE url = ?1 UNION SELECT document_id FROM parts WHERE url = ?1
)
SELECT url FROM documents WHERE id IN owner
UNION ALL SELECT url FROM copies WHERE document_id IN owner
UNION ALL SELECT url FROM parts WHERE document_id IN owner"""
_TITLE = """SELECT coalesce(
    (SELECT title FROM documents WHERE url = ?1),
    (SELECT coalesce(title, anchor) FROM frontier LEFT JOIN near_miss_pages ON url_id = id WHERE url = ?1), '')"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Mark:
    """The user's verdict on a page."""

    url: str
    title: str
    verdict: bool


class MarkTable:
    """The marks in a crawl's file. A mark holds for all URLs of a document. The caller commits."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def addresses(self, url: str) -> list[str]:
        """All URLs of the page at this URL, its document's own first."""
        return list(dict.fromkeys([*(row[0] for row in self._db.execute(_ADDRESSES, (url,))), url]))

    def record(self, answers: Answers) -> None:
        """Sets or removes marks."""
        for url, verdict in answers.items():
            if verdict:
                self._split(url)
            addresses = self.addresses(url)
            self._db.executemany("DELETE FROM marks WHERE url = ?", zip(addresses))
            if verdict is not None:
                self._db.execute("INSERT INTO marks (url, verdict) VALUES (?, ?)", (addresses[0], verdict))

    def verdicts(self, waiting: Answers | None = None) -> dict[str, bool]:
        """The verdict on each URL that a mark covers. Of two marks on one document, the later wins."""
        covered = {each: verdict for url, verdict in self._answers(waiting) for each in self.addresses(url)}
        return {url: bool(verdict) for url, verdict in covered.items() if verdict is not None}

    def rejects(self, url: str) -> bool:
        """Whether the page at this URL is marked no."""
        if not self._db.execute("SELECT 1 FROM marks").fetchone():
            return False
        query = "SELECT verdict FROM marks WHERE url IN (SELECT value FROM json_each(?)) ORDER BY id DESC"
        row = self._db.execute(query, (json.dumps(self.addresses(url)),)).fetchone()
        return row is not None and not row[0]

    def counts(self) -> dict[str, int]:
        """How many marks say yes, and how many no."""
        yes, every = self._db.execute("SELECT count(nullif(verdict, 0)), count(*) FROM marks").fetchone()
        return {"yes": yes, "no": every - yes}

    def newest_first(self, waiting: Answers | None = None) -> list[Mark]:
        """One mark for each marked page."""
        latest: dict[str, bool | None] = {}
        for url, verdict in reversed(self._answers(waiting)):
            latest.setdefault(self.addresses(url)[0], verdict)
        return [
            Mark(url=url, title=self._db.execute(_TITLE, (url,)).fetchone()[0], verdict=bool(verdict))
            for url, verdict in latest.items()
            if verdict is not None
        ]

    def set_moved(self, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        """Notes what the last marks did to the kept documents, which are given as titles by URL."""
        self._db.execute("DELETE FROM moved")
        moved = (
            (url, title, url in after)
            for url, title in {**before, **after}.items()
            if (url in before) != (url in after)
        )
        self._db.executemany("INSERT INTO moved VALUES (?, ?, ?)", moved)

    def moved(self, *, kept: bool) -> list[tuple[str, str]]:
        """The URLs and titles of the documents that the last marks brought in, or took out."""
        return list(map(tuple, self._db.execute("SELECT url, title FROM moved WHERE kept = ? ORDER BY rowid", (kept,))))

    def _split(self, url: str) -> None:
        """A yes for the copy of a kept document asks for a document of its own. Its text must be fetched again."""
        copy = "DELETE FROM copies WHERE url = ? AND (SELECT kept FROM documents WHERE id = document_id)"
        if self._db.execute(copy, (url,)).rowcount:
            self._db.execute("UPDATE frontier SET reason = 'off-topic' WHERE url = ? AND reason = 'duplicate'", (url,))
            self._db.execute(
                """UPDATE outcomes SET read_as = 'off-topic', detail = ''
                WHERE url_id = (SELECT id FROM frontier WHERE url = ?)""",
                (url,),
            )

    def _answers(self, waiting: Answers | None) -> list[tuple[str, bool | None]]:
        return [*map(tuple, self._db.execute("SELECT url, verdict FROM marks ORDER BY id")), *(waiting or {}).items()]


class MarkInbox:
    """Marks that are yet to be applied. They wait in a file of their own, because a crawl's file has one writer."""

    def __init__(self, crawl: Path) -> None:
        self._path = Path(f"{crawl.resolve()}.marks")
        self._lock = FileLock(f"{self._path}.lock")

    @classmethod
    def beside(cls, connection: sqlite3.Connection) -> "MarkInbox":
        """The inbox of the crawl that a connection reads."""
        return cls(Path(connection.execute("PRAGMA database_list").fetchone()[2]))

    def waiting(self) -> dict[str, bool | None]:
        """The marks that wait, the oldest first."""
        try:
            return dict(json.loads(self._path.read_bytes()))
        except FileNotFoundError:
            return {}

    def add(self, answers: Answers) -> None:
        """Leaves marks for the file's writer."""
        with self._lock:
            self._write({url: verdict for url, verdict in self.waiting().items() if url not in answers} | {**answers})

    @contextmanager
    def taking(self) -> Iterator[Answers]:
        """The marks that wait. They leave the inbox once the block, which must commit them, has ended well."""
        taken = self.waiting()
        yield taken
        if taken:
            with self._lock:
                self._write(
                    {url: verdict for url, verdict in self.waiting().items() if (url, verdict) not in taken.items()}
                )

    def _write(self, answers: Answers) -> None:
        if answers:
            draft = Path(f"{self._path}.new")
            draft.write_text(json.dumps(answers), "ascii")
            draft.replace(self._path)
        else:
            self._path.unlink(missing_ok=True)
