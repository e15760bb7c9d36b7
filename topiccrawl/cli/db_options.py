"""The options of the commands that read a stored crawl."""

import argparse
import sys
from pathlib import Path
from typing import Any

from topiccrawl.api.crawl import Crawl
from topiccrawl.api.locations import newest_crawl
from topiccrawl.api.selection import Criteria
from topiccrawl.text.printable import printable


def add_db_option(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    """Lets the user name a crawl's file. A command that writes requires it."""
    default = "" if required else "; by default the newest in crawls/"
    parser.add_argument("--db", type=Path, required=required, metavar="FILE", help=f"the crawl's file{default}")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    """Lets a program ask for JSON."""
    parser.add_argument("--json", action="store_true", help="print one JSON object, for programs")


def add_filters(parser: argparse.ArgumentParser) -> None:
    """Adds the query, the filters and the order."""
    parser.add_argument("query", nargs="*", metavar="QUERY", help='words, with OR, -word and "an exact phrase"')
    for name, field in Criteria.model_fields.items():
        action = "store_true" if field.annotation is bool else "store"
        parser.add_argument(f"--{name.replace('_', '-')}", action=action, default="", help=field.description)


def chosen_criteria(arguments: argparse.Namespace) -> dict[str, Any]:
    """The filters and the order that were given."""
    return {name: getattr(arguments, name) for name in Criteria.model_fields}


def chosen_crawl(arguments: argparse.Namespace) -> Crawl:
    """The crawl that `--db` names, or else the newest, which is announced."""
    if not arguments.db:
        arguments.db = newest_crawl()
        print(f"Reading the newest crawl, {printable(str(arguments.db))}", file=sys.stderr)
    return Crawl(arguments.db)
