"""Writes documents to a file that a spreadsheet, Word or a program can open."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from topiccrawl.errors import ArgumentError, Code, CrawlError, Message
from topiccrawl.export.brief import write_brief
from topiccrawl.export.corpus import write_jsonl, write_lines, write_zip
from topiccrawl.export.rows import Cover, Rows
from topiccrawl.export.spreadsheets import write_csv, write_xlsx
from topiccrawl.search.passages import Passage

T = TypeVar("T")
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
    return _write_whole(rows, path, lambda counted, file: write(counted, file, cover or Cover()))


def export_passages(passages: Iterable[Passage], path: Path) -> int:
    """Writes a line for each, whole or not at all. Returns how many."""
    if path.suffix.lower() != ".jsonl":
        raise ArgumentError({"passages": "they are written as JSON lines; end the file's name in .jsonl"})
    return _write_whole((passage.as_json() for passage in passages), path, write_lines)


def _write_whole(items: Iterable[T], path: Path, write: Callable[[Iterable[T], Path], None]) -> int:
    count = 0

    def counted() -> Iterator[T]:
        nonlocal count
        for item in items:
            count += 1
            yield item

    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as folder:
            write(counted(), Path(folder, path.name))
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise CrawlError(Message(f"cannot write {path}: {error.strerror or error}", Code.STORAGE)) from error
    return count
