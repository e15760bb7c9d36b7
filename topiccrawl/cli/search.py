"""`topiccrawl search`: finds documents in a stored crawl."""

import argparse

from rich.console import Console
from rich.text import Text

from topiccrawl.api.selection import PAGE_SIZE, Marked, Results
from topiccrawl.cli.db_options import add_db_option, add_filters, add_json_option, chosen_crawl, chosen_criteria
from topiccrawl.cli.display import say, show_json
from topiccrawl.text.printable import printable

HELP = "search a crawl's documents"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser)
    add_filters(parser)
    parser.add_argument("--page", type=int, default=1, metavar="N", help=f"which {PAGE_SIZE} hits to show")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    results = chosen_crawl(arguments).search(
        " ".join(arguments.query), page=arguments.page, **chosen_criteria(arguments)
    )
    if arguments.json:
        show_json(results.as_json())
    else:
        _show(results, (arguments.page - 1) * PAGE_SIZE)
    return 0


def _show(results: Results, before: int) -> None:
    console = Console()
    for number, hit in enumerate(results.hits, before + 1):
        console.print(Text.assemble(f"{number}. ", _highlighted(hit.title), style="bold"))
        facts = (hit.url, hit.published, f"score {hit.score:.2f}", "gone" if hit.gone else hit.change)
        say("   " + "  ".join(fact for fact in facts if fact), "dim")
        console.print(Text.assemble("   ", _highlighted(hit.snippet)), end="\n\n")
    shown = before + len(results.hits)
    if not results.hits:
        say(
            f"That page is past the {results.total:,} hits."
            if results.total
            else "No document matches. --any asks for only one of the words."
        )
    else:
        more = f"; --page {shown // PAGE_SIZE + 1} shows more" if shown < results.total else ""
        say(f"Hits {before + 1} to {shown} of {results.total:,}{more}")
    if results.undated:
        say(f"Left out for having no date: {results.undated:,}; --undated includes them")


def _highlighted(marked: Marked) -> Text:
    return Text.assemble(*((printable(piece), "bold red" if found else "") for piece, found in marked.pieces()))
