"""`topiccrawl rescore`: judges a stored crawl again."""

import argparse

from topiccrawl.cli.db_options import add_db_option
from topiccrawl.cli.display import say
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options

HELP = "judge a crawl's stored pages by other keywords or another threshold, with no request"
CHANGEABLE = ("keywords", "exclude", "require", "threshold", "scorer")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser, required=True)
    for name in CHANGEABLE:
        parser.add_argument(f"--{name}", help=str(Options.model_fields[name].description).partition(";")[0])
    parser.add_argument("--ignore", help="all the learned words to strike; an empty text restores them")
    parser.add_argument("--original", action="store_true", help="go back to the topic and threshold of the crawl")


def run(arguments: argparse.Namespace) -> int:
    from topiccrawl.operations.rescore import rescore

    given = {name: value for name in (*CHANGEABLE, "ignore") if (value := getattr(arguments, name)) is not None}
    if not (given or arguments.original) or not given.get("keywords", "left out").strip():
        raise ArgumentError(
            {"keywords": "give --keywords, --exclude, --require, --threshold, --scorer, --ignore or --original"}
        )
    result = rescore(arguments.db.expanduser(), given, original=arguments.original)
    say(f"Kept {result.kept:,} documents, where there were {result.kept_before:,}. Nothing was deleted.")
    if result.unsaved:
        say(f"{result.unsaved:,} pages were left out because they were not saved; a crawl with archive=all saves all.")
    return 0
