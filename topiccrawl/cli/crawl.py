"""`topiccrawl crawl`: `scrapy crawl topic` from any folder, with an option for each argument."""

import argparse
import sys
from collections.abc import Iterable, Mapping, Sequence

from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options

HELP = "start a crawl, or resume it"
# Arguments that are lists, so that repeating their option adds to them.
LISTS = {"seed", "keywords", "exclude", "require", "examples", "search_url", "fields"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="*", metavar="URL", help="start URLs, like --seed")
    add_options(parser, Options.model_fields)
    parser.add_argument("-O", "--output", metavar="FILE", help="also write this run's kept pages, as to out.jsonl")


def run(arguments: argparse.Namespace) -> int:
    given = typed_options(vars(arguments) | {"seed": arguments.urls + arguments.seed}, Options.model_fields)
    return crawl(given, arguments.set, arguments.output)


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
    """The spider arguments that were given."""
    return {name: "\n".join(typed[name]) if name in LISTS else typed[name][-1] for name in names if typed[name]}


def crawl(given: Mapping[str, str], settings: Sequence[str], output: str | None = None) -> int:
    """Runs the spider in this process, and returns its exit status."""
    Options.parse(given)  # A mistake is told at once, before Scrapy loads.
    from scrapy.exceptions import UsageError
    from scrapy.utils.conf import feed_process_params_from_cli

    from topiccrawl.runner import crawl_here, own_settings

    all_settings = own_settings(dict(setting.split("=", 1) for setting in settings))
    if output:
        try:
            all_settings.set(
                "FEEDS", feed_process_params_from_cli(all_settings, [], overwrite_output=[output]), "cmdline"
            )
        except UsageError as mistake:
            raise ArgumentError({"--output": str(mistake)}) from None
    if sys.stderr.isatty():
        all_settings["EXTENSIONS"]["topiccrawl.cli.progress.ProgressBar"] = 1
        all_settings.setdict({"LOGSTATS_INTERVAL": 0, "LOG_DATEFORMAT": "%H:%M:%S"})
    error = crawl_here(given, all_settings)
    return error.exit_status if error else 0


def _setting(typed: str) -> str:
    if "=" not in typed:
        raise argparse.ArgumentTypeError(f"{typed!r} is not NAME=VALUE")
    return typed
