"""`topiccrawl serve`: the web app over a folder of crawls."""

import argparse
import os
import re
import secrets
import socket
from ipaddress import ip_address
from pathlib import Path

from topiccrawl.api.locations import data_folder
from topiccrawl.cli.display import say
from topiccrawl.errors import ArgumentError, CrawlError

HELP = "open the web app, to start, watch, search and export crawls"
TOKEN = re.compile(r"[\w-]{12,}", re.ASCII)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dir", type=Path, help="the folder of crawls; by default crawls/")
    parser.add_argument("--host", default="127.0.0.1", help="any but a loopback address needs a token")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: 8000)")
    parser.add_argument("--token", help="by default the TOPICCRAWL_TOKEN variable, or a new one where one is needed")
    parser.add_argument("--allow-private", action="store_true", help="with a token, still admit private start URLs")


def run(arguments: argparse.Namespace) -> int:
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
    return 0


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CrawlError(f"cannot listen at {host}, port {port}: {error}; try another --port") from None
