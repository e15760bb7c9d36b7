"""What every format's writer is given."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from topiccrawl.own_fields import fields_from_json
from topiccrawl.search.filters import Filters

COLUMNS = (
    *("title", "url", "published", "score", "summary", "site", "author", "source", "language"),
    *("fetched_at", "added_at", "gone_at", "text"),
)

Rows = Iterable[sqlite3.Row]  # of `search.hits.matching`
Language = Literal["en", "zh"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Cover:
    """What an export is of."""

    name: str = ""
    query: str = ""
    filters: Filters = field(default_factory=Filters)
    fields: Sequence[str] = ()  # the user's own, each a further column
    language: Language | None = None  # by default, that of most headlines
    day: date = field(default_factory=lambda: datetime.now().astimezone().date())

    def own_values(self, row: sqlite3.Row) -> dict[str, object]:
        """A document's own fields."""
        stored = fields_from_json(row["fields"])
        return {name: stored.get(name) for name in self.fields}
