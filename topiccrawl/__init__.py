"""A focused web crawler on Scrapy.

crawl = topiccrawl.crawl("https://example.org/", keywords=["battery", "charging"])
for page in crawl.pages():
    print(page.title)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from topiccrawl.api.crawl import Crawl
    from topiccrawl.api.extracting import extract
    from topiccrawl.api.starting import crawl, start
    from topiccrawl.errors import ArgumentError, CrawlError

__version__ = "0.3.0"
__all__ = ["ArgumentError", "Crawl", "CrawlError", "crawl", "extract", "start"]

# Each name is imported when it is first used, so that `import topiccrawl` costs nothing.
_MODULES = {
    "ArgumentError": "errors",
    "CrawlError": "errors",
    "Crawl": "api.crawl",
    "crawl": "api.starting",
    "start": "api.starting",
    "extract": "api.extracting",
}

if not TYPE_CHECKING:  # otherwise a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'topiccrawl' has no attribute {name!r}")
        return getattr(import_module(f"topiccrawl.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
