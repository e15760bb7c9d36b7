"""Commands that read a crawl's documents."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from rich.console import Console
from rich.text import Text

from topiccrawl.api.documents import Explanation
from topiccrawl.api.selection import PAGE_SIZE, SIZE, Language, Marked, Results
from topiccrawl.cli.display import say, show_json, show_table
from topiccrawl.cli.options import CRITERIA, DB, JSON, chosen_crawl, chosen_criteria, command, option
from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.text.printable import printable


@command(
    DB, *CRITERIA, option("--page", type=int, default=1, metavar="N", help=f"which {PAGE_SIZE} hits to show"), JSON
)
def search(arguments: Namespace) -> None:
    """Search a crawl's documents."""
    results = chosen_crawl(arguments).search(
        " ".join(arguments.query), page=arguments.page, **chosen_criteria(arguments)
    )
    if arguments.json:
        show_json(results.as_json())
    else:
        _show_search(results, (arguments.page - 1) * PAGE_SIZE)


@command(
    option("page", metavar="URL", help="one of its addresses, or a hit's id"),
    DB,
    option("--original", type=Path, metavar="FILE", help="write the archived response's body to a new file"),
    JSON,
)
def show(arguments: Namespace) -> None:
    """Print a document as Markdown, or save its archived original."""
    crawl, page = chosen_crawl(arguments), int(arguments.page) if arguments.page.isdecimal() else arguments.page
    if arguments.original:
        body = next(iter(crawl.originals(page).values())).body
        try:
            with arguments.original.expanduser().open("xb") as file:
                file.write(body)
        except OSError as error:
            raise CrawlError(f"cannot write {arguments.original}: {error.strerror}") from None
    elif arguments.json:
        show_json(crawl.document(page))
    else:
        document = crawl.document(page)
        for line in f"# {document['title']}\n\n{document['markdown']}".split("\n"):
            say(line.expandtabs())


@command(option("url", metavar="URL"), DB, JSON)
def why(arguments: Namespace) -> None:
    """Explain why a page was kept, or why it is missing."""
    try:
        explanation = chosen_crawl(arguments).why(arguments.url)
    except ArgumentError as error:  # its exit status is 1
        raise CrawlError(error.problems["url"]) from None
    if arguments.json:
        show_json(asdict(explanation))
    else:
        _show_why(explanation)


@command(
    option("out", type=Path, metavar="OUT", help="a .csv, .xlsx or .jsonl file, a .zip of Markdown, or a .docx brief"),
    DB,
    *CRITERIA,
    option("--query", dest="named_query", default="", metavar="QUERY", help="the query, as an option"),
    option("--language", choices=get_args(Language), help="of labels and headers; by default that of most headlines"),
    option("--title", default="", help="of a brief"),
    option("--passages", action="store_true", help="a line for each passage; with --since, only what has changed"),
    option("--size", type=int, default=SIZE, metavar="N", help=f"the most characters of a passage; {SIZE} by default"),
    JSON,
)
def export(arguments: Namespace) -> None:
    """Write a crawl's documents, or those that match a query, to a file."""
    out, query = arguments.out.expanduser(), " ".join([arguments.named_query, *arguments.query])
    count = chosen_crawl(arguments).export(
        out,
        query,
        **{name: getattr(arguments, name) for name in ("language", "title", "passages", "size")},
        **chosen_criteria(arguments),
    )
    what = "passages" if arguments.passages else "documents"
    if arguments.json:
        show_json({"file": str(out), what: count})
    else:
        say(f"Wrote {count:,} {what} to {out}")


def _show_search(results: Results, before: int) -> None:
    console = Console()
    for number, hit in enumerate(results.hits, before + 1):
        console.print(Text.assemble(f"{number}. ", _highlighted(hit.title), style="bold"))
        facts = (
            hit.passage.url,
            " › ".join(hit.passage.headings),
            hit.published,
            f"score {hit.score:.2f}",
            "gone" if hit.gone else hit.change,
        )
        say("   " + "  ".join(fact for fact in facts if fact), "dim")
        console.print(Text.assemble("   ", _highlighted(hit.snippet)), end="\n\n")
    shown = before + len(results.hits)
    if not results.hits:
        say(
            f"That page is past the {results.total:,} hits."
            if results.total
            else "No document matches. --any asks for only one of several words; `status` shows what is kept."
        )
    else:
        more = f"; --page {shown // PAGE_SIZE + 1} shows more" if shown < results.total else ""
        say(f"Hits {before + 1} to {shown} of {results.total:,}{more}")
    if results.undated:
        say(f"Left out for having no date: {results.undated:,}; --undated includes them")


def _highlighted(marked: Marked) -> Text:
    return Text.assemble(*((printable(piece), "bold red" if found else "") for piece, found in marked.pieces()))


def _counted(terms: dict[str, int]) -> str:
    return ", ".join(f"{term} ×{count}" for term, count in terms.items())


def _show_why(explanation: Explanation) -> None:
    say(f"{explanation.url}: {explanation.reason or explanation.state}", "bold")
    say(explanation.message)
    if explanation.similar:
        say(f"The crawl knows a similar address: {explanation.similar}")
    if explanation.target:
        say()
        _show_why(explanation.target)
        return
    if explanation.score is not None:
        say(f"Terms found: {_counted(explanation.terms) or 'none'}")
    if explanation.related:
        say(f"Related words found (learned, or parts of keywords): {_counted(explanation.related)}")
    for address in explanation.addresses:
        say(f"Also at {address}")
    steps = ((step.url, step.anchor, step.reason or step.state) for step in explanation.path)
    show_table(("Path from the seed", "Link text", "Outcome"), steps)
