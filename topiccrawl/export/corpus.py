"""Writes documents with their Markdown, for programs: as JSON lines, or as a zip of files."""

import json
import re
import sqlite3
import zipfile
from collections.abc import Iterable
from pathlib import Path

from topiccrawl.export.markdown_files import file_name, front_matter
from topiccrawl.export.rows import COLUMNS, Cover, Rows
from topiccrawl.store.bodies import Body

_LINE_END = re.compile("[\x85\u2028\u2029]")


def write_jsonl(rows: Rows, path: Path, cover: Cover) -> None:
    columns = (
        {name: row[name] for name in COLUMNS} | {"markdown": _markdown(row)} | cover.own_values(row) for row in rows
    )
    write_lines(columns, path)


def write_lines(values: Iterable[object], path: Path) -> None:
    """Each as JSON on a line. Some readers take U+2028 and its like for a line's end, so those are escaped."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for each in values:
            line = json.dumps(each, ensure_ascii=False)
            file.write(_LINE_END.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


def write_zip(rows: Rows, path: Path, cover: Cover) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for row in rows:
            head = front_matter({name: row[name] for name in COLUMNS if name != "text"}, cover.own_values(row))
            archive.writestr(
                file_name(cover.first_title(row["id"]) or row["title"], row["id"]), f"{head}\n{_markdown(row)}\n"
            )


def _markdown(row: sqlite3.Row) -> str:
    return Body(row["text"], row["markdown"]).markdown
