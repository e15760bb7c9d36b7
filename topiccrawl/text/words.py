"""The words of a text. Chinese is split by jieba."""

import re
import threading
import warnings
from functools import cache
from typing import Any

from topiccrawl.text.normalize import HAN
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
        import jieba  # type: ignore[import-untyped,unused-ignore]

        segmenter = jieba.Tokenizer()
        # Built from the dictionary itself: `initialize` would unmarshal a cache from the shared temporary folder.
        segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter
