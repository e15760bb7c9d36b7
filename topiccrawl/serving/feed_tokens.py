"""Tokens that open one crawl's feed and nothing else."""

import hmac
import os
import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path

KEY_FILE = ".feed-key"


def feed_token(key: str, name: str) -> str:
    """The token of a crawl's feed, from which the key cannot be worked out. With no key, none is needed."""
    return key and hmac.digest(key.encode(), f"feed {name}".encode(errors="replace"), "sha256")[:16].hex()


def stored_feed_key(folder: Path) -> str:
    """A key that outlasts a restart, for a server whose token does not. Empty if the folder cannot keep one."""
    path = folder / KEY_FILE
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with open(path, "x", encoding="ascii", opener=partial(os.open, mode=0o600)) as file:
            file.write(secrets.token_urlsafe(24))
    try:
        return path.read_text("ascii", errors="replace").strip()
    except OSError:
        return ""
