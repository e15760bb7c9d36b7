"""The item that a kept page becomes."""

from dataclasses import dataclass


@dataclass
class PageItem:
    """A kept page, under the names of the `pages` view. Pipelines may change every field but `url`."""

    url: str
    title: str = ""
    summary: str = ""
    text: str = ""
    score: float = 0.0
    published: str | None = None
    fetched_at: str = ""
    language: str | None = None
    author: str | None = None
    source: str | None = None
