"""`topiccrawl rescore`: judges a stored crawl again."""

import argparse
from dataclasses import asdict

from topiccrawl.api.editing import OF_TOPIC
from topiccrawl.cli.db_options import add_db_option, add_json_option, chosen_crawl
from topiccrawl.cli.display import say, show_json
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options

HELP = "judge a crawl's stored pages by other keywords or another threshold, with no request"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser, required=True)
    for name in OF_TOPIC:
        field = Options.model_fields.get(name)
        about = str(field.description) if field else "all the learned words to strike, or an empty text to restore them"
        parser.add_argument(f"--{name}", help=about.partition(";")[0])
    parser.add_argument("--version", type=int, metavar="N", help="go back to one that `topiccrawl topic` lists")
    parser.add_argument("--original", dest="version", action="store_const", const=0, help="go back to the first topic")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    given = {name: value for name in OF_TOPIC if (value := getattr(arguments, name)) is not None}
    if not given and arguments.version is None:
        raise ArgumentError({"keywords": f"give --{', --'.join(OF_TOPIC)}, --version or --original"})
    crawl = chosen_crawl(arguments)
    result = crawl.rescore(version=arguments.version, **given)
    if arguments.json:
        show_json(asdict(result))
        return 0
    kept = crawl.status().kept
    before = kept - len(result.came_in) + len(result.went_out)
    say(f"Kept {kept:,} documents, where there were {before:,}. Nothing was deleted.")
    if result.unsaved:
        say(f"{result.unsaved:,} pages were left out because they were not saved; a crawl with archive=all saves all.")
    return 0
