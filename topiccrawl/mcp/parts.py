"""Splits a long document into parts that a model can take."""

import re

from topiccrawl.text.breaks import split_at_breaks

PART_CHARACTERS = 12_000
_BREAKS = tuple(map(re.compile, (r"\n\n(?=#)", r"\n\n", r"\n", r"。|\. ", " ")))


def split_markdown(markdown: str, size: int = PART_CHARACTERS) -> list[str]:
    """Parts of up to `size` characters, which end before a heading if they can."""
    return list(split_at_breaks(markdown, size, _BREAKS))
