"""What the front ends need to ask for documents, and to show them."""

from pydantic import Field

from topiccrawl.export.brief import MOST_DOCUMENTS
from topiccrawl.export.formats import FORMATS
from topiccrawl.export.rows import Language
from topiccrawl.search.filters import Criteria, Order, Selection
from topiccrawl.search.hits import PAGE_SIZE, Results
from topiccrawl.search.query import Phrase, parse_query
from topiccrawl.search.snippets import Marked, mark
from topiccrawl.store.bodies import Body
from topiccrawl.store.passages import SIZE

__all__ = [
    "FORMATS", "MOST_DOCUMENTS", "PAGE_SIZE", "SIZE", "Body", "Criteria", "ExportSelection", "Language", "Marked",
    "Order", "PassageSelection", "Phrase",
    "Results", "Selection", "mark", "parse_query",
]  # fmt: skip


class ExportSelection(Selection):
    """What an export is asked for."""

    language: Language | None = Field(
        default=None, description="of labels and headers; by default that of most headlines"
    )
    title: str = Field(default="", max_length=200, description="of a brief")


class PassageSelection(Selection):
    """Which passages are asked for."""

    size: int = Field(default=SIZE, description="the most characters of a passage")
