"""The item that a kept page becomes."""

import logging
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from topiccrawl.store.bodies import as_paragraphs

logger = logging.getLogger(__name__)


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
    markdown: str = field(default="", kw_only=True)
    fields: dict[str, Any] = field(default_factory=dict, kw_only=True)  # your own, as JSON values

    def __setattr__(self, name: str, value: object) -> None:
        """Another text replaces the Markdown too, so that no later pipeline or feed sees what was taken out."""
        if name == "text" and self.markdown and value != self.text:
            self.markdown = as_paragraphs(value) if isinstance(value, str) else ""
        if not (name in self.__dataclass_fields__ or name.startswith("_") or hasattr(type(self), name)):
            _warn_once(name)
        super().__setattr__(name, value)


@cache
def _warn_once(name: str) -> None:
    logger.warning("item.%s is not stored, since PageItem has no such field. Set item.fields[%r] instead", name, name)
