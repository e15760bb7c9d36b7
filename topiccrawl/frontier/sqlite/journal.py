"""The leases since the last commit, in a small file beside the database.

A request must not leave before its place in the budget would survive a kill. A commit for each lease would do that
too, but would write every changed index page each time: megabytes a request, on a large frontier.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from topiccrawl.records import Entry, Role

_NOTED = ("role", "depth", "tunnel", "redirects", "parent_url", "anchor", "revisit")


class Journal:
    """`stamp` is stored in the database, so that a journal left by a deleted one is not taken for its own."""

    def __init__(self, database: Path, stamp: str) -> None:
        self._path = Path(f"{database}.leases")
        self._stamp = stamp
        self._file = self._path.open("a+b", buffering=0)

    def charged(self) -> list[Entry]:
        """The URLs that a killed run had leased and not refunded. They have lost their evidence."""
        entries: dict[str, Entry] = {}
        for line in self._path.read_bytes().splitlines():
            with suppress(ValueError):  # the kill may have torn the last line
                stamp, url, *path = json.loads(line)
                if stamp == self._stamp and path:
                    fields: dict[str, Any] = dict(zip(_NOTED, path, strict=True))
                    fields["role"] = Role(fields["role"])
                    entries[url] = Entry(url, **fields)
                else:
                    entries.pop(url, None)
        return list(entries.values())

    def charge(self, entry: Entry) -> None:
        """Notes a lease."""
        self._write(entry.url, *(getattr(entry, name) for name in _NOTED))

    def refund(self, url: str) -> None:
        """Notes that a leased URL was not requested after all."""
        self._write(url)

    def clear(self) -> None:
        """The database now knows all of it."""
        self._file.truncate(0)

    def close(self) -> None:
        """Closes the file, and removes it if it is empty."""
        size = self._file.seek(0, os.SEEK_END)
        self._file.close()
        if not size:
            self._path.unlink(missing_ok=True)

    def _write(self, *fields: object) -> None:
        self._file.write(f"{json.dumps([self._stamp, *fields])}\n".encode())
