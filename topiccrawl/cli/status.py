"""`topiccrawl status`: how a stored crawl stands."""

import argparse
import json
from contextlib import closing
from dataclasses import asdict

from topiccrawl.cli.display import say, show_table
from topiccrawl.cli.stored import add_db_option, chosen_crawl
from topiccrawl.store.database import is_running, open_readonly, storage_errors
from topiccrawl.store.status import Status, read_status

HELP = "show a crawl's counts, hosts and harvest rate"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object, for programs")


def run(arguments: argparse.Namespace) -> int:
    path = chosen_crawl(arguments)
    with storage_errors(path), closing(open_readonly(path)) as connection:
        connection.execute("BEGIN")  # One snapshot, so that the counts of a running crawl agree.
        status = read_status(connection)
    running = is_running(path)
    if arguments.json:
        print(json.dumps({"db": str(path.absolute()), "running": running, **asdict(status)}, indent=2))
    else:
        _show(status, running=running)
    return 0


def _show(status: Status, *, running: bool) -> None:
    topic = ", ".join(status.keywords) or "not known yet"
    budget = f"a budget of {status.budget:,}" if status.budget else "no limit"
    say(f"Topic{' (inferred)' if status.inferred else ''}: {topic}", "bold")
    say(f"Fetched {status.fetched:,} pages with {budget}: {status.on_topic:,} on topic, {status.kept:,} kept")
    say(f"Harvest rate: {status.harvest_rate:.2f}")
    say("Running" if running else f"Stopped: {status.stopped or 'cut short; the same command resumes it'}")
    show_table(
        ("State", "Reason", "URLs"),
        (
            (state, reason, count)
            for state, total in status.states.items()
            if total
            for reason, count in status.reasons.get(state, {"": total}).items()
        ),
    )
    show_table(
        ("Host", "Fetched", "On topic", "Harvest rate"),
        ((host.host, host.fetched, host.on_topic, host.on_topic / host.fetched) for host in status.hosts),
    )
    if status.host_count > len(status.hosts):
        say(f"These are the best {len(status.hosts)} of {status.host_count:,} hosts.")
