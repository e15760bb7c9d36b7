"""What an origin's robots.txt allows, as RFC 9309 has it."""

from dataclasses import dataclass

from protego import Protego

MAX_REDIRECTS = 5
MAX_BYTES = 512_000  # the least that a crawler must read; the rest is ignored
LIFETIME = 24 * 3600.0


@dataclass(frozen=True, slots=True)
class Robots:
    """The rules for one user agent at one origin. With no parsed file, everything is allowed."""

    agent: str
    parsed: Protego | None = None

    @classmethod
    def from_response(cls, agent: str, status: int, body: bytes) -> "Robots | None":
        """The rules that a response stands for. None means that they are unknown, which forbids all for now."""
        if status >= 500 or status == 429:
            return None
        if not 200 <= status < 300:
            return cls(agent)
        return cls(agent, Protego.parse(body[:MAX_BYTES].decode("utf-8-sig", errors="replace")))

    def allows(self, url: str) -> bool:
        """Whether the URL may be requested."""
        return self.parsed is None or self.parsed.can_fetch(url, self.agent)

    @property
    def sitemaps(self) -> list[str]:
        """The sitemaps that the file names."""
        return list(self.parsed.sitemaps) if self.parsed else []

    @property
    def delay(self) -> float:
        """The Crawl-delay in seconds."""
        return (self.parsed and self.parsed.crawl_delay(self.agent)) or 0.0
