"""The options of the commands that read a stored crawl."""

import argparse
import sys
from datetime import date, datetime
from pathlib import Path
from typing import Any

from topiccrawl.api.crawl import Crawl
from topiccrawl.api.selection import Criteria
from topiccrawl.cli.display import printable
from topiccrawl.store.changes import Change
from topiccrawl.store.database import newest_crawl
from topiccrawl.store.search import Order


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
    parser.add_argument("--any", action="store_true", help="any of the words, best first, so that a question works")
    parser.add_argument("--site", default="", help="only this host and those under it")
    parser.add_argument("--after", type=day, metavar="DAY", help="published on or after YYYY-MM-DD")
    parser.add_argument("--before", type=day, metavar="DAY", help="published on or before YYYY-MM-DD")
    parser.add_argument("--undated", action="store_true", help="documents with no date pass --after and --before")
    parser.add_argument("--min-score", type=float, default=0.0, metavar="SCORE", help="from 0 to 1")
    parser.add_argument("--new", action="store_true", help="first stored since the last run began")
    parser.add_argument("--change", choices=[change.value for change in Change], help="since the last refresh began")
    parser.add_argument("--since", type=time, metavar="TIME", help="first stored since YYYY-MM-DD or an ISO 8601 time")
    parser.add_argument("--order", type=Order, choices=list(Order), default=Order.RELEVANCE)


def chosen_criteria(arguments: argparse.Namespace) -> dict[str, Any]:
    """The filters and the order that were given."""
    return {name: getattr(arguments, name) for name in Criteria.__annotations__}


def chosen_crawl(arguments: argparse.Namespace) -> Crawl:
    """The crawl that `--db` names, or else the newest, which is announced."""
    if not arguments.db:
        arguments.db = newest_crawl()
        print(f"Reading the newest crawl, {printable(str(arguments.db))}", file=sys.stderr)
    return Crawl(arguments.db)


def day(typed: str) -> date:
    """A date as ISO 8601 has it."""
    return time(typed).date()


def time(typed: str) -> datetime:
    """A date, or a date and a time, as ISO 8601 has them."""
    try:
        return datetime.fromisoformat(typed.strip().replace("/", "-"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{typed!r} is not a date like 2025-03-31") from None
