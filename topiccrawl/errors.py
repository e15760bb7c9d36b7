"""The errors that a user can act on."""

from topiccrawl.records import Reason


class CrawlError(Exception):
    """An error that is shown without a traceback. Its message names the cause and says what to do next."""

    exit_status = 1


class ArgumentError(CrawlError):
    """Mistakes in a crawl's arguments, by argument name."""

    exit_status = 2

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("; ".join(f"{name}: {problem}" for name, problem in problems.items()))
        self.problems = problems


class NotFoundError(CrawlError):
    """There is no crawl or document of that name."""


class TimeLimitError(CrawlError):
    """A server's query took too long."""


class UnreadableError(Exception):
    """No page can be extracted from a response. `reason` is the reason code, and `detail` explains it to the user."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


class InUseError(CrawlError):
    """Another process writes the crawl's file."""
