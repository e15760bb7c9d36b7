"""Splits a URL into the names that may say what it does: its path's segments, and its parameters."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from topiccrawl.urls import ROUTE_MARKS

WORDS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(files(__package__).joinpath("url_words.toml").read_text("utf-8")).items()
}
_EXTENSIONS = WORDS["script_extensions"] | WORDS["static_extensions"]
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\x00-\x7f]+")
_ID = re.compile(r"\d+|[0-9a-f-]{16,}")
_DATED = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){0,2}/[^/]*/?$")


class Name(NamedTuple):
    """A path segment, a parameter's name or value, or a link's text."""

    text: str  # without its extension
    words: tuple[str, ...]  # in lower case
    joined: str
    extension: str
    is_id: bool


class UrlWords(NamedTuple):
    """A URL's names. A route, as in `#/a/b`, `?/a/b` or `?s=/a/b`, continues the path."""

    path: str
    segments: tuple[Name, ...]
    parameters: tuple[tuple[str, str], ...]  # each name in its joined form

    @property
    def has_id(self) -> bool:
        """Whether it names one thing by a number or a hash. A date before a slug is no id."""
        in_path = any(segment.is_id for segment in self.segments) and not _DATED.search(self.path)
        return in_path or any(_ID.fullmatch(value) for _, value in self.parameters)

    @property
    def is_static(self) -> bool:
        """Whether it looks like a file, which no program answers."""
        return bool(self.segments) and self.segments[-1].extension in WORDS["static_extensions"] and not self.parameters

    @property
    def special_page(self) -> str:
        """The name of the MediaWiki special page that it asks for, if any."""
        for title in (*(value for name, value in self.parameters if name == "title"), self.path):
            namespace, colon, page = title.partition(":")
            if colon and namespace.rpartition("/")[2].lower() in WORDS["special_namespaces"]:
                return name_of(page.partition("/")[0]).joined
        return ""


@lru_cache(maxsize=16384)
def name_of(text: str) -> Name:
    """The words of a name, whether case, `-`, `_` or spaces part them."""
    stem, dot, extension = text.partition(";")[0].rpartition(".")
    if not (dot and (extension := extension.lower()) in _EXTENSIONS):
        stem, extension = text.partition(";")[0], ""
    words = tuple(word.lower() for word in _WORD.findall(stem))
    return Name(stem, words, "".join(words), extension, bool(_ID.fullmatch(stem)))


@lru_cache(maxsize=16)
def words_of(url: str) -> UrlWords:
    """The names in an absolute URL."""
    page, _, route = url.partition("#")
    if route.startswith(ROUTE_MARKS):
        page = f"{page.partition('?')[0].rpartition('/')[0]}/{route.lstrip('!/')}"
    address, _, query = page.partition("?")
    path, parameters = "/" + unquote(address.partition("://")[2].partition("/")[2]), []
    for pair in filter(None, query.replace(";", "&").split("&")):
        typed, _, value = map(unquote_plus, pair.partition("="))
        if "/" in typed or (typed in WORDS["route_parameters"] and "/" in value):
            path = f"{path.rpartition('/')[0]}/{(typed if '/' in typed else value).lstrip('/')}"
        else:
            parameters.append((name_of(typed).joined, value))
    return UrlWords(path, tuple(name_of(segment) for segment in path.split("/") if segment), tuple(parameters))
