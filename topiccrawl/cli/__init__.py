"""The `topiccrawl` command."""

import argparse
import sys
from collections.abc import Sequence
from typing import Protocol

from topiccrawl import __version__
from topiccrawl.cli import crawl, demo, status
from topiccrawl.cli.display import printable
from topiccrawl.errors import ArgumentError, CrawlError

INTERRUPTED = 130  # as a shell reports Ctrl-C


class Command(Protocol):
    """A module that is one command. It imports Scrapy and other slow libraries only inside `run`."""

    HELP: str

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, arguments: argparse.Namespace) -> int: ...


COMMANDS: dict[str, Command] = {"demo": demo, "crawl": crawl, "status": status}


def build_parser() -> argparse.ArgumentParser:
    """The parser of all commands."""
    parser = argparse.ArgumentParser(prog="topiccrawl", description="A focused web crawler for Chinese and English.")
    parser.add_argument("--version", action="version", version=f"topiccrawl {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        # Without abbreviations, a new option cannot break a script, and --topic is not taken for --topic-file.
        command.add_arguments(
            commands.add_parser(name, help=command.HELP, description=command.HELP, allow_abbrev=False)
        )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    arguments = build_parser().parse_args(argv)
    try:
        return COMMANDS[arguments.command].run(arguments)
    except CrawlError as error:
        print(f"topiccrawl: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, ArgumentError) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
