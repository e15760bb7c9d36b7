"""The `topiccrawl` command."""

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from topiccrawl import __version__
from topiccrawl.cli.options import COMMANDS
from topiccrawl.errors import CrawlError
from topiccrawl.text.printable import printable

WITH_QUERY = ("search", "export")
YOUNG_OBJECTS = 50_000  # between two collections of garbage; imports make many objects, and no garbage
INTERRUPTED = 130  # as a shell reports Ctrl-C
CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


def build_parser() -> argparse.ArgumentParser:
    """The parser of all commands."""
    for module in ("demo", "running", "status", "reading", "steering", "watching", "servers"):
        import_module(f"{__name__}.{module}")
    parser = argparse.ArgumentParser(prog="topiccrawl", description="A focused web crawler for Chinese and English.")
    parser.add_argument("--version", action="version", version=f"topiccrawl {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for name, (run, options) in COMMANDS.items():
        # Without abbreviations, a new option cannot break a script, and --topic is not taken for --topic-file.
        own = commands.add_parser(name, help=run.__doc__, description=run.__doc__, allow_abbrev=False, add_help=False)
        # Where there is a query, -h would take -hybrid for itself.
        own.add_argument(*["-h"] * (name not in WITH_QUERY), "--help", action="help", help="show this help")
        for names, settings in options:
            own.add_argument(*names, **settings)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console's encoding may lack a title's characters
    gc.set_threshold(YOUNG_OBJECTS)
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    # A query's words may stand between options, and one that is excluded looks like an option.
    if arguments.command in WITH_QUERY and rest == ["-h"] and not arguments.query:
        parser.parse_args([arguments.command, "--help"])
    elif arguments.command in WITH_QUERY and not any(word.startswith("--") for word in rest):
        arguments.query += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        return COMMANDS[arguments.command][0](arguments) or 0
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
