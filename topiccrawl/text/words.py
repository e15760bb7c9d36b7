"""Splits a text into words. Chinese is segmented by jieba."""

import re
import threading
import warnings
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from topiccrawl.text.normalize import HAN, has_han
from topiccrawl.text.tokens import LETTER, SIGNS

_RUN = re.compile(f"([{HAN}]+)|{LETTER}+{SIGNS}")
_loading = threading.Lock()


def segment(normalized: str) -> list[str]:
    """Returns the words of a normalised text, in order. The first Chinese text loads jieba, in about a second."""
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


def is_word(han: str) -> bool:
    """Whether jieba's dictionary has it."""
    return bool(_tag(han))


def is_adverb(han: str) -> bool:
    return _tag(han) == b"d"


@lru_cache(maxsize=5000)
def _tag(han: str) -> bytes:
    """This searches the dictionary's file, which is far quicker than loading it."""
    start = _dictionary().find(f"\n{han} ".encode(errors="replace"))
    return _dictionary()[start : start + 100].split()[2] if start >= 0 else b""


@cache
def _dictionary() -> bytes:
    package = find_spec("jieba")
    assert package
    return Path(str(package.origin)).with_name("dict.txt").read_bytes()


def rarity(words: Collection[str]) -> dict[str, float]:
    """Returns the inverse document frequency, from 0 to about 14, of each Chinese word that is in jieba's table."""
    return {word: float(value) for word, value, *_ in _entries("analyse/idf.txt", words)}


def parts_of_speech(words: Collection[str]) -> dict[str, str]:
    """Returns the part-of-speech tag, such as `n` for a noun, of each Chinese word that is in jieba's dictionary."""
    return {word: tag for word, _, tag in _entries("dict.txt", words)}


def _entries(name: str, words: Collection[str]) -> Iterator[list[str]]:
    """Yields the rows for these words from one of jieba's tables. It streams, as a table is large and used once."""
    if wanted := {word for word in words if has_han(word)}:
        _segmenter()
        with files("jieba").joinpath(name).open(encoding="utf-8") as lines:
            yield from (line.split() for line in lines if line.partition(" ")[0] in wanted)
