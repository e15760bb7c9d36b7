"""What passes between the browser, the downloader and the renderer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto

from topiccrawl.records import HttpResponse


class Resource(Enum):
    """What a page may ask for. Pictures, fonts and media are never requested."""

    SCRIPT = auto()
    STYLE = auto()
    DATA = auto()  # `fetch` or XHR


@dataclass(frozen=True, slots=True, kw_only=True)
class PageRequest:
    """A request that a page makes while it is rendered."""

    url: str
    resource: Resource
    method: str = "GET"
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""


# Gives the response at the end of any redirects, or None if the request is refused or fails.
Fetch = Callable[[PageRequest], Awaitable[HttpResponse | None]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """A page once its content has come."""

    url: str  # as the address bar shows it; a router may have changed it
    html: str  # it has a `base` element, so its links do not depend on `url`
    leaves_for: str | None = None  # where a script or a refresh tried to take the tab


class RenderError(Exception):
    """One page could not be rendered. The message says why."""


class NoBrowserError(Exception):
    """The browser cannot be started. The message says why, and what to do."""
