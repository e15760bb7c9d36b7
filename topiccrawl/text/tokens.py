"""Tokenises without a dictionary: a token is one Han character, or the stem of one word."""

import re
import threading
from functools import lru_cache

import Stemmer

from topiccrawl.text.normalize import HAN

# Scripts that put no space between words (Han, kana, Thai), or none before a particle (Hangul).
UNSPACED = f"{HAN}\u3041-\u3096\u30a1-\u30fa\u30fc\u0e01-\u0e3a\u0e40-\u0e4e\uac00-\ud7a3"
LETTER = rf"[^\W_{UNSPACED}]"
SIGNS = rf"(?:\+\+|(?<!\d)[+#](?!{LETTER}))?"  # C++ and C# are not C, but a+b is two words
TOKEN = re.compile(rf"[{UNSPACED}]|{LETTER}+{SIGNS}")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()  # a stemmer keeps state while it works


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """The Snowball English stem of a lower-case word. Words of other scripts stay as they are."""
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))
