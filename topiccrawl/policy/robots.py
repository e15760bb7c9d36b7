"""What an origin's robots.txt allows, as RFC 9309 has it."""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache

from protego import Protego

MAX_REDIRECTS = 5
MAX_BYTES = 512_000  # the least that a crawler must read; the rest is ignored
LIFETIME = 24 * 3600.0
PARSED_FILES = 64  # a parsed file with many rules takes about a megabyte, so the others stay compressed

_TOKEN = re.compile(r"(?:Mozilla/.*?compatible; *)?([\w-]*)", re.ASCII)
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t:]+([^#\r\n]*)", re.IGNORECASE | re.MULTILINE)
_US, _OTHERS = "us", "others"


def product_token(user_agent: str) -> str:
    """A crawler's name: `Foobot`, for `Foobot/1.0 (a robot)` and for `Mozilla/5.0 (compatible; Foobot/1.0)`."""
    found = _TOKEN.match(user_agent.strip())
    return found[1] if found else ""


@dataclass(frozen=True, slots=True)
class Robots:
    """The rules for one user agent at one origin. With no file, everything is allowed."""

    agent: str
    compressed: bytes = b""  # the file
    delay: float = 0.0  # the Crawl-delay in seconds

    @classmethod
    def from_response(cls, agent: str, status: int, body: bytes) -> "Robots | None":
        """The rules that a response stands for. None means that they are unknown, which forbids all for now."""
        if status >= 500 or status == 429:
            return None
        if not 200 <= status < 300:
            return cls(agent)
        compressed = zlib.compress(body[:MAX_BYTES])
        return cls(agent, compressed, _parsed(compressed, agent).crawl_delay(_US) or 0.0)

    def allows(self, url: str) -> bool:
        """Whether the URL may be requested."""
        return not self.compressed or _parsed(self.compressed, self.agent).can_fetch(url, _US)

    @property
    def sitemaps(self) -> list[str]:
        """The sitemaps that the file names."""
        return list(_parsed(self.compressed, self.agent).sitemaps) if self.compressed else []


@lru_cache(maxsize=PARSED_FILES)
def _parsed(compressed: bytes, agent: str) -> Protego:
    """Protego lets the group `topic` bind `topiccrawl`. So each group is first renamed, as ours or as another's."""
    ours = product_token(agent).lower()

    def renamed(line: re.Match[str]) -> str:
        name = line[1].strip().lower()
        if name.split()[:1] in ([], ["*"]):
            return f"User-agent: {name[:1]}"
        return f"User-agent: {_US if product_token(name.strip('*')) == ours else _OTHERS}"

    text = zlib.decompress(compressed).decode("utf-8-sig", errors="replace")
    return Protego.parse(_AGENT_LINE.sub(renamed, "\n".join(text.splitlines())))
