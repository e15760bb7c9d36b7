"""The registry of commands, and the options that several of them have."""

import logging
import os
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topiccrawl.api.crawl import Crawl, newest_crawl
from topiccrawl.api.editing import OF_TOPIC
from topiccrawl.api.selection import Criteria
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options, Trait, arguments_with
from topiccrawl.text.printable import printable

if TYPE_CHECKING:
    from topiccrawl.api.shared import SharedJob

Option = tuple[tuple[str, ...], dict[str, Any]]  # what `add_argument` takes
Run = Callable[[Namespace], int | None]  # it imports Scrapy and other slow libraries itself

COMMANDS: dict[str, tuple[Run, tuple[Option, ...]]] = {}


def command(*options: Option) -> Callable[[Run], Run]:
    """Makes a function the command of its name. Its docstring is its help."""
    return lambda run: COMMANDS.setdefault(run.__name__, (run, options))[0]


def option(*names: str, **settings: Any) -> Option:
    """One option of a command."""
    return names, settings


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


DB = option("--db", type=Path, metavar="FILE", help="the crawl's file; by default the newest in crawls/")
NAMED_DB = option("--db", type=Path, metavar="FILE", required=True, help="the crawl's file")  # for one that writes
JSON = option("--json", action="store_true", help="print one JSON object, for programs")
JOB = (
    option("--redis", metavar="URL", help="the Redis server; by default the REDIS_URL variable"),
    option("--job", help="the shared crawl's name"),
)
CRITERIA = [option("query", nargs="*", metavar="QUERY", help='words, with OR, -word and "an exact phrase"')] + [
    option(
        _flag(name), action="store_true" if field.annotation is bool else "store", default="", help=field.description
    )
    for name, field in Criteria.model_fields.items()
]
_ABOUT = {name: str(field.description).partition(";")[0] for name, field in Options.model_fields.items()}
TOPIC_OPTIONS = [option(_flag(name), help=_ABOUT.get(name, "all the learned words to strike")) for name in OF_TOPIC]


def crawl_options(names: Iterable[str]) -> Iterable[Option]:
    """An option for each of these spider arguments, and one for settings."""
    for name in names:
        field = Options.model_fields[name]
        about = f"{field.description}{f' (default: {field.default})' if field.default else ''}".replace("%", "%%")
        alone = {"nargs": "?", "const": "1"} if field.annotation is bool else {}
        yield option(_flag(name), action="append", default=[], help=about, **alone)
    about = "a Scrapy setting, such as DOWNLOAD_DELAY=2; may be repeated"
    yield option("-s", "--set", action="append", default=[], type=_setting, metavar="NAME=VALUE", help=about)


def typed_options(typed: Mapping[str, list[str]], names: Iterable[str]) -> dict[str, str]:
    """The spider arguments that were given. Repeating the option of a list adds to it."""
    lists = arguments_with(Trait.LIST)
    return {name: "\n".join(typed[name]) if name in lists else typed[name][-1] for name in names if typed[name]}


def chosen_criteria(arguments: Namespace) -> dict[str, Any]:
    """The filters and the order that were given."""
    return {name: getattr(arguments, name) for name in Criteria.model_fields}


def chosen_crawl(arguments: Namespace) -> Crawl:
    """The crawl that `--db` names, or else the newest, which is announced."""
    if not arguments.db:
        arguments.db = newest_crawl()
        print(f"Reading the newest crawl, {printable(str(arguments.db))}", file=sys.stderr)
    return Crawl(arguments.db)


def chosen_job(arguments: Namespace) -> "SharedJob":
    """The job that the options name."""
    from topiccrawl.api.shared import SharedJob

    url = arguments.redis or os.environ.get("REDIS_URL")
    if missing := [name for name, value in (("redis", url), ("job", arguments.job)) if not value]:
        raise ArgumentError({f"--{name}": "it is needed to name a shared job" for name in missing})
    logging.basicConfig(format="%(asctime)s %(levelname)s: %(message)s", level=logging.INFO)
    return SharedJob(str(url), arguments.job)


def _setting(typed: str) -> str:
    if "=" not in typed:
        raise ArgumentTypeError(f"{typed!r} is not NAME=VALUE")
    return typed
