"""`topiccrawl show`: one stored document."""

import argparse
from pathlib import Path

from topiccrawl.cli.db_options import add_db_option, add_json_option, chosen_crawl
from topiccrawl.cli.display import say, show_json
from topiccrawl.errors import CrawlError

HELP = "print a document as Markdown, or save its archived original"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("page", metavar="URL", help="one of its addresses, or a hit's id")
    add_db_option(parser)
    parser.add_argument("--original", type=Path, metavar="FILE", help="write the archived response's body there")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    crawl, page = chosen_crawl(arguments), int(arguments.page) if arguments.page.isdecimal() else arguments.page
    if arguments.original:
        try:
            arguments.original.expanduser().write_bytes(next(iter(crawl.originals(page).values())).body)
        except OSError as error:
            raise CrawlError(f"cannot write {arguments.original}: {error.strerror}") from None
    elif arguments.json:
        show_json(crawl.document(page))
    else:
        document = crawl.document(page)
        for line in f"# {document['title']}\n\n{document['markdown']}".split("\n"):
            say(line.expandtabs())
    return 0
