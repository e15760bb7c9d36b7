"""The `--db` option of the commands that read a stored crawl."""

import argparse
import sys
from pathlib import Path

from topiccrawl.cli.display import printable
from topiccrawl.store.database import newest_crawl


def add_db_option(parser: argparse.ArgumentParser) -> None:
    """Lets the user name a crawl's file."""
    parser.add_argument("--db", type=Path, metavar="FILE", help="the crawl's file; by default the newest in crawls/")


def chosen_crawl(arguments: argparse.Namespace) -> Path:
    """The file that `--db` names, or else the newest crawl, which is announced."""
    if arguments.db:
        return Path(arguments.db).expanduser()
    path = newest_crawl()
    print(f"Reading the newest crawl, {printable(str(path))}", file=sys.stderr)
    return path
