"""Shows a crawl's progress to whoever waits for it: in a notebook, on a terminal, or not at all."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from topiccrawl.watching.status import Counts

INTERVAL = 1.0  # seconds; counting reads the whole table of outcomes

Show = Callable[[Counts], object]


@contextmanager
def progress_display(read: Callable[[], Counts]) -> Iterator[Callable[[], None]]:
    """Gives a function to call often. The last counts stay on the screen."""
    in_notebook = "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
    if not (in_notebook or (sys.stderr and sys.stderr.isatty())):
        yield lambda: None
        return
    shown_at = -INTERVAL

    def update() -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at >= INTERVAL:
            show(read())
            shown_at = time.monotonic()

    with _notebook() if in_notebook else _terminal() as show:
        try:
            yield update
        finally:
            show(read())


def _in_words(counts: Counts) -> str:
    spent = f"{counts.spent:,}/{counts.budget:,}" if counts.budget else f"{counts.spent:,}"
    return f"{spent} pages, kept {counts.kept:,}"


@contextmanager
def _notebook() -> Iterator[Show]:
    """Plain HTML, which needs no widgets."""
    handle: Any = sys.modules["IPython"].display.DisplayHandle()
    handle.display({"text/plain": "Starting"}, raw=True)

    def show(counts: Counts) -> None:
        bar = f'<progress value="{counts.spent}" max="{counts.budget}"></progress> ' if counts.budget else ""
        handle.update({"text/plain": _in_words(counts), "text/html": bar + _in_words(counts)}, raw=True)

    yield show


@contextmanager
def _terminal() -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    with Progress(BarColumn(16), "{task.description}", console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda now: bar.update(task, description=_in_words(now), completed=now.spent, total=now.budget or None)
