"""Commands that keep watch: what has changed, and when to look again."""

import logging
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from topiccrawl.api.crawl import data_folder
from topiccrawl.cli.display import say, show_json
from topiccrawl.cli.options import DB, JSON, NAMED_DB, chosen_crawl, command, crawl_options, option
from topiccrawl.errors import CrawlError
from topiccrawl.records import Change
from topiccrawl.words import local_time, refresh_in_words


@command(
    DB,
    option("--since", metavar="TIME", help="a day or an ISO 8601 time; by default the start of the last refresh"),
    option("--until", metavar="TIME", help="a day, which is included, or a time"),
    JSON,
)
def changes(arguments: Namespace) -> None:
    """Show the documents that were added, changed, moved or withdrawn, with the lines that differ."""
    crawl = chosen_crawl(arguments)
    found = crawl.changes(arguments.since, arguments.until)
    if arguments.json:
        show_json({"changes": [asdict(change) for change in found]})
        return
    for each in found:
        say(f"{each.change.capitalize()}: {each.title}", "bold")
        say(f"  {each.url}  {local_time(each.at)}{f'  (was at {each.old_url})' if each.old_url else ''}", "dim")
        for sign, style, lines in (("-", "red", each.removed), ("+", "green", each.added)):
            for line in lines if each.change is Change.CHANGED else ():
                say(f"  {sign} {line}", style)
    if arguments.since or arguments.until:
        say(f"Documents with a change in this period: {len(found):,}")
    elif (status := crawl.status()).changes:
        say(refresh_in_words(status.changes, finished=not status.running and status.phase != "paused"))
    else:
        say("This crawl has not been refreshed yet; `topiccrawl crawl --refresh --db FILE` does that.")


@command(
    NAMED_DB,
    option("--every", help="6h, 1d, or a cron expression in local time; none ends it"),
    option("--notify", nargs="*", metavar="URL", help="Apprise URLs for this crawl's news; with no URL, it has none"),
    option("--test", action="store_true", help="send a test message"),
    JSON,
)
def schedule(arguments: Namespace) -> int:
    """Show or set when a crawl is refreshed, and where its news is sent."""
    crawl = chosen_crawl(arguments)
    now = crawl.schedule(every=arguments.every, notify=arguments.notify)
    now = crawl.test_message() if arguments.test else now
    if arguments.json:
        show_json(asdict(now))
    else:
        say(f"Every {now.every}; next at {local_time(now.next_run)}" if now.next_run else "No refresh is scheduled.")
        if now.notify:
            say(f"Messages go to: {', '.join(now.notify)}")
        if now.sent_at:
            say(f"The last message, {local_time(now.sent_at)}: {now.unsent or 'sent'}")
    return int(arguments.test and bool(now.unsent))


@command(
    option("--dir", type=Path, help="the folder of crawls; by default crawls/"),
    option("--once", action="store_true", help="refresh those that are due now, and exit"),
    *crawl_options(()),
)
def watch(arguments: Namespace) -> int:
    """Refresh a folder's crawls when their `every` says so."""
    from topiccrawl.serving.folder import Folder
    from topiccrawl.serving.watcher import Watcher

    folder = Folder((arguments.dir or data_folder()).expanduser().absolute(), allow_private=True)
    if not folder.path.is_dir():
        raise CrawlError(f"there is no folder {folder.path}; name the one that holds the crawls with --dir")
    logging.basicConfig(format="%(asctime)s %(levelname)s: %(message)s", level=logging.INFO)
    times = {crawl.name: time for crawl in folder.crawls() if (time := crawl.schedule().next_run)}
    for name, time in times.items():
        say(f"{name}: due at {local_time(time)}")
    if not times:
        say(f"No crawl in {folder.path} has a schedule; `topiccrawl schedule --db FILE --every 1d` gives it one.")
    watcher = Watcher(folder, dict(setting.split("=", 1) for setting in arguments.set))
    watcher.run(once=arguments.once)
    return int(bool(watcher.failures))
