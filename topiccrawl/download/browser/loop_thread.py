"""An event loop in a thread of its own."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
    """Starts `work` on another thread's loop. Cancelling the future cancels the work."""
    return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class LoopThread:
    """It can start subprocesses, which the reactor's loop cannot do on Windows."""

    def __init__(self, name: str) -> None:
        if sys.platform == "win32":
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.SelectorEventLoop()
        self._stopping = asyncio.Event()
        threading.Thread(target=self._serve, name=name, daemon=True).start()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
        """Starts `work` in the thread."""
        return run_on(self._loop, work)

    def stop(self) -> None:
        """Cancels what still runs, and ends the thread."""
        self._loop.call_soon_threadsafe(self._stopping.set)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stopping.wait())
