"""Normalises text, so that differences of width, case and Chinese script disappear."""

import re
import unicodedata
from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # the inside of a character class

_HAS_HAN = re.compile(f"[{HAN}]")
# Soft hyphens and zero-width marks split words invisibly. OpenCC accepts neither NUL nor a lone surrogate.
_INVISIBLE = re.compile("[\x00\xad\u200b-\u200d\u2060\ufeff\ud800-\udfff]")
# NFKC is many times faster on a text that needs no change. In most Chinese texts only these characters need one, so
# they are replaced first.
_COMMON_WIDE = [(wide, unicodedata.normalize("NFKC", wide)) for wide in "，：；！？（）｜％～…\u3000\xa0"]


def normalize(text: str) -> str:
    """The text in compatibility form (NFKC), lower case and simplified script. Line breaks stay as they are."""
    if text.isascii():
        return text.lower().replace("\x00", "")
    for wide, plain in _COMMON_WIDE:
        text = text.replace(wide, plain)
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    return str(_simplifier().convert(text)) if has_han(text) else text


def has_han(text: str) -> bool:
    """Whether the text contains a Chinese character."""
    return _HAS_HAN.search(text) is not None


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
