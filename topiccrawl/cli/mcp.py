"""`topiccrawl mcp`: an MCP server over a folder of crawls."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from topiccrawl.api.locations import data_folder
from topiccrawl.errors import CrawlError

HELP = "serve crawls to an AI agent, by MCP on standard input and output"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dir", type=Path, help="the folder of crawls; by default crawls/")
    parser.add_argument("--allow-private", action="store_true", help="admit private and loopback start URLs")


def run(arguments: argparse.Namespace) -> int:
    if not find_spec("mcp"):
        raise CrawlError("the MCP server needs its extra: pip install 'topiccrawl[mcp]'")
    from topiccrawl.mcp.server import create_server
    from topiccrawl.serving.folder import Folder

    path = (arguments.dir or data_folder()).expanduser().absolute()
    create_server(Folder(path, allow_private=arguments.allow_private)).run("stdio")
    return 0
