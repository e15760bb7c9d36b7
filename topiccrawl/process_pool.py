"""A process pool that runs functions in child processes, with limits on time and memory."""

import asyncio
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any, TypeVar

MAX_SECONDS = 20.0
MAX_MEMORY = 2 * 1024**3  # bytes

_TAKEN = b"+"
_is_child = threading.Event()
if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
else:
    _CREATION_FLAGS = 0

T = TypeVar("T")


class ProcessDiedError(Exception):
    """The child process crashed, or reached its time limit, during a call."""

    def __init__(self, *, overdue: bool) -> None:
        super().__init__("it took too long to read" if overdue else "it crashed the parser")
        self.overdue = overdue


class ProcessPool:
    """Up to `count` child processes, each started when it is first needed.

    `multiprocessing` is not used, because its children import the user's script again and outlive a killed parent. A
    child process of this pool exits when its standard input closes or a call reaches the time limit.
    """

    def __init__(self, count: int, seconds: float = MAX_SECONDS) -> None:
        self._seconds = seconds
        self._threads = ThreadPoolExecutor(count, "process-pool")
        self._idle: LifoQueue[subprocess.Popen[bytes] | None] = LifoQueue()
        for _ in range(count):
            self._idle.put(None)

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Runs the function in a child process, and returns its result or raises its exception."""
        return await asyncio.wrap_future(self._threads.submit(self.call_and_wait, function, *arguments))

    def call_and_wait(self, function: Callable[..., T], *arguments: object) -> T:
        """The blocking form of `call`, for a caller with no event loop."""
        message = pickle.dumps((self._seconds, function, arguments))
        process, began = self._idle.get(), time.monotonic()
        try:
            if process is None or not _hand_over(process, message):  # an idle process may have been killed
                _end(process)
                process = None
                process, began = _start(), time.monotonic()
                if not _hand_over(process, message):
                    raise ProcessDiedError(overdue=False)
            assert process.stdout
            result: T
            error, result = pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError):
            _end(process)
            process = None
            raise ProcessDiedError(overdue=time.monotonic() - began >= self._seconds) from None
        finally:
            self._idle.put(process)
        if error:
            raise error
        return result

    def close(self) -> None:
        """Waits for the running calls, cancels the queued ones, and ends the child processes."""
        self._threads.shutdown(cancel_futures=True)
        while not self._idle.empty():
            _end(self._idle.get())


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as pool; pool.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # under Scrapyd the code is in an egg
        # Only the parent gets Ctrl-C, and it lets the running calls finish. Windows needs the flags for that.
        start_new_session=True,
        creationflags=_CREATION_FLAGS,
    )


def _hand_over(process: "subprocess.Popen[bytes]", message: bytes) -> bool:
    """Sends a call, and says whether the process has taken it. If not, the call is not why the process has died."""
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(message)
        process.stdin.flush()
    except OSError:  # a dead pipe gives EPIPE, or on Windows EINVAL
        return False
    return process.stdout.read(len(_TAKEN)) == _TAKEN


def _end(process: "subprocess.Popen[bytes] | None") -> None:
    if process:
        with suppress(OSError), process:
            process.kill()


def allow(seconds: float) -> None:
    """In a child process, gives the running call this long from now, for a step that is slow by its nature."""
    if _is_child.is_set():
        faulthandler.dump_traceback_later(seconds, exit=True)


def serve() -> None:
    """The main loop of a child process: reads a call, runs it, and writes the reply."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    _is_child.set()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # output that a library prints must not mix with the replies
    while True:
        seconds, function, arguments = pickle.load(sys.stdin.buffer)
        replies.write(_TAKEN)
        replies.flush()
        faulthandler.dump_traceback_later(seconds, exit=True)  # this also ends a call that is stuck in C code
        reply: tuple[Exception | None, Any]
        try:
            reply = None, function(*arguments)
        except Exception as error:  # noqa: BLE001 - the caller raises it again
            reply = error, None
        faulthandler.cancel_dump_traceback_later()
        replies.write(pickle.dumps(reply))
        replies.flush()
