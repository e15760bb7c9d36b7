"""Writes documents to a file that a spreadsheet, Word or a program can open."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from topiccrawl.errors import Code, CrawlError, Message
from topiccrawl.export.brief import write_brief
from topiccrawl.export.corpus import write_jsonl, write_zip
from topiccrawl.export.rows import Cover, Rows
from topiccrawl.export.spreadsheets import write_csv, write_xlsx

FORMATS: dict[str, Callable[[Rows, Path, Cover], None]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
    "docx": write_brief,
    "jsonl": write_jsonl,
    "zip": write_zip,
}


def export(rows: Rows, path: Path, cover: Cover | None = None) -> int:
    """Writes documents in the format of the file's extension, whole or not at all. Returns how many."""
    if (write := FORMATS.get(path.suffix.lower().lstrip("."))) is None:
        raise CrawlError(f"cannot tell the format of {path}: end its name in one of .{', .'.join(FORMATS)}")
    count = 0

    def counted() -> Iterator[sqlite3.Row]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as folder:
            write(counted(), Path(folder, path.name), cover or Cover())
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise CrawlError(Message(f"cannot write {path}: {error.strerror or error}", Code.STORAGE)) from error
    return count
