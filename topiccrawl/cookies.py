"""Reads cookies from a Netscape cookies.txt or a Set-Cookie header, and says which URLs each is for (RFC 6265)."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from http.cookiejar import http2time  # type: ignore[attr-defined]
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
    with suppress(ValueError):
        expires = now + int(max_age[:20]) if max_age else http2time(given.get("expires", ""))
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
