"""Records each step in a document's life, with the versions that were replaced. The caller commits."""

import json
import sqlite3
from functools import partial
from typing import NamedTuple

from topiccrawl.store.differences import Difference, Version, difference, digest
from topiccrawl.store.job_state import job_value
from topiccrawl.text.fingerprints import fingerprint
from topiccrawl.urls import host_of

REFRESHED = job_value("refreshed")
COUNTER_RISES = 2  # of a short line's number on one host, with no fall, before further ones are no change
_VERSION = ", ".join(Version._fields)


class Standing(NamedTuple):
    """A document as it is stored at one moment."""

    url: str
    is_gone: bool
    version: Version


class History:
    """Versions share their equal lines, so an edit takes about the room of the lines that it changes."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def standing(self, document_id: int) -> Standing:
        """The document as it is now."""
        url, gone_at, *version = self._db.execute(
            f"SELECT url, gone_at, {_VERSION} FROM documents WHERE id = ?", (document_id,)
        ).fetchone()
        return Standing(url, gone_at is not None, Version(*version))

    def add(self, document_id: int, *, is_news: bool) -> None:
        """Notes a new document. Once a crawl has been refreshed, its backlog is no addition."""
        if is_news or self._db.execute(f"SELECT {REFRESHED}").fetchone()[0] is None:
            url, _, version = self.standing(document_id)
            self._insert(document_id, version.fetched_at, (url, url), (None, digest(version)))

    def record(self, document_id: int, before: Standing, at: str) -> bool:
        """Notes what has become of a document since it stood as `before`. Returns whether that is anything."""
        now = self.standing(document_id)
        is_changed = before.version[1:] != now.version[1:] and any(
            difference(before.version, now.version, partial(self._is_counter, host_of(now.url), learn=True))
        )
        if not is_changed and before[:2] == now[:2]:
            return False
        old = digest(before.version)
        new = None if now.is_gone else digest(now.version) if is_changed else old
        if is_changed and new == old:  # a counter has fallen
            new = old ^ 1
        # The pages of one article come one by one, and make one version.
        step = self._db.execute(
            f"""SELECT id, old_digest IS NULL OR text IS NOT NULL FROM history
            WHERE id = (SELECT max(id) FROM history WHERE document_id = ?) AND at >= coalesce({REFRESHED}, '')
            AND new_digest IS NOT NULL""",
            (document_id,),
        ).fetchone()
        if step and step[1] and new is not None:
            self._db.execute("UPDATE history SET new_url = ?, new_digest = ? WHERE id = ?", (now.url, new, step[0]))
        else:
            digests = (None if before.is_gone else old, new)
            self._insert(document_id, at, (before.url, now.url), digests, before.version if is_changed else None)
        if is_changed:
            self._db.execute("UPDATE documents SET changed_at = ? WHERE id = ?", (at, document_id))
        return True

    def version_from(self, document_id: int, step: int) -> Version:
        """The version that the document had just before the step with this id, or the next one that it took."""
        row = self._db.execute(
            f"SELECT {_VERSION} FROM earlier_versions WHERE document_id = ? AND id >= ? ORDER BY id LIMIT 1",
            (document_id, step),
        ).fetchone()
        return Version(*row) if row else self.standing(document_id).version

    def earlier_versions(self, document_id: int) -> dict[int, str]:
        """When each earlier version was fetched, by the id of the step that replaced it. The oldest is first."""
        query = "SELECT id, fetched_at FROM history WHERE document_id = ? AND text IS NOT NULL ORDER BY id"
        return dict(map(tuple, self._db.execute(query, (document_id,))))

    def first_title(self, document_id: int) -> str | None:
        """None if the document has only its present version."""
        query = "SELECT title FROM history WHERE document_id = ? AND title IS NOT NULL ORDER BY id LIMIT 1"
        return next((row[0] for row in self._db.execute(query, (document_id,))), None)

    def difference(self, url: str, old: Version, new: Version) -> Difference:
        """What differs, without what is known as a counter of the URL's host, unless nothing else does."""
        found = difference(old, new, partial(self._is_counter, host_of(url), learn=False))
        return found if any(found) else difference(old, new)

    def _is_counter(self, host: str, shape: str, has_risen: bool, *, learn: bool) -> bool:
        key = fingerprint(f"{host} {shape}")
        (rises,) = self._db.execute("SELECT rises FROM counters WHERE fingerprint = ?", (key,)).fetchone() or (0,)
        if learn and rises >= 0:
            now = min(rises + 1, COUNTER_RISES) if has_risen else -1
            self._db.execute("INSERT OR REPLACE INTO counters VALUES (?, ?)", (key, now))
        return has_risen and rises >= COUNTER_RISES

    def _insert(
        self,
        document_id: int,
        at: str,
        urls: tuple[str, str],
        digests: tuple[int | None, int | None],
        replaced: Version | None = None,
    ) -> None:
        version: tuple[str | None, ...] = (None,) * len(Version._fields)
        if replaced:
            fetched_at, title, text, markdown, fields = replaced
            version = (fetched_at, title, self._line_ids(text), markdown and self._line_ids(markdown), fields)
        self._db.execute(
            f"""INSERT INTO history (document_id, at, old_url, new_url, old_digest, new_digest, {_VERSION})
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (document_id, at, *urls, *digests, *version),
        )

    def _line_ids(self, text: str) -> str:
        lines = [(fingerprint(line), line) for line in text.split("\n")]
        self._db.executemany("INSERT OR IGNORE INTO lines (fingerprint, line) VALUES (?, ?)", lines)
        ids = [self._db.execute("SELECT id FROM lines WHERE fingerprint = ?", line[:1]).fetchone()[0] for line in lines]
        return json.dumps(ids, separators=(",", ":"))
