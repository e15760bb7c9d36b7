"""The errors that a user can act on."""

from topiccrawl.records import Reason


class CrawlError(Exception):
    """Its message names the cause and what to do next, and is shown without a traceback."""


class ArgumentError(CrawlError):
    """Mistakes in a crawl's arguments, by argument name."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("; ".join(f"{name}: {problem}" for name, problem in problems.items()))
        self.problems = problems


class UnreadableError(Exception):
    """An answer holds no page. Its arguments are the reason, and a detail for people."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail
