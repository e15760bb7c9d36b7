"""Reads cookies from a Netscape cookies.txt or a Set-Cookie header, and says which URLs each is for (RFC 6265).

A library's jar would need more code around it than it replaces:

- `http.cookiejar` does not delete a cookie whose `Expires` is in 1969, has the year 70, or is in asctime form. It
  accepts `Domain=co.uk`. It drops an expired cookie, whose name we need in order to know that a host has a login.
- Its `MozillaCookieJar` needs the header line and exact tabs, takes a session cookie's expiry of 0 for the past, and
  quotes a bad line, with its secret, in the error.
- Scrapy's wrapper of that jar replaces the bytes of a value that is not UTF-8, such as one in GBK.
- aiohttp's jar holds a host's cookie and its domain's cookie of one name as one.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from urllib.parse import urlsplit

from topiccrawl.urls import host_of, is_public_suffix, resolve

HOW_TO_EXPORT = "log in with a browser, and export its cookies in the Netscape format (cookies.txt)"
MAX_COOKIE = 8192  # characters of a name and its value; browsers take half as many

_HTTP_ONLY = "#HttpOnly_"
_LINE = re.compile(
    r"(?P<domain>\S*)\t(?P<subdomains>TRUE|FALSE)\t(?P<path>[^\t]*)\t(?P<secure>TRUE|FALSE)\t"
    r"(?P<expires>-?\d{1,20}(?:\.\d*)?|)\t(?P<name>[^\t]*)(?:\t(?P<value>.*))?",
    re.IGNORECASE | re.ASCII,
)
_UNSENDABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f;]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Cookie:
    """One cookie. Its value is left out of its `repr`, which may reach a log."""

    name: str
    value: str = field(repr=False)
    domain: str
    subdomains: bool = False
    path: str = "/"
    secure: bool = False
    http_only: bool = False
    expires: float | None = None  # in Unix time

    @property
    def is_sendable(self) -> bool:
        """Whether it can stand in a Cookie header."""
        pair = self.name + self.value
        return bool(self.name) and "=" not in self.name and len(pair) <= MAX_COOKIE and not _UNSENDABLE.search(pair)

    @property
    def pair(self) -> bytes:
        """Its name and value as they are sent, in the bytes that they came in."""
        return f"{self.name}={self.value}".encode(errors="surrogateescape")

    @property
    def set_cookie(self) -> str:
        """The header that sets it for a session, or deletes it."""
        flags = {f"Domain={self.domain}": self.subdomains, "Secure": self.secure, "HttpOnly": self.http_only}
        flags["Max-Age=0"] = self.has_expired(time.time())
        given = (flag for flag, is_set in flags.items() if is_set)
        return "; ".join((self.pair.decode(errors="replace"), f"Path={self.path}", *given))

    def has_expired(self, now: float) -> bool:
        """A session cookie never has."""
        return self.expires is not None and self.expires <= now

    def covers(self, host: str) -> bool:
        """Whether the host is in its domain."""
        return host == self.domain or (self.subdomains and host.endswith(f".{self.domain}"))

    def is_for(self, url: str) -> bool:
        """Whether a request for this URL carries it."""
        parts = urlsplit(url)
        path = parts.path or "/"
        in_path = path == self.path or path.startswith(self.path.removesuffix("/") + "/")
        return in_path and self.covers(parts.hostname or "") and (parts.scheme == "https" or not self.secure)


def cookies_in(text: str, now: float) -> list[Cookie]:
    """The cookies of a file, also the expired ones. A ValueError says what is wrong, and quotes nothing of the file."""
    if "\0" in text:
        raise ValueError("it is not UTF-8 text; save it as UTF-8")
    if text.lstrip().startswith(("[", "{")) and not text.lstrip().startswith("[:"):
        raise ValueError(f"it is JSON; {HOW_TO_EXPORT}")
    cookies = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        entry = line.strip(" \ufeff").removeprefix(_HTTP_ONLY)
        if not entry.strip() or entry.lstrip().startswith("#"):
            continue
        if not (found := _LINE.fullmatch(entry) or _LINE.fullmatch(_with_tabs(entry))):
            raise ValueError(f"line {number} is not a cookie's seven fields; {HOW_TO_EXPORT}")
        if cookie := _cookie_of(found, http_only=line.lstrip(" \ufeff").startswith(_HTTP_ONLY)):
            if not cookie.is_sendable:
                raise ValueError(f"line {number} has a cookie that cannot be sent; {HOW_TO_EXPORT}")
            cookies.append(cookie)
    if all(cookie.has_expired(now) for cookie in cookies):
        raise ValueError(f"{'all its cookies have expired' if cookies else 'it holds no cookie'}; {HOW_TO_EXPORT}")
    return cookies


def _with_tabs(entry: str) -> str:
    """An editor or a chat may have turned the tabs into spaces. Where the tabs are left, a space parts no fields."""
    fields = [text for part in entry.split("\t") if (text := part.strip())]
    return "\t".join(fields if len(fields) >= 6 else entry.split(maxsplit=6))


def _cookie_of(line: re.Match[str], *, http_only: bool) -> Cookie | None:
    """None for what a browser may export but no site gets by name, such as a local file's cookie."""
    typed = line["domain"].lstrip(".")
    url = resolve(f"http://{typed}/") or resolve(f"http://[{typed}]/")
    if not (url and line["name"]):
        return None
    expires = float(line["expires"] or 0)
    subdomains = line["subdomains"].upper() == "TRUE" or line["domain"].startswith(".")
    return Cookie(
        name=line["name"].strip(),
        value=(line["value"] or "").strip(),
        domain=host_of(url),
        subdomains=subdomains and _may_have_subdomains(host_of(url)),
        path=line["path"] or "/",
        secure=line["secure"].upper() == "TRUE",
        http_only=http_only,
        expires=expires if expires > 0 else None,
    )


def cookie_set_by(header: str, url: str, now: float) -> Cookie | None:
    """The cookie of a Set-Cookie header in the response for `url`, unless a browser would ignore it."""
    pair, *rest = header.split(";")
    name, equals, value = pair.partition("=")
    given = {key.strip().lower(): text.strip() for key, _, text in (part.partition("=") for part in rest)}
    parts, domain = urlsplit(url), given.get("domain", "").lstrip(".").lower()
    host, path, max_age = parts.hostname or "", given.get("path", ""), given.get("max-age", "")
    expires = None
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(given.get("expires", ""))
        expires = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    with suppress(ValueError):
        expires = now + int(max_age[:20])
    cookie = Cookie(
        name=name.strip(),
        value=value.strip(),
        domain=domain or host,
        subdomains=bool(domain) and _may_have_subdomains(domain),
        path=path if path.startswith("/") else parts.path.rpartition("/")[0] or "/",
        secure="secure" in given,
        http_only="httponly" in given,
        expires=expires,
    )
    return cookie if equals and cookie.is_sendable and cookie.covers(host) else None


def _may_have_subdomains(domain: str) -> bool:
    try:
        ip_address(domain)
    except ValueError:
        return "." in domain and not is_public_suffix(domain)
    return False


class CookieJar:
    """Cookies as a browser holds them. One for a host alone and one for its domain are two, even of one name."""

    def __init__(self) -> None:
        self.by_domain: defaultdict[str, dict[tuple[str, str, bool], Cookie]] = defaultdict(dict)

    def __contains__(self, cookie: Cookie) -> bool:
        return (cookie.name, cookie.path, cookie.subdomains) in self.by_domain.get(cookie.domain, ())

    def add(self, cookie: Cookie) -> None:
        """Adds or replaces one."""
        self.by_domain[cookie.domain][cookie.name, cookie.path, cookie.subdomains] = cookie

    def take(self, headers: Iterable[bytes], url: str) -> None:
        """Adds what the Set-Cookie headers in the response for `url` set."""
        for header in headers:
            if cookie := cookie_set_by(header.decode(errors="surrogateescape"), url, time.time()):
                self.add(cookie)

    def covering(self, host: str) -> list[Cookie]:
        """Those of a host, whatever their path and age."""
        labels = host.split(".") if self.by_domain else []
        domains = (self.by_domain.get(".".join(labels[start:]), {}) for start in range(len(labels)))
        return [cookie for cookies in domains for cookie in cookies.values() if cookie.covers(host)]

    def for_url(self, url: str, now: float) -> list[Cookie]:
        """Those to send, the longest path first."""
        cookies = (each for each in self.covering(host_of(url)) if each.is_for(url) and not each.has_expired(now))
        return sorted(cookies, key=lambda cookie: -len(cookie.path))

    def pairs(self, url: str) -> list[bytes]:
        """What a request's Cookie header holds now."""
        return [cookie.pair for cookie in self.for_url(url, time.time())]
