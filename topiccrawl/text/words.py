"""The words of a text. Chinese is split by jieba."""

import re
import threading
import warnings
from collections.abc import Collection, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from topiccrawl.text.normalize import HAN, has_han
from topiccrawl.text.tokens import LETTER, SIGNS

_RUN = re.compile(f"([{HAN}]+)|{LETTER}+{SIGNS}")
_loading = threading.Lock()


def segment(normalized: str) -> list[str]:
    """The words of a normalised text, in order. jieba loads, in about a second, when Chinese is first met."""
    words: list[str] = []
    for run in _RUN.finditer(normalized):
        if run[1]:
            with _loading:
                segmenter = _segmenter()
            words.extend(segmenter.cut(run[1]))
        else:
            words.append(run[0])
    return words


@cache
def _segmenter() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its source has invalid escapes and imports pkg_resources
        import jieba

        segmenter = jieba.Tokenizer()
        # Built from the dictionary itself: `initialize` would unmarshal a cache from the shared temporary folder.
        segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter


def rarity(words: Collection[str]) -> dict[str, float]:
    """The inverse document frequency, from 0 to about 14, of those Chinese words that jieba lists one for."""
    return {word: float(value) for word, value, *_ in _entries("analyse/idf.txt", words)}


def parts_of_speech(words: Collection[str]) -> dict[str, str]:
    """The tags, such as `n` for a noun, of those Chinese words that are in jieba's dictionary."""
    return {word: tag for word, _, tag in _entries("dict.txt", words)}


def _entries(name: str, words: Collection[str]) -> Iterator[list[str]]:
    """Streams one of jieba's tables: they are large, and needed once."""
    if wanted := {word for word in words if has_han(word)}:
        _segmenter()
        with files("jieba").joinpath(name).open(encoding="utf-8") as lines:
            yield from (line.split() for line in lines if line.partition(" ")[0] in wanted)
