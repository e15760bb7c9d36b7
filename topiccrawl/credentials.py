"""Finds the passwords and keys in typed URLs, so that they are sent, but neither stored nor logged."""

import base64
import logging
import re
from collections.abc import Iterable
from urllib.parse import unquote, unquote_to_bytes

import can_ada

HIDDEN = "***"
SHORTEST_KEY = 4  # characters; hiding a shorter one would garble the log

_LOGIN = re.compile(r"(://|^(?!\S{0,20}://))[^\s:/]{0,200}:\S{0,500}@")
# A parameter that is named as a secret, or any value or folder that looks random.
_KEY = re.compile(
    r"[?&][^=&]*(?:key|token|secret|pass|pwd|auth|sig|credential|session|access|app_?id|code)[^=&]*=([^&{}\s]+)(?![^&\s])"
    r"|(?:=|(?<!/)/)((?=[^&/?]*\d)(?=[^&/?]*[a-z])[\w%+:=-]{12,}|[a-z]{24,})(?![^&/?\s])",
    re.IGNORECASE | re.ASCII,
)


def login_of(url: str) -> str | None:
    """The Authorization header that the `user:password@` of a valid URL stands for. `resolve` drops that part."""
    parsed = can_ada.parse(url)
    if not (parsed.username or parsed.password):
        return None
    return f"Basic {base64.b64encode(unquote_to_bytes(f'{parsed.username}:{parsed.password}')).decode()}"


def without_login(typed: str) -> str:
    """Typed text for a message, with anything that may be a `user:password@` hidden."""
    return _LOGIN.sub(rf"\1{HIDDEN}@", typed)


def without_keys(search_url: str) -> str:
    """A search engine's URL as it is stored."""
    return _KEY.sub(lambda found: found[0].removesuffix(found[1] or found[2]) + HIDDEN, search_url)


class KeyFilter(logging.Filter):
    """Hides the keys of search engines' URLs in text, and in the records that a log handler gets."""

    def __init__(self, search_urls: Iterable[str]) -> None:
        super().__init__()
        keys = (found[1] or found[2] for url in search_urls for found in _KEY.finditer(url))
        self._keys = {form for key in keys for form in (key, unquote(key)) if len(form) >= SHORTEST_KEY}

    def hide(self, text: str) -> str:
        """The text without any of the keys."""
        for key in self._keys:
            text = text.replace(key, HIDDEN)
        return text

    def filter(self, record: logging.LogRecord) -> bool:
        if self._keys:
            record.msg, record.args = self.hide(record.getMessage()), None
            if record.exc_info:
                record.exc_text = self.hide(logging.Formatter().formatException(record.exc_info))
        return True
