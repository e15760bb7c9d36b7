"""`topiccrawl export`: writes a crawl's documents to a file."""

import argparse
from pathlib import Path
from typing import get_args

from topiccrawl.api.selection import Language
from topiccrawl.cli.db_options import add_db_option, add_filters, add_json_option, chosen_crawl, chosen_criteria
from topiccrawl.cli.display import say, show_json

HELP = "write a crawl's documents, or those that match a query, to a file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "out", type=Path, metavar="OUT", help="a .csv, .xlsx or .jsonl file, a .zip of Markdown, or a .docx brief"
    )
    add_db_option(parser)
    add_filters(parser)
    parser.add_argument("--query", dest="named_query", default="", metavar="QUERY", help="the query, as an option")
    parser.add_argument("--language", choices=get_args(Language), help="of a brief; by default that of most headlines")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    out, query = arguments.out.expanduser(), " ".join([arguments.named_query, *arguments.query])
    count = chosen_crawl(arguments).export(out, query, language=arguments.language, **chosen_criteria(arguments))
    if arguments.json:
        show_json({"file": str(out), "documents": count})
    else:
        say(f"Wrote {count:,} documents to {out}")
    return 0
