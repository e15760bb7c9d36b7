"""`topiccrawl rerank`: search engines' hits, in the order of their real content."""

import argparse
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from topiccrawl.api.foreground import run_crawl
from topiccrawl.api.rerank import reranked
from topiccrawl.cli import crawl
from topiccrawl.cli.db_options import add_json_option
from topiccrawl.cli.display import show_json, show_table
from topiccrawl.options import Options

HELP = "fetch search engines' hits, and put them in order of relevance"
ARGUMENTS = ("search_url", "keywords", "exclude", "require", "threshold", "scorer")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY")
    crawl.add_options(parser, ARGUMENTS)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    with TemporaryDirectory() as folder:
        path = Path(folder, "hits.db")
        given = crawl.typed_options(vars(arguments), ARGUMENTS)
        given |= {"query": " ".join(arguments.query), "max_depth": "0", "max_pages": "0", "db": str(path)}
        if status := run_crawl(given, ["LOG_LEVEL=WARNING", *arguments.set]):
            return status
        hits = reranked(path, Options.parse(given).threshold)
    good, dropped = [hit for hit in hits if not hit.dropped], [hit for hit in hits if hit.dropped]
    if arguments.json:
        show_json({"hits": [asdict(hit) for hit in good], "dropped": [asdict(hit) for hit in dropped]})
        return 0
    rows = ((now, hit.was, hit.score or 0.0, hit.title, hit.url) for now, hit in enumerate(good, 1))
    show_table(("Now", "Was", "Score", "Title", "URL"), rows)
    show_table(("Was", "Dropped", "URL"), ((hit.was, hit.dropped or "", hit.url) for hit in dropped))
    return 0
