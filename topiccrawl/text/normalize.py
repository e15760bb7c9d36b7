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
# PDFs often have a radical in the place of the character that looks the same. NFKC folds only the Kangxi radicals. For
# the supplement, from U+2E80 on, these are the values of Unicode's property Equivalent_Unified_Ideograph.
_SUPPLEMENT = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_RADICAL = re.compile("[\u2e80-\u2ef3\u2f00-\u2fd5]")


def normalize(text: str) -> str:
    """The text in compatibility form (NFKC), lower case and simplified script. Line breaks stay as they are."""
    if text.isascii():
        return text.lower().replace("\x00", "")
    for wide, plain in _COMMON_WIDE:
        text = text.replace(wide, plain)
    text = unicodedata.normalize("NFKC", without_radicals(_INVISIBLE.sub("", text))).casefold()
    return str(_simplifier().convert(text)) if has_han(text) else text


def without_radicals(text: str) -> str:
    """The text with each CJK radical replaced by its character: ⻋ becomes 车. Nothing else changes."""
    return _RADICAL.sub(lambda radical: _character_of(radical[0]), text)


def _character_of(radical: str) -> str:
    return _SUPPLEMENT[ord(radical) - 0x2E80] if radical < "\u2f00" else unicodedata.normalize("NFKC", radical)


def has_han(text: str) -> bool:
    """Whether the text contains a Chinese character."""
    return _HAS_HAN.search(text) is not None


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
