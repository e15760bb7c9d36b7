"""Shows text on a terminal as text: never as markup, and never as control codes."""

import json
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from topiccrawl.text.printable import printable

PIPED_WIDTH = 10_000  # so that no URL in a file or a pipe is folded


def say(text: str = "", style: str = "") -> None:
    """Prints one line, unbroken, so that a path in it can be copied."""
    Console().print(Text(printable(text), style), soft_wrap=True)


def show_json(value: object) -> None:
    """Prints JSON in ASCII, which is safe for any terminal and any encoding."""
    print(json.dumps(value, indent=2))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Prints a table, unless it has no rows. Numbers stand to the right, and fractions have two places."""
    rows = list(rows)
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading, sample in zip(headings, rows[0], strict=True):
        table.add_column(heading, justify="left" if isinstance(sample, str) else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    say()
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)


def _cell(value: str | float) -> Text:
    if isinstance(value, str):
        return Text(printable(value))
    return Text(f"{value:,}" if isinstance(value, int) else f"{value:.2f}")
