"""Guesses the language of a text from its script and its most common words."""

import re

_SAMPLE = 1000  # characters
_SCRIPTS = (
    ("ja", re.compile("[\u3040-\u30ff]"), 0.1),
    ("ko", re.compile("[\uac00-\ud7af]"), 0.2),
    ("zh", re.compile("[\u4e00-\u9fff]"), 0.15),
)
_ENGLISH = re.compile(r"\b(?:the|and|of|to|that|with|are|they)\b", re.IGNORECASE)


def language_of(text: str) -> str | None:
    """Returns `zh`, `ja`, `ko` or `en`, or None for any other language."""
    sample = text[:_SAMPLE]
    for language, script, share in _SCRIPTS:
        if len(script.findall(sample)) > share * len(sample):
            return language
    return "en" if len(_ENGLISH.findall(sample)) > 0.08 * len(sample.split()) else None
