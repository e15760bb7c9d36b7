"""Runs functions in other processes, under limits on time and memory."""

import asyncio
import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any, TypeVar

MAX_SECONDS = 20.0
MAX_MEMORY = 2 * 1024**3  # bytes

T = TypeVar("T")


class ProcessDiedError(Exception):
    """A call ended its process."""

    def __init__(self, *, overdue: bool) -> None:
        super().__init__("it took too long to read" if overdue else "it crashed its reader")
        self.overdue = overdue


class ProcessPool:
    """Up to `count` processes, each started when it is first needed.

    They are no `multiprocessing` children, which import the user's script again and outlive a killed parent.
    One ends by itself when its input closes or its time is up.
    """

    def __init__(self, count: int, seconds: float = MAX_SECONDS) -> None:
        self._seconds = seconds
        self._threads = ThreadPoolExecutor(count, "worker")
        self._idle: LifoQueue[subprocess.Popen[bytes] | None] = LifoQueue()
        for _ in range(count):
            self._idle.put(None)

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        """What the function returns or raises."""
        return await asyncio.wrap_future(self._threads.submit(self.call_and_wait, function, *arguments))

    def call_and_wait(self, function: Callable[..., T], *arguments: object) -> T:
        """`call`, for a caller with no event loop."""
        message = pickle.dumps((self._seconds, function, arguments))
        process, began = self._idle.get(), time.monotonic()
        try:
            process = process or _start()
            assert process.stdin
            assert process.stdout
            process.stdin.write(message)
            process.stdin.flush()
            result: T
            error, result = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            _end(process)
            process = None
            raise ProcessDiedError(overdue=time.monotonic() - began >= self._seconds) from None
        finally:
            self._idle.put(process)
        if error:
            raise error
        return result

    def close(self) -> None:
        """Ends the processes, once their calls have."""
        self._threads.shutdown(cancel_futures=True)
        while not self._idle.empty():
            _end(self._idle.get())


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # under Scrapyd the code is in an egg
        start_new_session=True,  # Ctrl-C is for the parent, which lets the calls under way finish
    )


def _end(process: "subprocess.Popen[bytes] | None") -> None:
    if process:
        with suppress(BrokenPipeError), process:
            process.kill()


def serve() -> None:
    """A worker's main loop."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit holds already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the replies
    while True:
        seconds, function, arguments = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)  # it also ends a call that is stuck in C
        reply: tuple[Exception | None, Any]
        try:
            reply = None, function(*arguments)
        except Exception as error:  # noqa: BLE001 - the caller raises it again
            reply = error, None
        faulthandler.cancel_dump_traceback_later()
        replies.write(pickle.dumps(reply))
        replies.flush()
