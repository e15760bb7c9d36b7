"""Reads and writes the job's state in a crawl's file."""

import sqlite3
from pathlib import Path

from topiccrawl.job import JobState
from topiccrawl.options import Options
from topiccrawl.store.database import open_for_writing, snapshot, storage_errors


def read_job(connection: sqlite3.Connection) -> JobState:
    """The state that a crawl's file holds."""
    return JobState.from_stored(dict(connection.execute("SELECT name, value FROM job").fetchall()))


def read_options(connection: sqlite3.Connection) -> Options | None:
    """The crawl's arguments alone, for a caller that asks once for each page."""
    rows = connection.execute("SELECT name, value FROM job WHERE name = 'options'").fetchall()
    return JobState.from_stored(dict(rows)).options


def job_in(path: Path) -> JobState:
    """The state in the file at this path."""
    with snapshot(path) as connection:
        return read_job(connection)


def job_value(name: str) -> str:
    """SQL for one of the state's plain values."""
    return f"(SELECT json_extract(value, '$') FROM job WHERE name = '{name}')"


def update_job(connection: sqlite3.Connection, changes: JobState, *, overwrite: bool = True) -> None:
    """Stores the values that are set in `changes`. Without `overwrite`, a stored value stays."""
    conflict = "REPLACE" if overwrite else "IGNORE"
    connection.executemany(f"INSERT OR {conflict} INTO job VALUES (?, ?)", changes.to_stored().items())


def write_job(path: Path, changes: JobState) -> None:
    """Stores values in the file of a crawl that is not running, and creates the file if there is none."""
    with open_for_writing(path) as connection, storage_errors(path), connection:
        update_job(connection, changes)
