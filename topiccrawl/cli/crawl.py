"""`topiccrawl crawl`: `scrapy crawl topic` from any folder, with an option for each argument."""

import argparse
import os
import sys
from collections.abc import Iterable, Mapping, Sequence

from topiccrawl.options import Options

HELP = "start a crawl, or resume it"
SETTINGS_MODULE = "topiccrawl.settings"
# Arguments that are lists, so that repeating their option adds to them.
LISTS = {"seed", "keywords", "exclude", "require", "examples", "search_url"}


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
    command = ["scrapy", "crawl", "topic"]
    for name, value in given.items():
        command += ["-a", f"{name}={value}"]
    command += [f"--set={setting}" for setting in settings]
    if output:
        command.append(f"--overwrite-output={output}")
    return _execute(command)


def _setting(typed: str) -> str:
    if "=" not in typed:
        raise argparse.ArgumentTypeError(f"{typed!r} is not NAME=VALUE")
    return typed


def _execute(command: list[str]) -> int:
    from scrapy.cmdline import execute
    from scrapy.utils.project import get_project_settings

    os.environ["SCRAPY_SETTINGS_MODULE"] = SETTINGS_MODULE
    settings = get_project_settings()
    settings.set("LOG_FORMAT", "%(asctime)s %(levelname)s: %(message)s")
    if sys.stderr.isatty():
        settings["EXTENSIONS"]["topiccrawl.cli.progress.ProgressBar"] = 1
        settings.setdict({"LOGSTATS_INTERVAL": 0, "LOG_DATEFORMAT": "%H:%M:%S"})
    try:
        execute(command, settings)
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0
