"""The errors that a user can act on."""


class CrawlError(Exception):
    """Its message names the cause and what to do next, and is shown without a traceback."""


class ArgumentError(CrawlError):
    """Mistakes in a crawl's arguments, by argument name."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("; ".join(f"{name}: {problem}" for name, problem in problems.items()))
        self.problems = problems
