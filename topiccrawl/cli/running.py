"""Commands that start, stop and delete a crawl."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from topiccrawl.api.crawl import Crawl
from topiccrawl.api.foreground import run_crawl
from topiccrawl.api.rerank import reranked
from topiccrawl.cli.display import say, show_json, show_table
from topiccrawl.cli.options import (
    JOB,
    JSON,
    NAMED_DB,
    chosen_crawl,
    chosen_job,
    command,
    crawl_options,
    option,
    typed_options,
)
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options

ARGUMENTS = ("search_url", "keywords", "exclude", "require", "threshold", "scorer")


@command(
    option("urls", nargs="*", metavar="URL", help="start URLs, like --seed"),
    *crawl_options(Options.model_fields),
    option("-O", "--output", metavar="FILE", help="also write this run's kept pages, as to out.jsonl"),
)
def crawl(arguments: Namespace) -> int:
    """Start a crawl, or resume it."""
    given = typed_options(vars(arguments) | {"seed": arguments.urls + arguments.seed}, Options.model_fields)
    return run_crawl(given, arguments.set, arguments.output)


@command(NAMED_DB)
def pause(arguments: Namespace) -> None:
    """Stop a running crawl once its requests have ended; `crawl --db FILE` resumes it."""
    say(f"The crawl is {chosen_crawl(arguments).pause().phase}.")


@command(
    option("--db", type=Path, metavar="FILE", help="the crawl whose file, log and archive are deleted"),
    *JOB,
    option("--force", action="store_true", help="also if URLs wait, or results are in no file yet"),
)
def delete(arguments: Namespace) -> None:
    """Delete a crawl's files, or a finished job's keys from Redis."""
    if arguments.db and (arguments.job or arguments.redis):
        raise ArgumentError({"--db": "give it to delete a file, or --job to delete a job on Redis, but not both"})
    if arguments.db:
        chosen_crawl(arguments).delete()
        say(f"Deleted {arguments.db}")
    else:
        say(f"Deleted {chosen_job(arguments).delete(force=arguments.force):,} keys")


@command(*JOB, NAMED_DB)
def collect(arguments: Namespace) -> None:
    """Write a shared crawl into a file as its results come, until it is over."""
    path = arguments.db.expanduser()
    chosen_job(arguments).collect(path)
    kept = Crawl(path).status().kept
    say(f"The job is over, and its {kept:,} documents are in {path}")


@command(option("query", nargs="+", metavar="QUERY"), *crawl_options(ARGUMENTS), JSON)
def rerank(arguments: Namespace) -> int:
    """Fetch search engines' hits, and put them in order of relevance."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "hits.db")
        given = typed_options(vars(arguments), ARGUMENTS)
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
