"""The values that a crawl gives to a program."""

import dataclasses
import sqlite3
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Self

from topiccrawl.own_fields import fields_from_json
from topiccrawl.store.bodies import Body
from topiccrawl.store.job_state import Progress
from topiccrawl.store.status import Status


class Phase(StrEnum):
    """Where a crawl stands."""

    RUNNING = "running"
    PAUSING = "pausing"
    PAUSED = "paused"
    FAILED = "failed"
    FINISHED = "finished"


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlStatus(Status):
    """A crawl's counts, and whether it runs."""

    phase: Phase
    running: bool
    progress: Progress | None  # while it runs


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPage:
    """A kept document, with the columns of the `pages` view."""

    title: str
    url: str
    published: str | None
    score: float
    summary: str
    site: str
    author: str | None
    source: str | None
    language: str | None
    fetched_at: str
    added_at: str
    gone_at: str | None
    text: str = dataclasses.field(repr=False)
    markdown: str = dataclasses.field(repr=False)
    fields: dict[str, Any] = field(hash=False)  # your own; empty if it has none

    @classmethod
    def of(cls, row: sqlite3.Row) -> Self:
        """The page of a row of `documents`."""
        columns = {column.name: row[column.name] for column in fields(cls)}
        columns["markdown"] = Body(row["text"], row["markdown"]).markdown
        columns["fields"] = fields_from_json(row["fields"])
        return cls(**columns)
