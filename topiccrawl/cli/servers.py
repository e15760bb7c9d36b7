"""Commands that serve a folder of crawls."""

import os
import re
import secrets
import socket
from argparse import Namespace
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path

from topiccrawl.api.crawl import data_folder
from topiccrawl.cli.display import say
from topiccrawl.cli.options import command, option
from topiccrawl.errors import ArgumentError, CrawlError

TOKEN = re.compile(r"[\w-]{12,}", re.ASCII)


@command(
    option("--dir", type=Path, help="the folder of crawls; by default crawls/"),
    option("--host", default="127.0.0.1", help="any but a loopback address needs a token"),
    option("--port", type=int, default=8000, help="0 takes a free one (default: 8000)"),
    option("--token", help="by default the TOPICCRAWL_TOKEN variable, or a new one where one is needed"),
    option("--allow-private", action="store_true", help="with a token, still admit private start URLs"),
)
def serve(arguments: Namespace) -> None:
    """Open the web app, to start, watch, search and export crawls."""
    import uvicorn

    from topiccrawl.serving.feed_tokens import stored_feed_key
    from topiccrawl.web.app import create_app

    token = arguments.token or os.environ.get("TOPICCRAWL_TOKEN", "")
    if token and not TOKEN.fullmatch(token):
        raise ArgumentError({"--token": "use 12 or more ASCII letters, digits, '-' and '_'"})
    folder = (arguments.dir or data_folder()).expanduser().absolute()
    with _listen(arguments.host, arguments.port) as listener:
        address, port = listener.getsockname()[:2]
        feed_key = token
        if not (token or ip_address(address).is_loopback):
            token, feed_key = secrets.token_urlsafe(24), stored_feed_key(folder)
        host = f"[{address}]" if ":" in address else address
        say(f"Serving {folder} at http://{host}:{port}/{f'?token={token}' if token else ''}", "bold")
        say("Ctrl-C stops the server. Running crawls go on.")
        app = create_app(folder, token=token, feed_key=feed_key, allow_private=arguments.allow_private or not token)
        # An access log would hold the token.
        uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])


@command(
    option("--dir", type=Path, help="the folder of crawls; by default crawls/"),
    option("--allow-private", action="store_true", help="admit private and loopback start URLs"),
)
def mcp(arguments: Namespace) -> None:
    """Serve crawls to an AI agent, by MCP on standard input and output."""
    if not find_spec("mcp"):
        raise CrawlError("the MCP server needs its extra: pip install 'topiccrawl[mcp]'")
    from topiccrawl.mcp.server import create_server
    from topiccrawl.serving.folder import Folder

    path = (arguments.dir or data_folder()).expanduser().absolute()
    create_server(Folder(path, allow_private=arguments.allow_private)).run("stdio")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CrawlError(f"cannot listen at {host}, port {port}: {error}; try another --port") from None
