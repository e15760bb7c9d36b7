"""`topiccrawl review`: the pages whose verdict would teach the most."""

import argparse
from dataclasses import asdict

from topiccrawl.cli.db_options import add_db_option, add_json_option, chosen_crawl
from topiccrawl.cli.display import say, show_json

HELP = "list the pages, kept or not, that are most worth a yes or a no"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser)
    parser.add_argument("--count", type=int, default=10, metavar="N", help="how many pages; 10 by default")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    pages = chosen_crawl(arguments).review(arguments.count)
    if arguments.json:
        show_json({"pages": [asdict(page) for page in pages]})
        return 0
    for page in pages:
        say(f"{page.title} ({'kept' if page.kept else 'not kept'}, {page.score:.2f})", "bold")
        say(page.url)
        say(page.summary)
        say()
    say("Answer with: topiccrawl mark --db FILE yes|no URL" if pages else "There is no page to ask about.")
    return 0
