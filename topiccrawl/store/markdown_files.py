"""Turns a document into a Markdown file: its name, and its front matter."""

import json
import re
import unicodedata
from collections.abc import Mapping

# With the id, a name stays far below a file system's 255 bytes, and leaves most of Windows' 260 characters to a folder.
TITLE_BYTES = 90

# JSON leaves these as they are, but YAML refuses them, or reads them as line breaks.
_NOT_PLAIN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def file_name(title: str, document_id: int) -> str:
    """The title's words and the id.

    The id keeps names apart where a file system ignores case or accents, and from Windows' device names, such as CON.
    """
    normal = unicodedata.normalize("NFKC", title)
    words = "".join(character if unicodedata.category(character)[0] in "LMN" else " " for character in normal).split()
    stem = "-".join(words).encode()[:TITLE_BYTES].decode(errors="ignore").rstrip("-")
    return f"{stem or 'document'}-{document_id}.md"


def front_matter(values: Mapping[str, object]) -> str:
    """The values that are known, as a YAML block. Each is written as JSON, which YAML reads too."""
    lines = (f"{name}: {_scalar(value)}\n" for name, value in values.items() if value is not None)
    return f"---\n{''.join(lines)}---\n"


def _scalar(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"  # YAML 1.1 reads 1e-05 as a string
    return _NOT_PLAIN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
