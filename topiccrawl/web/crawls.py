"""The crawls in a folder, and their processes. All state is in the folder, so the server can be restarted."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from enum import StrEnum
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from fastapi import HTTPException

from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.store.archive import archive_path
from topiccrawl.store.database import is_running, open_for_writing, pause_request, snapshot, storage_errors
from topiccrawl.store.job_state import JobState, Round, read_job, update_job
from topiccrawl.web.forms import RunSettingsForm, check_cookies, checked_crawl

STOP_SECONDS = 45  # a download may take 30

# A crawl outlives the server: Ctrl-C and the closing of the server's terminal do not reach it.
_DETACHED: dict[str, Any]
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    _DETACHED = {"start_new_session": True}


class Phase(StrEnum):
    """Where a crawl stands."""

    RUNNING = "running"
    PAUSING = "pausing"
    PAUSED = "paused"
    FAILED = "failed"
    FINISHED = "finished"


class Crawls:
    """Starts, pauses and deletes the crawls in one folder. A crawl's name is its file's name without `.db`."""

    def __init__(self, folder: Path, *, allow_private: bool) -> None:
        self.folder = folder
        self.allow_private = allow_private
        self._started: dict[Path, subprocess.Popen[bytes]] = {}
        self._changing = threading.RLock()

    def paths(self) -> list[Path]:
        """The folder's files that may be crawls."""
        return [path for path in self.folder.glob("*.db") if path.is_file() and not path.name.startswith(".")]

    def path_of(self, name: str) -> Path:
        """A crawl's file. The name is looked for among the files, so it cannot lead anywhere else."""
        for path in self.paths():
            if path.stem == name:
                return path
        raise HTTPException(404, f"there is no crawl named {name}")

    def phase(self, path: Path) -> Phase:
        """Whether the crawl runs, or how it ended."""
        if self._is_busy(path):
            return Phase.PAUSING if pause_request(path).exists() else Phase.RUNNING
        with snapshot(path) as connection:
            job = read_job(connection)
        if job.failed:
            return Phase.FAILED
        return Phase.FINISHED if job.round is Round.NONE else Phase.PAUSED

    def create(self, given: Mapping[str, object], cookies: bytes | None = None) -> str:
        """Starts a new crawl, and returns its name. The file holds its arguments before its process starts."""
        options, settings = checked_crawl(given, allow_private=self.allow_private)
        if cookies is not None:
            check_cookies(cookies)
        with self._changing:
            names = (options.name if number == 1 else f"{options.name}-{number}" for number in count(1))
            path = next(path for name in names if not (path := self.folder / f"{name}.db").exists())
            if options.job and path.stem != options.job:
                raise ArgumentError({"job": f"there is a crawl named {options.job} already"})
            with open_for_writing(path) as connection, storage_errors(path), connection:
                update_job(connection, JobState(options=options, pace=settings))
            _save_cookies(path, cookies)
            self.resume(path)
        return path.stem

    def log_in_again(self, path: Path, cookies: bytes) -> None:
        """Resumes a crawl with a fresh cookies.txt."""
        check_cookies(cookies)
        with self._changing:
            self.phase(path)  # a file that is no crawl is refused
            self._stop(path)
            _save_cookies(path, cookies)
            self.resume(path)

    def resume(self, path: Path, *, more: int = 0, refresh: bool = False) -> None:
        """Starts the crawl's process, with `more` pages added to its budget, or as a refresh."""
        with self._changing:
            with snapshot(path) as connection:
                job = read_job(connection)
            if job.shared_job:
                raise CrawlError("this file is collected from a job on Redis, and its workers run the crawl")
            budget = job.options.max_pages if job.options else 0
            settings = job.pace or RunSettingsForm()
            if self._is_busy(path):
                if not (more or refresh or pause_request(path).exists()):
                    return
                self._stop(path)
            command = [sys.executable, "-P", "-m", "topiccrawl", "crawl", f"--db={path}", f"--refresh={refresh:d}"]
            command += [f"--max-pages={budget + more}"] if budget and more else []
            command += [f"--set=CONCURRENT_REQUESTS={settings.concurrency}", f"--set=DOWNLOAD_DELAY={settings.delay}"]
            if _cookies_path(path).exists():
                check_cookies(_cookies_path(path).read_bytes())
                command.append(f"--cookies-file={_cookies_path(path)}")
            command.append(f"--set=TOPICCRAWL_INWARD_SEEDS={self.allow_private}")
            with storage_errors(path), Path(f"{path}.log").open("ab") as log:
                pause_request(path).unlink(missing_ok=True)
                environment = {name: value for name, value in os.environ.items() if name != "TOPICCRAWL_TOKEN"}
                environment["PYTHONIOENCODING"] = "utf-8"  # for the log, whatever the system's code page
                self._started[path] = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment, **_DETACHED
                )

    def pause(self, path: Path) -> None:
        """Asks the crawl's process to stop once its requests under way have ended."""
        with self._changing, storage_errors(path):
            if self._is_busy(path):
                pause_request(path).touch()

    def delete(self, path: Path) -> None:
        """Stops a crawl and removes its files. A file that is no crawl is refused."""
        with self._changing, storage_errors(path):
            self.phase(path)
            self._stop(path)
            for suffix in ("", "-wal", "-shm", ".lock", ".leases", ".log", ".pause", ".cookies"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            archive_path(path).unlink(missing_ok=True)

    def _stop(self, path: Path) -> None:
        self.pause(path)
        deadline = time.monotonic() + STOP_SECONDS
        while self._is_busy(path):
            if time.monotonic() > deadline:
                raise CrawlError("the crawl's file is still in use; try again when it has stopped")
            time.sleep(0.1)

    def _is_busy(self, path: Path) -> bool:
        process = self._started.get(path)
        return (process is not None and process.poll() is None) or is_running(path)


def _cookies_path(path: Path) -> Path:
    return Path(f"{path}.cookies")


def _save_cookies(path: Path, cookies: bytes | None) -> None:
    """Only the owner can read the file, from its first moment. With None, a leftover one is removed."""
    with storage_errors(path):
        _cookies_path(path).unlink(missing_ok=True)
        if cookies is not None:
            with open(_cookies_path(path), "xb", opener=partial(os.open, mode=0o600)) as file:
                file.write(cookies)
