"""`topiccrawl mark`: the user's verdict on pages."""

import argparse
from dataclasses import asdict

from topiccrawl.cli.db_options import add_db_option, add_json_option, chosen_crawl
from topiccrawl.cli.display import say, show_json

HELP = "say that pages are wanted or not; the other stored pages are judged again"
VERDICTS = {"yes": True, "no": False, "clear": None}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser, required=True)
    parser.add_argument("verdict", type=str.lower, choices=list(VERDICTS), help="clear takes a mark back")
    parser.add_argument("urls", nargs="+", metavar="URL")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    changes = chosen_crawl(arguments).mark(arguments.urls, VERDICTS[arguments.verdict])
    if arguments.json:
        show_json(asdict(changes))
    elif changes.pending:
        say("Saved. The running crawl has yet to apply it.")
    else:
        for heading, moved in (("Came in", changes.came_in), ("Went out", changes.went_out)):
            say(f"{heading}: {len(moved):,}", "bold")
            for page in moved:
                say(f"  {page.title}  {page.url}")
        for url in changes.to_fetch:
            say(f"Nothing was saved of {url}. The crawl fetches it when it runs, even on a spent budget.")
    return 0
