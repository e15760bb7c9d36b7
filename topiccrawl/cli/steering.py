"""Commands that correct a crawl: marks, and another topic."""

from argparse import Namespace
from dataclasses import asdict

from topiccrawl.api.editing import OF_TOPIC
from topiccrawl.cli.display import say, show_json, show_table
from topiccrawl.cli.options import DB, JSON, NAMED_DB, TOPIC_OPTIONS, chosen_crawl, command, option
from topiccrawl.errors import ArgumentError

VERDICTS = {"yes": True, "no": False, "clear": None}


@command(DB, option("--count", type=int, default=10, metavar="N", help="how many pages; 10 by default"), JSON)
def review(arguments: Namespace) -> None:
    """List the pages, kept or not, that are most worth a yes or a no."""
    pages = chosen_crawl(arguments).review(arguments.count)
    if arguments.json:
        show_json({"pages": [asdict(page) for page in pages]})
        return
    for page in pages:
        say(f"{page.title} ({'kept' if page.kept else 'not kept'}, {page.score:.2f})", "bold")
        say(page.url)
        say(page.summary)
        say()
    say("Answer with: topiccrawl mark --db FILE yes|no URL" if pages else "There is no page to ask about.")


@command(
    NAMED_DB,
    option("verdict", type=str.lower, choices=list(VERDICTS), help="clear takes a mark back"),
    option("urls", nargs="+", metavar="URL"),
    JSON,
)
def mark(arguments: Namespace) -> None:
    """Say that pages are wanted or not; the other stored pages are judged again."""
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


@command(DB, JSON)
def marks(arguments: Namespace) -> None:
    """List the marks, the newest first."""
    marks = chosen_crawl(arguments).marks()
    if arguments.json:
        show_json({"marks": [asdict(mark) for mark in marks]})
    elif marks:
        show_table(("Mark", "Title", "URL"), (("yes" if m.verdict else "no", m.title, m.url) for m in marks))
    else:
        say("No page is marked.")


@command(DB, JSON)
def topic(arguments: Namespace) -> None:
    """Show a crawl's topic, and the earlier ones that a rescore can go back to."""
    topic = chosen_crawl(arguments).topic()
    if arguments.json:
        show_json(topic)
        return
    for version, values in [*enumerate(topic.pop("earlier")), (None, topic)]:
        say("Now" if version is None else f"Version {version}", "bold")
        for name, value in values.items():
            if value != "":
                say(f"  {name}: {value}")


@command(
    NAMED_DB,
    *TOPIC_OPTIONS,
    option("--version", type=int, metavar="N", help="go back to one that `topiccrawl topic` lists"),
    option("--original", dest="version", action="store_const", const=0, help="go back to the first topic"),
    JSON,
)
def rescore(arguments: Namespace) -> None:
    """Judge a crawl's stored pages by other keywords or another threshold, with no request."""
    given = {name: value for name in OF_TOPIC if (value := getattr(arguments, name)) is not None}
    if not given and arguments.version is None:
        raise ArgumentError({"keywords": f"give --{', --'.join(OF_TOPIC)}, --version or --original"})
    crawl = chosen_crawl(arguments)
    result = crawl.rescore(version=arguments.version, **given)
    if arguments.json:
        show_json(asdict(result))
        return
    kept = crawl.status().kept
    before = kept - len(result.came_in) + len(result.went_out)
    say(f"Kept {kept:,} documents, where there were {before:,}. Nothing was deleted.")
    if result.unsaved:
        say(f"{result.unsaved:,} pages were left out because they were not saved; a crawl with archive=all saves all.")
