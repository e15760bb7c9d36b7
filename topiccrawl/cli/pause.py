"""`topiccrawl pause`: stops a crawl that another process runs."""

import argparse

from topiccrawl.cli.db_options import add_db_option, chosen_crawl
from topiccrawl.cli.display import say

HELP = "stop a running crawl once its requests have ended; `crawl --db FILE` resumes it"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser, required=True)


def run(arguments: argparse.Namespace) -> int:
    say(f"The crawl is {chosen_crawl(arguments).pause().phase}.")
    return 0
