"""`topiccrawl marks`: the verdicts that the user has given."""

import argparse
from dataclasses import asdict

from topiccrawl.cli.db_options import add_db_option, add_json_option, chosen_crawl
from topiccrawl.cli.display import say, show_json, show_table

HELP = "list the marks, the newest first"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    marks = chosen_crawl(arguments).marks()
    if arguments.json:
        show_json({"marks": [asdict(mark) for mark in marks]})
    elif marks:
        show_table(("Mark", "Title", "URL"), (("yes" if m.verdict else "no", m.title, m.url) for m in marks))
    else:
        say("No page is marked.")
    return 0
