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
    caption: str = ""  # a better title than the first line, if neither the file nor its link has one
    published: str | None = None


def check_length(text: str) -> str:
    """Returns the text, or raises UnreadableError if it is too long to be judged and indexed."""
    check_size(len(text))
    return text


def check_size(characters: int) -> None:
    """Raises UnreadableError before a text of this many characters is made, if it would be too long."""
    if characters > MAX_CHARACTERS:
        raise UnreadableError(Reason.TOO_LARGE, f"the file has more than {MAX_CHARACTERS:,} characters")
