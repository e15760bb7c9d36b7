"""The crawls in a folder, for a server. All state is in the folder, so the server can be restarted."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from topiccrawl.errors import ArgumentError, Code, CrawlError, Message, NotFoundError
from topiccrawl.job import JobState
from topiccrawl.options import Options
from topiccrawl.serving.remote_arguments import check_cookies, checked_crawl
from topiccrawl.serving.schemes import with_schemes
from topiccrawl.serving.served_crawl import ServedCrawl, stored_form
from topiccrawl.serving.start_form import form_arguments
from topiccrawl.store.database import last_written
from topiccrawl.store.job_state import write_job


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
        raise NotFoundError(Message(f"there is no crawl named {name}", Code.NO_CRAWL))

    def crawls(self) -> Iterator[ServedCrawl]:
        """Those that can be opened."""
        for path in self._paths():
            with suppress(CrawlError, OSError):
                yield self._open(path)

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
            return self._create(JobState(options=options, pace=pace), options, cookies)

    def start_from_form(self, typed: Mapping[str, str], cookies: bytes | None, corrects: str = "") -> ServedCrawl:
        """Starts a crawl as a person typed it. The same form again, as from a double click, gives the running one.

        A crawl whose form must be corrected holds no document. It gives way to the one that `corrects` it, which
        takes over its cookies, and to one that wants its name.
        """
        given = form_arguments(typed)
        options, pace = checked_crawl(given, allow_private=self.allow_private)
        if cookies is not None:
            check_cookies(cookies)
        if isinstance(seeds := given.get("seed"), list):
            given["seed"] = with_schemes(seeds, allow_private=self.allow_private)
            options, pace = checked_crawl(given, allow_private=self.allow_private)
        with self._naming:
            corrected = self.correctable(corrects)
            cookies = corrected.cookies if corrected and cookies is None else cookies
            for crawl in list(self._crawls.values()):
                if crawl.runs_form(typed) and cookies in (None, crawl.cookies):
                    return crawl
            if namesake := self.correctable(options.name):
                namesake.delete()
            started = self._create(JobState(options=options, pace=pace, form=stored_form(typed)), options, cookies)
            if corrected and corrected is not namesake:
                corrected.delete()
            return started

    def correctable(self, name: str) -> ServedCrawl | None:
        """The crawl of this name, if there is one and its form must be corrected."""
        with suppress(CrawlError):
            if (crawl := self.crawl(name)).form_to_correct():
                return crawl
        return None

    def _create(self, job: JobState, options: Options, cookies: bytes | None) -> ServedCrawl:
        names = (options.name if number == 1 else f"{options.name}-{number}" for number in count(1))
        path = next(path for name in names if not (path := self.path / f"{name}.db").exists())
        if options.job and path.stem != options.job:
            taken = Message(f"there is a crawl named {options.job} already", Code.NAME_TAKEN)
            raise ArgumentError({"job": taken})
        write_job(path, job)
        return self._open(path).begin(options, cookies)

    def _paths(self) -> list[Path]:
        return [path for path in self.path.glob("*.db") if path.is_file() and not path.name.startswith(".")]

    def _open(self, path: Path) -> ServedCrawl:
        """There is one object for each file, because it knows the process that it has started."""
        if path not in self._crawls:
            self._crawls.setdefault(path, ServedCrawl(path, allow_private=self.allow_private))
        return self._crawls[path]
