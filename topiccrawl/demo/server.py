"""Serves the demo site on a loopback port."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from topiccrawl.demo.site import LiveSite

HOST = "127.0.0.1"


@contextmanager
def serve_site(port: int = 0) -> Iterator[str]:
    """Serves the site while the block runs, and gives its origin."""
    site = LiveSite()

    class Handler(BaseHTTPRequestHandler):
        def handle(self) -> None:
            with suppress(ConnectionError):  # An interrupted crawl hangs up.
                super().handle()

        def do_GET(self) -> None:
            if (text := site.get(self.path)) is None:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            body = text.encode()
            self.send_response(HTTPStatus.OK)
            kind = {"css": "text/css", "txt": "text/plain"}.get(self.path.rpartition(".")[2], "text/html")
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """Leaves the terminal to the crawl."""

    with ThreadingHTTPServer((HOST, port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()
