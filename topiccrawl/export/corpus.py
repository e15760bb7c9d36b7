"""Writes documents with their Markdown, for programs: as JSON lines, or as a zip of files."""

import json
import sqlite3
import zipfile
from pathlib import Path

from topiccrawl.export.markdown_files import file_name, front_matter
from topiccrawl.export.rows import COLUMNS, Cover, Rows
from topiccrawl.store.bodies import Body


def write_jsonl(rows: Rows, path: Path, cover: Cover) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for row in rows:
            values = {name: row[name] for name in COLUMNS} | {"markdown": _markdown(row)} | cover.own_values(row)
            file.write(json.dumps(values, ensure_ascii=False) + "\n")


def write_zip(rows: Rows, path: Path, cover: Cover) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for row in rows:
            head = front_matter({name: row[name] for name in COLUMNS if name != "text"}, cover.own_values(row))
            archive.writestr(file_name(row["title"], row["id"]), f"{head}\n{_markdown(row)}\n")


def _markdown(row: sqlite3.Row) -> str:
    return Body(row["text"], row["markdown"]).markdown
