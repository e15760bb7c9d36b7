"""Exports a crawl's documents and their passages."""

import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import get_args

from topiccrawl.errors import ArgumentError
from topiccrawl.export.formats import export
from topiccrawl.export.rows import Cover, Language
from topiccrawl.search.filters import Filters, Selection, stored_time
from topiccrawl.search.hits import matching
from topiccrawl.search.listings import field_names
from topiccrawl.search.passages import Passage, Passages
from topiccrawl.store.database import snapshot
from topiccrawl.store.history import History
from topiccrawl.store.passages import LARGEST_SIZE, SMALLEST_SIZE
from topiccrawl.store.url_history import attachments_of
from topiccrawl.watching.changes import changed_lines


def export_documents(path: Path, out: Path, selection: Selection, language: Language | None, title: str) -> int:
    """Returns how many were written."""
    if language not in (None, *get_args(Language)):
        raise ArgumentError({"language": "give en or zh"})
    with snapshot(path) as connection:
        cover = Cover(
            name=path.stem,
            query=selection.q,
            filters=selection,
            fields=field_names(connection),
            language=language,
            title=title,
            changed_lines=partial(changed_lines, connection, selection.period),
            attachments=partial(attachments_of, connection),
            first_title=History(connection).first_title,
        )
        return export(matching(connection, selection.q, selection, selection.order), out, cover)


def passages_in(path: Path, selection: Selection, size: int) -> Iterator[Passage]:
    """The arguments are checked at once, and the passages are read one at a time."""
    if not (isinstance(size, int) and SMALLEST_SIZE <= size <= LARGEST_SIZE):
        raise ArgumentError({"size": f"give from {SMALLEST_SIZE} to {LARGEST_SIZE:,} characters"})
    if selection.since and (selection.until or selection.change or selection.new):
        raise ArgumentError({"since": "it gives all changes of passages until now; leave out until, change and new"})
    return _read(path, selection, size)


def _read(path: Path, selection: Selection, size: int) -> Iterator[Passage]:
    with snapshot(path) as connection:
        passages = Passages(connection, size)
        if selection.since:
            yield from passages.since(stored_time(selection.since), _wanted(connection, selection))
        else:
            yield from passages.of(matching(connection, selection.q, selection, selection.order))


def _wanted(connection: sqlite3.Connection, selection: Selection) -> set[int] | None:
    filters = Filters(**selection.model_dump(include=set(Filters.model_fields) - {"since"}))
    if filters == Filters() and not selection.q.strip():
        return None
    return {row["id"] for row in matching(connection, selection.q, filters)}
