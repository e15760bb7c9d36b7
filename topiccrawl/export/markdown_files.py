"""Turns a document into a Markdown file: its name, and its front matter."""

import json
import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal

# With the id, a name stays far below a file system's 255 bytes, and leaves most of Windows' 260 characters to a folder.
TITLE_BYTES = 90

# JSON leaves these as they are, but YAML refuses them, or reads them as line breaks.
_NOT_PLAIN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PLAIN_KEY = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[^\W\d]\w*", re.IGNORECASE)


def file_name(title: str, document_id: int) -> str:
    """The title's words and the id.

    The id keeps names apart where a file system ignores case or accents, and from Windows' device names, such as CON.
    """
    normal = unicodedata.normalize("NFKC", title)
    words = "".join(character if unicodedata.category(character)[0] in "LMN" else " " for character in normal).split()
    stem = "-".join(words).encode()[:TITLE_BYTES].decode(errors="ignore").rstrip("-")
    return f"{stem or 'document'}-{document_id}.md"


def front_matter(columns: Mapping[str, object], fields: Mapping[str, object]) -> str:
    """The values that are known, as a YAML block. Each is written as JSON, which YAML reads too."""
    rounded = {name: round(value, 4) if isinstance(value, float) else value for name, value in columns.items()}
    lines = (f"{_key(name)}: {_yaml(value)}\n" for name, value in {**rounded, **fields}.items() if value is not None)
    return f"---\n{''.join(lines)}---\n"


def _key(name: str) -> str:
    return name if _PLAIN_KEY.fullmatch(name) else _yaml(name)


def _yaml(value: object) -> str:
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"  # YAML 1.1 reads 1e-05 as a string
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_yaml(name)}: {_yaml(inner)}" for name, inner in value.items()) + "}"
    return _NOT_PLAIN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
