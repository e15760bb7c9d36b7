"""`topiccrawl topic`: what a crawl looks for, and what it looked for before."""

import argparse

from topiccrawl.cli.db_options import add_db_option, add_json_option, chosen_crawl
from topiccrawl.cli.display import say, show_json

HELP = "show a crawl's topic, and the earlier ones that a rescore can go back to"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    topic = chosen_crawl(arguments).topic()
    if arguments.json:
        show_json(topic)
        return 0
    for version, values in [*enumerate(topic.pop("earlier")), (None, topic)]:
        say("Now" if version is None else f"Version {version}", "bold")
        for name, value in values.items():
            if value != "":
                say(f"  {name}: {value}")
    return 0
