"""Reads the form that starts a crawl, as people type it: in full-width characters, or with commas in numbers."""

import re
import unicodedata
from collections.abc import Mapping

_BETWEEN = re.compile(r"\s+|[,，;；、](?=\s|$|[a-zａ-ｚ]{2,10}[:：][/／]{2})", re.IGNORECASE)
_HEAD = re.compile(r"^(?:[^/]*?//)?[^/?#]*")  # the scheme and the host
_MISTYPED_SCHEME = re.compile(r"^(https?)(?::/+|//)", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z]{2,10}://", re.IGNORECASE)
_HOST = re.compile(
    r"(?:[^/@:]+:[^/@]*@)?"
    r"(?:localhost|\d+(?:\.\d+){3}|\[[0-9a-f:]+\]|[a-z][a-z0-9-]*:\d+|(?:[a-z0-9-]+\.)+[a-z]{2,})\.?(?:[:/?,]|$)",
    re.IGNORECASE,
)
_NOT_A_DOMAIN = re.compile(r"\w+\.(?:js|py)", re.IGNORECASE)  # node.js is a subject
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ']\d{3})+")


def form_arguments(typed: Mapping[str, str]) -> dict[str, object]:
    """A crawl's arguments. The box `start` holds addresses or a query; words beside addresses join the keywords."""
    given: dict[str, object] = {name: _NUMBERS.get(name, str)(text) for name, text in typed.items()}
    given.pop("start", None)
    pieces = [piece for quoted in _BETWEEN.split(typed.get("start", "")) if (piece := quoted.strip("\"'“”<>"))]
    addresses = [_address(piece) for piece in pieces]
    if pieces and not addresses[0] and not any("://" in address for address in addresses):
        return given | {"query": typed["start"]}
    if words := " ".join(piece for piece, address in zip(pieces, addresses, strict=True) if _is_word(piece, address)):
        given["keywords"] = ", ".join(filter(None, (typed.get("keywords"), words)))
    return given | {"seed": list(filter(None, addresses))}


def plain_number(typed: str) -> str:
    """`1,000` and `１０００` as 1000, and `0,5` as 0.5."""
    text = _half_width(typed).strip()
    return re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text.replace(",", ".")


def whole_number(typed: str) -> str:
    """As `plain_number`, but `1.000` is 1000."""
    return plain_number(_half_width(typed).replace(".", ","))


_NUMBERS = {"max_pages": whole_number, "max_depth": whole_number, "concurrency": whole_number, "delay": plain_number}


def plain_address(typed: str) -> str:
    """An address with a plain scheme and host. Its path keeps full-width characters, unless a slash is one too."""
    text = _half_width(typed) if "／" in typed else _HEAD.sub(lambda head: _half_width(head[0]), typed, count=1)
    return _MISTYPED_SCHEME.sub(r"\1://", text)


def _is_word(piece: str, address: str) -> bool:
    return not address and any(map(str.isalnum, piece))


def _address(piece: str) -> str:
    """The address, or nothing if it is a word."""
    text = plain_address(piece)
    return text if _SCHEME.match(text) or (_HOST.match(text) and not _NOT_A_DOMAIN.fullmatch(text)) else ""


def _half_width(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("。", ".")
