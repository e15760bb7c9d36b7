"""What every format's writer is given."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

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
    title: str = ""  # of a brief
    changed_lines: Callable[[int], tuple[Sequence[str], Sequence[str]]] = lambda _: ((), ())  # by a document's id
    attachments: Callable[[str], Sequence[Mapping[str, Any]]] = lambda _: ()  # by a document's URL
    first_title: Callable[[int], str | None] = lambda _: None  # of a document that has changed, by its id
    fields: Sequence[str] = ()  # the user's own, each a further column
    language: Language | None = None  # by default, that of most headlines
    day: date = field(default_factory=lambda: datetime.now().astimezone().date())

    @property
    def further_columns(self) -> list[str]:
        """The own fields, and `change`, unless one of them has that name."""
        return list(dict.fromkeys((*self.fields, "change")))

    def own_values(self, row: sqlite3.Row) -> dict[str, object]:
        """A document's values in the `further_columns`."""
        stored = fields_from_json(row["fields"])
        return {name: stored.get(name) if name in self.fields else row[name] for name in self.further_columns}
