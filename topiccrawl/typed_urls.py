"""Reads URLs as people type them: without a scheme, with a password, or several in a row."""

import re

from topiccrawl.credentials import login_of, without_keys, without_login
from topiccrawl.errors import Code, Message
from topiccrawl.urls import host_of, origin_of, resolve, resolve_route

_BETWEEN_URLS = re.compile(r"\s+|(?<![,，;；、])[,，;；、]++(?=\s|$|[a-z]{2,10}://)", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_DOMAIN = re.compile(r"[a-z0-9_.:-]+")
_ADDRESS = re.compile(r".*://|localhost\b|[^/]*:\d|\[[0-9a-f:]+\]|[^/]+\.[^/.]|[^/]+/", re.IGNORECASE)


def typed_url(typed: str) -> str:
    """A URL as a person types it, in the form that the crawl knows it by."""
    url = resolve_route(_with_scheme(typed))
    if url is None or not _DOMAIN.fullmatch(host_of(url)):
        raise _not_a_url(typed)
    return url


def typed_urls(value: object) -> tuple[str, ...]:
    """The URLs in a text or a list. A plain word is a host's name only if it stands alone."""
    words = words_in(value)
    if len(words) > 1 and (plain := next((word for word in words if not looks_like_url(word)), None)):
        raise _not_a_url(plain)
    return tuple(dict.fromkeys(map(typed_url, words)))


def looks_like_url(word: str) -> bool:
    """Whether a word has a scheme, a port, a path or a dot within it."""
    return bool(_ADDRESS.match(word))


def words_in(value: object) -> list[str]:
    """A text or a list, split where one URL may end and another begin."""
    return [word for quoted in _BETWEEN_URLS.split(joined(value)) if (word := quoted.strip("\"'"))]


def joined(value: object) -> str:
    """A list as lines, and any other value as text."""
    return "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def logins_in(value: object) -> dict[str, str]:
    """The Authorization header for each origin whose typed URL has a `user:password@`."""
    typed = (_with_scheme(word).partition("#")[0] for word in words_in(value) if "@" in word)
    return {origin_of(url): login for word in typed if (url := resolve(word)) and (login := login_of(word))}


def search_urls(value: object) -> tuple[str, ...]:
    """Search engines' URLs, whose placeholders stay as they are."""
    urls = (typed_url(word) for word in joined(value).split())
    return tuple(dict.fromkeys(re.sub("%7B(query|page)%7D", r"{\1}", url) for url in urls))


def _with_scheme(typed: str) -> str:
    return typed if _SCHEME.match(typed) else f"https://{typed.removeprefix('//')}"


def _not_a_url(typed: str) -> ValueError:
    shown = without_keys(without_login(typed[:1000]))[:200]
    return ValueError(Message(f"{shown!r} is not an http or https URL", Code.NOT_URL, typed=shown))
