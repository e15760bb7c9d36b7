"""Follows a document whose URL has stopped giving it: it has moved, or it is gone. The caller commits.

The old URL and the new one are visited in either order, so each rule is tried after both.
"""

import sqlite3

from topiccrawl.records import Outcome, Reason
from topiccrawl.store.history import REFRESHED, History
from topiccrawl.store.index import index_document
from topiccrawl.store.near_duplicates import similarity
from topiccrawl.urls import host_of, site_of

MISSING = (404, 410)
REDIRECTED_SIMILARITY = 0.5  # of a page to the one that redirects to it, unless they have one title
RENAMED_SIMILARITY = 0.7  # of a page that came to one that went with no redirect, under a title that only they have
MOST_REDIRECTS = 10

_CONTENT = """title, summary, text, markdown, fields, score, published, fetched_at, language, author, source, canonical,
    series, section, tags, whole, anchors"""
_NOT_IT = (Reason.NOT_FOUND, Reason.LIST, Reason.OFF_TOPIC, Reason.NO_TEXT, Reason.FEED)


def is_missing(outcome: Outcome) -> bool:
    """Whether the site says that the page does not exist."""
    return outcome.reason is Reason.NOT_FOUND or (outcome.reason is Reason.HTTP_ERROR and outcome.status in MISSING)


class Moves:
    """A document that moves keeps its id, its history and its mark."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._history = History(connection)

    def after(self, outcome: Outcome) -> None:
        """Takes note of an outcome that has been stored."""
        url, at = outcome.url, outcome.fetched_at or ""
        own = self._owner("SELECT id FROM documents WHERE url = ?", url)
        if outcome.reason is Reason.REDIRECT:
            self._db.execute("UPDATE documents SET leads_to = ?2 WHERE url = ?1", (url, outcome.detail))
            self._db.execute("UPDATE documents SET leads_to = ?2 WHERE leads_to = ?1", (url, outcome.detail))
            url = self._end_of(outcome.detail)
        elif own and is_missing(outcome):
            self._withdraw(own, at)
        elif own and outcome.reason in (Reason.KEPT, Reason.UNCHANGED):
            self._set_gone(own, None, at)
        for (document_id,) in self._db.execute("SELECT id FROM documents WHERE leads_to = ?", (url,)).fetchall():
            self._follow(document_id, url, at)
        if outcome.is_news and outcome.reason is Reason.DUPLICATE:
            gone = "SELECT id FROM copies JOIN documents ON id = document_id WHERE copies.url = ? AND gone_at NOT NULL"
            if original := self._owner(gone, url):
                self._withdraw(original, at)
        elif own and outcome.is_news and outcome.reason is Reason.KEPT and (earlier := self._namesake(own, gone=True)):
            self._take_over(earlier, own, at)

    def absorb(self, document_id: int, copy_id: int) -> None:
        """Makes a copy of a document that this refresh has added, as the other has turned out to say the same."""
        if self._is_fresh(copy_id):
            url, original = (self._history.standing(each).url for each in (copy_id, document_id))
            self._delete(copy_id, document_id)
            self._db.execute("INSERT OR REPLACE INTO copies VALUES (?, ?)", (url, document_id))
            self._set_reason(url, Reason.DUPLICATE, original)

    def _end_of(self, url: str) -> str:
        """Where the known redirects from a URL lead."""
        for _ in range(MOST_REDIRECTS):
            row = self._db.execute("SELECT detail FROM urls WHERE url = ? AND reason = 'redirect'", (url,)).fetchone()
            if not row:
                break
            self._db.execute("UPDATE documents SET leads_to = ?2 WHERE leads_to = ?1", (url, url := row[0]))
        return url

    def _follow(self, document_id: int, target: str, at: str) -> None:
        """Decides by what is known of the page that the document's URL redirects to. A failure decides nothing."""
        other = self._owner("SELECT id FROM documents WHERE url = ?", target)
        original = self._owner("SELECT document_id FROM copies WHERE url = ?", target)
        row = self._db.execute("SELECT reason, status FROM urls WHERE url = ?", (target,)).fetchone() or (None, None)
        if original == document_id:
            self._move(document_id, target, at)
        elif other and other != document_id and self._is_fresh(other) and self._are_alike(document_id, other):
            self._take_over(document_id, other, at)
        elif (other or original or row[0] in _NOT_IT or row[1] in MISSING) and other != document_id:
            self._withdraw(document_id, at)

    def _withdraw(self, document_id: int, at: str) -> None:
        """The document's URL no longer gives it. A reprint on another site does not keep it current."""
        site = site_of(host_of(self._history.standing(document_id).url))
        copies = self._db.execute(
            f"""SELECT copies.url FROM copies JOIN urls USING (url)
            WHERE document_id = ? AND reason = 'duplicate' AND fetched_at >= {REFRESHED}""",
            (document_id,),
        ).fetchall()
        if copy := next((url for (url,) in copies if site_of(host_of(url)) == site), None):
            self._move(document_id, copy, at)
        elif successor := self._namesake(document_id, gone=False):
            self._take_over(document_id, successor, at)
        else:
            self._set_gone(document_id, at, at)

    def _namesake(self, document_id: int, *, gone: bool) -> int | None:
        """The like document of the same title and host that this refresh has found gone, or has added."""
        if gone and not self._is_fresh(document_id):
            return None
        same = "JOIN documents AS own ON own.id = ? AND own.title = other.title AND own.host = other.host"
        row = self._db.execute(
            f"""SELECT other.id, other.text, own.text
            FROM history CROSS JOIN documents AS other ON other.id = document_id
            {same} WHERE at >= {REFRESHED} AND other.id != own.id
            AND {"new_digest IS NULL AND other.gone_at NOT NULL" if gone else "old_digest IS NULL"}""",
            (document_id,),
        ).fetchone()
        if not row or not (gone or self._is_fresh(row[0])) or similarity(row[1], row[2]) < RENAMED_SIMILARITY:
            return None
        (count,) = self._db.execute(f"SELECT count(*) FROM documents AS other {same}", (document_id,)).fetchone()
        return row[0] if count == 2 else None

    def _is_fresh(self, document_id: int) -> bool:
        return bool(self._owner(f"SELECT id FROM documents WHERE id = ? AND added_at >= {REFRESHED}", document_id))

    def _are_alike(self, *ids: int) -> bool:
        one, other = (self._history.standing(each).version for each in ids)
        return one.title == other.title or similarity(one.text, other.text) >= REDIRECTED_SIMILARITY

    def _set_gone(self, document_id: int, gone_at: str | None, at: str) -> None:
        if gone_at is None:
            self._db.execute("UPDATE documents SET leads_to = NULL WHERE id = ? AND leads_to NOT NULL", (document_id,))
        if (before := self._history.standing(document_id)).is_gone != bool(gone_at):
            self._db.execute("UPDATE documents SET gone_at = ? WHERE id = ?", (gone_at, document_id))
            self._history.record(document_id, before, at)

    def _take_over(self, document_id: int, successor: int, at: str) -> None:
        """Gives a document the URL and the content of a newer one, which goes."""
        before, url = self._history.standing(document_id), self._history.standing(successor).url
        self._db.execute(
            f"UPDATE documents SET ({_CONTENT}) = (SELECT {_CONTENT} FROM documents WHERE id = ?) WHERE id = ?",
            (successor, document_id),
        )
        self._db.execute("DELETE FROM parts WHERE document_id = ?", (document_id,))
        self._db.execute("UPDATE parts SET document_id = ? WHERE document_id = ?", (document_id, successor))
        self._delete(successor, document_id)
        self._set_url(document_id, before.url, url)
        index_document(self._db, document_id)
        self._history.record(document_id, before, at)

    def _move(self, document_id: int, url: str, at: str) -> None:
        before = self._history.standing(document_id)
        self._db.execute("DELETE FROM copies WHERE url = ?", (url,))
        self._db.execute("UPDATE OR IGNORE parts SET url = ? WHERE url = ?", (url, before.url))
        self._set_url(document_id, before.url, url)
        self._set_reason(url, Reason.KEPT, "")
        self._history.record(document_id, before, at)

    def _set_url(self, document_id: int, old: str, new: str) -> None:
        self._db.execute(
            "UPDATE documents SET url = ?, host = ?, site = ?, gone_at = NULL, leads_to = NULL WHERE id = ?",
            (new, host_of(new), site_of(host_of(new)), document_id),
        )
        self._db.execute("UPDATE OR IGNORE marks SET url = ? WHERE url = ?", (new, old))
        self._db.execute(
            """UPDATE outcomes SET read_as = NULL, validators = NULL, fingerprint = NULL, on_topic = 0
            WHERE url_id = (SELECT id FROM frontier WHERE url = ?)""",
            (old,),
        )

    def _delete(self, document_id: int, heir: int) -> None:
        for table in ("copies", "clauses", "blocks", "attached"):
            self._db.execute(
                f"UPDATE OR REPLACE {table} SET document_id = ? WHERE document_id = ?", (heir, document_id)
            )
        for table in ("history", "parts"):
            self._db.execute(f"DELETE FROM {table} WHERE document_id = ?", (document_id,))
        self._db.execute("DELETE FROM documents WHERE id = ?", (document_id,))
        index_document(self._db, document_id)

    def _set_reason(self, url: str, reason: Reason, detail: str) -> None:
        self._db.execute("UPDATE frontier SET reason = ? WHERE url = ? AND state = 'done'", (reason, url))
        self._db.execute(
            "UPDATE outcomes SET read_as = ?, detail = ? WHERE url_id = (SELECT id FROM frontier WHERE url = ?)",
            (reason, detail, url),
        )

    def _owner(self, query: str, value: str | int) -> int | None:
        row = self._db.execute(query, (value,)).fetchone()
        return row[0] if row else None
