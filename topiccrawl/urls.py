"""Normalises URLs, so that each has one form, and returns their origin, host and site."""

import ipaddress
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

import can_ada

if TYPE_CHECKING:
    from tldextract import ExtractResult

ROUTE_MARKS = ("/", "!")  # a fragment that starts with one is a route
MAX_URL_LENGTH = 2048  # many servers refuse longer ones

MEDIA_EXTENSIONS = frozenset(
    """3gp 7z aac aiff apk avi avif bin bmp bz2 css deb dmg eot epub exe flac flv gif gz heic ico ipa iso jar
    jpeg jpg js m3u8 m4a m4v mid mjs mkv mov mp3 mp4 mpeg mpg msi odp ods odt ogg ogv otf png psd rar rm rmvb
    rpm svg swf tar tgz tif tiff torrent ttf wav webm webp wma wmv woff woff2 xz zip""".split()  # noqa: SIM905
)

# Tracking and session parameters. On some sites a name such as `sid` selects content, so it is removed only if its
# value looks like a session token.
_NOISE_PARAMETER = re.compile(
    r"(?:utm_\w*|gclid|gbraid|wbraid|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|spm"
    r"|spm_id_from|jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken)(?:=|$)"
    r"|(?:sid|sessid|session_?id)=[\w-]{24,}$",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid)=[^/;]*|/\(S\(\w{24}\)\)(?=/)", re.IGNORECASE)
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})?")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def resolve(href: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """Returns `href` as an absolute http(s) URL, in the form that is requested and stored, or None if it is not one."""
    href = href.partition("#")[0]
    if len(href) > MAX_URL_LENGTH:
        return None
    # Menus repeat on every page of a site, so the cache key has only the part of the base that affects the result.
    if href.startswith(("http://", "https://")):
        base = None
    elif base and href.startswith("/") and base.startswith(("http://", "https://")) and base.count("/") > 2:
        base = origin_of(base)
    return _resolve(href, base, "utf-8" if href.isascii() else encoding)


def resolve_route(href: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """Like `resolve`, but keeps a fragment that is a route, such as `#/guide` or `#!guide`. `#/` is the page itself."""
    url, route = resolve(href, base, encoding), route_of(href.strip()).partition("#")[0]
    if url is None or not route.startswith(ROUTE_MARKS) or not route.strip("/!"):
        return url
    try:
        routed = f"{url}{_ESCAPE.sub(_normal_escape, can_ada.parse(f'{url}#{route}').hash)}"
    except TypeError:
        return None
    return routed if len(routed) <= MAX_URL_LENGTH else None


def route_of(url: str) -> str:
    """A URL's fragment. That of a resolved URL is a route."""
    return url.partition("#")[2]


@lru_cache(maxsize=16384)
def _resolve(href: str, base: str | None, encoding: str) -> str | None:
    try:
        if "?" in href and not encoding.lower().startswith("utf"):
            path, _, query = href.partition("?")
            href = f"{path}?{_NON_ASCII.sub(lambda run: _encode(run[0], encoding), query)}"
        parsed = can_ada.parse(base) + href if base else can_ada.parse(href)
        if parsed.protocol not in ("http:", "https:"):
            return None
        path, query = parsed.pathname, parsed.search[1:]
    except (ValueError, TypeError):  # can_ada raises TypeError for a lone surrogate
        return None
    if "%" in path or "%" in query:
        path, query = _ESCAPE.sub(_normal_escape, path), _ESCAPE.sub(_normal_escape, query)
    if ";" in path or "(" in path:
        parsed.pathname = _PATH_SESSION.sub("", path)
        path = parsed.pathname
    if query:
        query = "&".join(pair for pair in query.split("&") if pair and not _NOISE_PARAMETER.match(pair))
    url = f"{parsed.origin}{path}?{query}" if query else parsed.origin + path
    return url if len(url) <= MAX_URL_LENGTH else None


def _encode(text: str, encoding: str) -> str:
    """Percent-encodes like a browser: a character that the charset lacks becomes an HTML character reference."""
    return quote(text, safe="", encoding=encoding, errors="xmlcharrefreplace")


def _normal_escape(escape: re.Match[str]) -> str:
    if not escape[1]:
        return "%25"
    character = chr(int(escape[1], 16))
    return character if _UNRESERVED.match(character) else escape[0].upper()


def origin_of(url: str) -> str:
    """The scheme, host and port of a resolved URL, with no final slash."""
    end = url.find("/", 8)
    return url if end < 0 else url[:end]


def host_of(url: str) -> str:
    """The host name of a resolved URL, without port or IPv6 brackets."""
    authority = url.split("/", 3)[2]
    return authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]


@lru_cache(maxsize=16384)
def site_of(host: str) -> str:
    """The registrable domain of a host. An IP address, or a name with no known public suffix, is its own site."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return _suffix_list()(host).top_domain_under_public_suffix or host
    return host


@cache
def _suffix_list() -> Callable[[str], "ExtractResult"]:
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def is_public_suffix(domain: str) -> bool:
    """Whether anyone can register a name under this domain, as under `co.uk` or `github.io`."""
    return _suffix_list()(domain).suffix == domain


def is_media(url: str) -> bool:
    """Whether a resolved URL has the extension of a file that the crawler cannot parse, such as an image."""
    return url.partition("?")[0].rpartition(".")[2].lower() in MEDIA_EXTENSIONS


def is_picture(url: str) -> bool:
    """Whether a resolved URL has the extension of a picture that may show text."""
    return url.partition("?")[0].lower().endswith((".jpg", ".jpeg", ".png", ".webp"))
