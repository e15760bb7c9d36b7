"""The crawls in a folder, for a server. All state is in the folder, so the server can be restarted."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from topiccrawl.api.remote_arguments import check_cookies, checked_crawl
from topiccrawl.api.served_crawl import ServedCrawl
from topiccrawl.errors import ArgumentError, CrawlError, NotFoundError
from topiccrawl.store.database import last_written
from topiccrawl.store.job_state import JobState, write_job


class Folder:
    """A crawl's name is its file's name without `.db`. Its callers can name no other file."""

    def __init__(self, path: Path, *, allow_private: bool) -> None:
        self.path = path
        self.allow_private = allow_private
        self._crawls: dict[Path, ServedCrawl] = {}
        self._naming = threading.Lock()

    def crawl(self, name: str) -> ServedCrawl:
        """The name is looked for among the files, so it cannot lead anywhere else."""
        for path in self._paths():
            if path.stem == name:
                return self._open(path)
        raise NotFoundError(f"there is no crawl named {name}")

    def listing(self) -> list[dict[str, Any]]:
        """The crawls, the last written first. Other files are left out."""
        found = []
        for path in self._paths():
            with suppress(CrawlError, OSError):
                found.append((last_written(path), self._open(path).summary()))
        return [summary for _, summary in sorted(found, key=lambda pair: -pair[0])]

    def start(self, given: Mapping[str, object], cookies: bytes | None = None) -> ServedCrawl:
        """Starts a new crawl, which may log in with an uploaded cookies.txt."""
        options, pace = checked_crawl(given, allow_private=self.allow_private)
        if cookies is not None:
            check_cookies(cookies)
        with self._naming:
            names = (options.name if number == 1 else f"{options.name}-{number}" for number in count(1))
            path = next(path for name in names if not (path := self.path / f"{name}.db").exists())
            if options.job and path.stem != options.job:
                raise ArgumentError({"job": f"there is a crawl named {options.job} already"})
            write_job(path, JobState(options=options, pace=pace))
        return self._open(path).resume_with(cookies)

    def _paths(self) -> list[Path]:
        return [path for path in self.path.glob("*.db") if path.is_file() and not path.name.startswith(".")]

    def _open(self, path: Path) -> ServedCrawl:
        """There is one object for each file, because it knows the process that it has started."""
        if path not in self._crawls:
            self._crawls.setdefault(path, ServedCrawl(path, allow_private=self.allow_private))
        return self._crawls[path]
