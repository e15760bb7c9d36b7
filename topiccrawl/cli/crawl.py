"""`topiccrawl crawl`: `scrapy crawl topic` from any folder, with an option for each argument."""

import argparse
from collections.abc import Iterable, Mapping

from topiccrawl.api.foreground import run_crawl
from topiccrawl.options import Options, Trait, arguments_with

HELP = "start a crawl, or resume it"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="*", metavar="URL", help="start URLs, like --seed")
    add_options(parser, Options.model_fields)
    parser.add_argument("-O", "--output", metavar="FILE", help="also write this run's kept pages, as to out.jsonl")


def run(arguments: argparse.Namespace) -> int:
    given = typed_options(vars(arguments) | {"seed": arguments.urls + arguments.seed}, Options.model_fields)
    return run_crawl(given, arguments.set, arguments.output)


def add_options(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    """Adds an option for each of these spider arguments, and one for settings."""
    for name in names:
        field = Options.model_fields[name]
        default = f" (default: {field.default})" if field.default else ""
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            action="append",
            default=[],
            nargs="?" if field.annotation is bool else None,
            const="1" if field.annotation is bool else None,
            help=f"{field.description}{default}".replace("%", "%%"),
        )
    parser.add_argument(
        "-s",
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="NAME=VALUE",
        help="a Scrapy setting, such as DOWNLOAD_DELAY=2; may be repeated",
    )


def typed_options(typed: Mapping[str, list[str]], names: Iterable[str]) -> dict[str, str]:
    """The spider arguments that were given. Repeating the option of a list adds to it."""
    lists = arguments_with(Trait.LIST)
    return {name: "\n".join(typed[name]) if name in lists else typed[name][-1] for name in names if typed[name]}


def _setting(typed: str) -> str:
    if "=" not in typed:
        raise argparse.ArgumentTypeError(f"{typed!r} is not NAME=VALUE")
    return typed
