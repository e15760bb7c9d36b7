"""The item that a kept page becomes."""

from dataclasses import dataclass, field

from topiccrawl.store.bodies import as_paragraphs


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

    def __setattr__(self, name: str, value: object) -> None:
        """Another text replaces the Markdown too, so that no later pipeline or feed sees what was taken out."""
        if name == "text" and self.markdown and value != self.text:
            self.markdown = as_paragraphs(value) if isinstance(value, str) else ""
        super().__setattr__(name, value)
