"""Makes crawled text safe for a terminal."""

import re

# Control characters, line separators, the marks that reorder a line, and surrogates, which cannot be encoded.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would act on."""
    return _UNPRINTABLE.sub(" ", text)
