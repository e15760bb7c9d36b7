"""The full-text index: an ordinary FTS5 table of tokens that we make, so any SQLite client can open it."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from topiccrawl.text.normalize import normalize
from topiccrawl.text.tokens import UNSPACED, stem

# Raise this with any change to the tokens, or to the normaliser or stemmer under them: files are then indexed anew.
INDEX_VERSION = "2"
BREAK = "¦"  # stands for the punctuation that a phrase does not match across

_LETTER = rf"[^\W\d_{UNSPACED}]"
_BREAKS = "\n,.;:!?。、…"
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)|\d+)(?:\.\d+)*"
# Letters and digits part, so that iPhone finds iPhone15. C++ and C# keep their signs.
_TOKEN = re.compile(
    rf"[{UNSPACED}]|[a-z]#(?!{_LETTER})|{_LETTER}+(?:\+\+)?|{_NUMBER}|[{_BREAKS}][{_BREAKS} ]*",
)


def _token(piece: str) -> str:
    if piece[0] in _BREAKS:
        return BREAK
    if piece[0].isdigit():
        return piece.replace(",", "")
    return stem(piece) if piece.isascii() else _unaccented(piece)


@lru_cache(maxsize=5000)
def _unaccented(word: str) -> str:
    """Only Latin words lose their accents."""
    plain = "".join(each for each in unicodedata.normalize("NFD", word) if not unicodedata.combining(each))
    return stem(plain) if plain.isascii() else word


def index_form(text: str) -> str:
    """The text normalised. A Chinese comma between figures parts them, and a Latin one may not."""
    return normalize(text.replace("，", "、"))


def tokens_of(text: str) -> list[str]:
    """A text as the index holds it: each Han character, each word's stem, each number, and the breaks."""
    return [piece if "\u3400" <= piece <= "\u9fff" else _token(piece) for piece in _TOKEN.findall(index_form(text))]


def placed_tokens(normalized: str) -> Iterator[tuple[str, int, int]]:
    """The tokens of a normalised text, each with its start and end."""
    return ((_token(match[0]), *match.span()) for match in _TOKEN.finditer(normalized))


def index_document(connection: sqlite3.Connection, document_id: int) -> None:
    """Indexes a stored document as it is now. One that is not kept leaves the index."""
    row = connection.execute("SELECT title, text FROM documents WHERE id = ? AND kept", (document_id,)).fetchone()
    if row is None:
        connection.execute("DELETE FROM search WHERE rowid = ?", (document_id,))
        return
    title, text = (" ".join(tokens_of(field)) for field in row)
    connection.execute(
        "INSERT OR REPLACE INTO search (rowid, title, text) VALUES (?, ?, ?)", (document_id, title, text)
    )


def is_current(connection: sqlite3.Connection) -> bool:
    """Whether the index was made with today's tokens."""
    row = connection.execute("SELECT value FROM job WHERE name = 'index_version'").fetchone()
    return row is not None and row[0] == INDEX_VERSION


def rebuild(connection: sqlite3.Connection) -> None:
    """Indexes every document anew, in one transaction."""
    with connection:
        connection.execute("DELETE FROM search")
        for (document_id,) in connection.execute("SELECT id FROM documents").fetchall():
            index_document(connection, document_id)
        connection.execute("INSERT OR REPLACE INTO job VALUES ('index_version', ?)", (INDEX_VERSION,))
