"""Cuts a long text into pieces, where a reader would pause."""

import re
from collections.abc import Iterator, Sequence


def split_at_breaks(text: str, size: int, breaks: Sequence[re.Pattern[str]]) -> Iterator[str]:
    """Pieces of up to `size` characters, which make up the whole. Each ends at the best break in its second half.

    The best kind of break is given first.
    """
    start = 0
    while len(text) - start > size:
        ends = ([found.end() for found in kind.finditer(text, start + size // 2, start + size)] for kind in breaks)
        end = next((each[-1] for each in ends if each), start + size)
        yield text[start:end]
        start = end
    yield text[start:]
