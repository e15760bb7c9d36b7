"""What the reader of each file format returns, and the limit on its length."""

from typing import NamedTuple

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block
from topiccrawl.records import Reason

MAX_CHARACTERS = 5_000_000  # about twice a PDF at its limit of pages; a compressed workbook can hold far more


class Content(NamedTuple):
    """A file's body, and the title that the file states for itself."""

    title: str
    blocks: list[Block]


def check_length(text: str) -> str:
    """Returns the text, or raises UnreadableError if it is too long to be judged and indexed."""
    if len(text) > MAX_CHARACTERS:
        raise UnreadableError(Reason.TOO_LARGE, f"the file has more than {MAX_CHARACTERS:,} characters")
    return text
