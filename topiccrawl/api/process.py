"""A crawl's process. Scrapy's reactor runs once in a process, and not beside a notebook's event loop."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from topiccrawl.errors import ArgumentError, Code, CrawlError, Message
from topiccrawl.store.database import is_running, pause_request, storage_errors

STOP_SECONDS = 45  # a download may take 30
POLL_SECONDS = 0.1
LOG_TAIL = 2000  # bytes

# Ctrl-C and the closing of the parent's terminal do not reach it.
_DETACHED: dict[str, Any]
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    _DETACHED = {"start_new_session": True}

# By file, the process that this program started last. It takes a second until it holds the file's lock.
_children: dict[Path, subprocess.Popen[bytes]] = {}


class CrawlProcess:
    """Whichever process writes one file. Of one that it started itself, it also knows how it ended."""

    def __init__(self, path: Path) -> None:
        self.log = Path(f"{path}.log")
        self._path = path
        self._child: subprocess.Popen[bytes] | None = None
        self._error: CrawlError | None = None
        self._reaping = threading.Lock()

    def start(self, arguments: Mapping[str, object], settings: Mapping[str, object], *, attached: bool) -> None:
        """Starts the process. One that is `attached` pauses when this one ends.

        The arguments and settings go through a pipe, so no list of processes shows a password.
        """
        order = {"arguments": {**arguments, "db": self._path}, "settings": dict(settings), "attached": attached}
        line = json.dumps(order, default=os.fspath).encode() + b"\n"
        environment = {name: value for name, value in os.environ.items() if name != "TOPICCRAWL_TOKEN"}
        environment["PYTHONIOENCODING"] = "utf-8"  # for the log, whatever the system's code page
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))  # for own scorers and pipelines
        with storage_errors(self._path), self.log.open("ab") as log:
            pause_request(self._path).unlink(missing_ok=True)
            command, pipe = [sys.executable, "-P", "-m", "topiccrawl.runner"], subprocess.PIPE
            child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=environment, **_DETACHED)
        self._child, self._error = child, None
        _children[self._path] = child
        assert child.stdin
        with suppress(OSError):  # if it has died, `error` says so
            child.stdin.write(line)
            child.stdin.flush()

    @property
    def is_running(self) -> bool:
        """Whether a process writes the file, or is about to."""
        child = _children.get(self._path)
        return (child is not None and child.poll() is None) or is_running(self._path)

    @property
    def is_own(self) -> bool:
        """Whether this object has started the process that runs."""
        return self._child is not None and self._child.poll() is None

    @property
    def is_pausing(self) -> bool:
        """Whether it has been asked to stop."""
        return pause_request(self._path).exists()

    @property
    def error(self) -> CrawlError | None:
        """Why the process that was last started here failed."""
        self._reap()
        return self._error

    def pause(self) -> None:
        """Asks it to stop once its requests under way have ended."""
        with storage_errors(self._path):
            if self.is_running:
                pause_request(self._path).touch()

    def stop(self) -> None:
        """Pauses it, and waits until it has stopped."""
        self.pause()
        deadline = time.monotonic() + STOP_SECONDS
        while self.is_running:
            if time.monotonic() > deadline:
                raise CrawlError(
                    Message("the crawl's file is still in use; try again when it has stopped", Code.IN_USE)
                )
            time.sleep(POLL_SECONDS)

    def _reap(self) -> None:
        with self._reaping:
            if self._child and self._child.poll() is not None:
                child, self._child = self._child, None
                report, _ = child.communicate()
                self._error = self._error_of(report, child.returncode) if child.returncode else None

    def _error_of(self, report: bytes, status: int) -> CrawlError:
        if report.startswith(b"{"):
            error = json.loads(report)
            problems: dict[str, str] = {name: Message.from_parts(text) for name, text in error["problems"].items()}
            return ArgumentError(problems) if problems else CrawlError(Message.from_parts(error["message"]))
        if status < 0:
            return CrawlError(
                Message(
                    f"the crawl's process was ended by signal {-status}; what it stored is safe, so resume it",
                    Code.KILLED,
                )
            )
        with storage_errors(self.log), self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - LOG_TAIL))
            last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return CrawlError(Message(f"the crawl's process failed: {last_line}. Its log is {self.log}", Code.CRASHED))
