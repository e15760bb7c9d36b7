"""The `topiccrawl` command."""

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Protocol, cast

from topiccrawl import __version__
from topiccrawl.errors import CrawlError
from topiccrawl.text.printable import printable

WITH_QUERY = ("search", "export")
YOUNG_OBJECTS = 50_000  # between two collections of garbage; imports make many objects, and no garbage
INTERRUPTED = 130  # as a shell reports Ctrl-C
CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


class Command(Protocol):
    """A module that is one command. It imports Scrapy and other slow libraries only inside `run`."""

    HELP: str

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, arguments: argparse.Namespace) -> int: ...


COMMANDS = (
    "demo",
    "crawl",
    "pause",
    "status",
    "search",
    "show",
    "why",
    "export",
    "serve",
    "mcp",
    "review",
    "mark",
    "marks",
    "topic",
    "rescore",
    "rerank",
    "collect",
    "delete",
)


def _command(name: str) -> Command:
    return cast("Command", import_module(f"{__name__}.{name}"))


def build_parser(names: Iterable[str] = COMMANDS) -> argparse.ArgumentParser:
    """The parser of these commands."""
    parser = argparse.ArgumentParser(prog="topiccrawl", description="A focused web crawler for Chinese and English.")
    parser.add_argument("--version", action="version", version=f"topiccrawl {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for name in names:
        command = _command(name)
        # Without abbreviations, a new option cannot break a script, and --topic is not taken for --topic-file.
        own = commands.add_parser(name, help=command.HELP, description=command.HELP, allow_abbrev=False, add_help=False)
        # Where there is a query, -h would take -hybrid for itself.
        own.add_argument(*["-h"] * (name not in WITH_QUERY), "--help", action="help", help="show this help")
        command.add_arguments(own)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console's encoding may lack a title's characters
    gc.set_threshold(YOUNG_OBJECTS)
    words = sys.argv[1:] if argv is None else argv
    parser = build_parser(words[:1] if words and words[0] in COMMANDS else COMMANDS)  # the others need not be imported
    arguments, rest = parser.parse_known_args(argv)
    # A query's words may stand between options, and one that is excluded looks like an option.
    if arguments.command in WITH_QUERY and rest == ["-h"] and not arguments.query:
        parser.parse_args([arguments.command, "--help"])
    elif arguments.command in WITH_QUERY and not any(word.startswith("--") for word in rest):
        arguments.query += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        return _command(arguments.command).run(arguments)
    except CrawlError as error:
        print(f"topiccrawl: {printable(str(error))}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if error.errno != CLOSED_PIPE and not isinstance(error, BrokenPipeError):
            raise
        # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
