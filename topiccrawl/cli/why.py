"""`topiccrawl why`: why a page was kept, or is missing."""

import argparse
from dataclasses import asdict

from topiccrawl.api.documents import Explanation
from topiccrawl.cli.db_options import add_db_option, add_json_option, chosen_crawl
from topiccrawl.cli.display import say, show_json, show_table
from topiccrawl.errors import ArgumentError, CrawlError

HELP = "explain why a page was kept, or why it is missing"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    add_db_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        explanation = chosen_crawl(arguments).why(arguments.url)
    except ArgumentError as error:  # its exit status is 1
        raise CrawlError(error.problems["url"]) from None
    if arguments.json:
        show_json(asdict(explanation))
    else:
        _show(explanation)
    return 0


def _counted(terms: dict[str, int]) -> str:
    return ", ".join(f"{term} ×{count}" for term, count in terms.items())


def _show(explanation: Explanation) -> None:
    say(f"{explanation.url}: {explanation.reason or explanation.state}", "bold")
    say(explanation.message)
    if explanation.target:
        say()
        _show(explanation.target)
        return
    if explanation.score is not None:
        say(f"Terms found: {_counted(explanation.terms) or 'none'}")
    if explanation.related:
        say(f"Related words found (learned, or parts of keywords): {_counted(explanation.related)}")
    for address in explanation.addresses:
        say(f"Also at {address}")
    steps = ((step.url, step.anchor, step.reason or step.state) for step in explanation.path)
    show_table(("Path from the seed", "Link text", "Outcome"), steps)
