"""Which documents a search, an export or a feed is about."""

from collections.abc import Mapping
from dataclasses import fields
from datetime import date, datetime
from typing import Any, Literal, Self, TypedDict

from pydantic import BaseModel, Field, ValidationError, model_validator

from topiccrawl.errors import ArgumentError, validation_message
from topiccrawl.store.brief import Language
from topiccrawl.store.changes import Change
from topiccrawl.store.query import MAX_QUERY
from topiccrawl.store.search import Filters, Order


class Criteria(TypedDict, total=False):
    """The keyword arguments of `Crawl.pages`, `search` and `export`."""

    any: bool
    site: str
    after: date | str | None
    before: date | str | None
    undated: bool
    min_score: float
    since: datetime | str | None
    new: bool
    change: Literal["any", "added", "changed", "gone"] | None
    order: Literal["relevance", "date", "added"]


class Selection(BaseModel):
    """A query and its filters. A blank one counts as left out."""

    q: str = Field("", max_length=MAX_QUERY, description='words, with OR, -word and "an exact phrase"')
    any: bool = Field(False, description="documents with any of the words, so that a question works")
    site: str = Field("", description="only this host and those under it")
    after: date | None = Field(None, description="published on or after")
    before: date | None = Field(None, description="published on or before")
    undated: bool = Field(False, description="documents with no date pass `after` and `before`")
    min_score: float = Field(0.0, ge=0, le=1)
    since: datetime | None = Field(None, description="first stored since")
    new: bool = Field(False, description="first stored since the last run began")
    change: Change | None = Field(None, description="added, changed or gone since the last refresh began")
    order: Order = Order.RELEVANCE
    page: int = Field(1, ge=1, le=10**9)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Mapping[str, object]) -> Mapping[str, object]:
        return {name: value for name, value in given.items() if value != ""}

    @classmethod
    def checked(cls, query: str, criteria: Mapping[str, object], page: int = 1) -> Self:
        """Raises ArgumentError for a mistake, or an unknown name."""
        known = Criteria.__annotations__
        if unknown := criteria.keys() - known:
            raise ArgumentError(dict.fromkeys(sorted(unknown), f"no such filter; choose from {', '.join(known)}"))
        try:
            return cls.model_validate({"q": query, "page": page, **criteria})
        except ValidationError as error:
            problems = {str(entry["loc"][0]): validation_message(entry) for entry in error.errors()}
            raise ArgumentError({"query" if name == "q" else name: text for name, text in problems.items()}) from None

    @classmethod
    def without_mistakes(cls, given: Mapping[str, str]) -> tuple[Self, dict[str, str]]:
        """What is valid of the typed values, and the others as they were typed."""
        try:
            return cls.model_validate(given), {}
        except ValidationError as error:
            mistakes = {name: given[name] for name in (str(entry["loc"][0]) for entry in error.errors())}
        return cls.model_validate({name: value for name, value in given.items() if name not in mistakes}), mistakes

    @property
    def criteria(self) -> dict[str, Any]:
        """All but the query and the page."""
        return self.model_dump(include=set(Criteria.__annotations__))

    @property
    def filters(self) -> Filters:
        """The filters alone."""
        return Filters(**{field.name: getattr(self, field.name) for field in fields(Filters)})


class ExportSelection(Selection):
    """What an export is asked for."""

    language: Language | None = Field(None, description="of a brief; by default that of most headlines")
