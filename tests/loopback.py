"""A scriptable site on a loopback address, which logs what it is asked for."""

import contextlib
import datetime
import html
import ipaddress
import random
import socketserver
import ssl
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from itertools import pairwise

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

# Sample pages draw their sentences from these words, so that no two are near-copies.
SUBJECTS = {
    "volcano": "lava crater magma ash vent basalt summit plume tremor caldera pumice slope fissure sulphur",
    "bakery": "flour yeast oven crust dough loaf butter sugar pastry rye starter crumb glaze almond",
    "chess": "bishop knight gambit pawn castle opening clock board tournament rook endgame queen draw rating",
}
XML = {"Content-Type": "application/xml"}
VERBS = "follows changes covers reveals joins outlasts precedes hides shapes meets replaces surrounds"
ADJECTIVES = "early narrow heavy quiet northern pale sudden ancient broad second distant warm uneven familiar"


@dataclass
class Reply:
    body: str | bytes | Iterator[bytes] = ""  # pieces come one after each delay
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0

    def headers_for(self, path):
        return {"Content-Type": f"text/{'plain' if path.endswith('.txt') else 'html'}; charset=utf-8"} | self.headers


@dataclass
class Visit:
    path: str
    headers: dict[str, str]
    arrived: float


def prose(subject, name, sentences=9):
    """Paragraphs about `subject` that are the same for one `name`, and unlike those of any other."""
    pick = random.Random(f"{subject} {name}").choice
    nouns, verbs, adjectives = SUBJECTS[subject].split(), VERBS.split(), ADJECTIVES.split()
    lines = [
        f"The {pick(adjectives)} {pick(nouns)} of the {subject if number % 2 == 0 else pick(nouns)} {pick(verbs)} "
        f"a {pick(adjectives)} {pick(nouns)}, and {pick(nouns)} {pick(verbs)} {pick(nouns)} in the end."
        for number in range(sentences)
    ]
    return [" ".join(lines[start : start + 3]) for start in range(0, sentences, 3)]


def anchors(links):
    """List items for `links`: addresses, or a mapping from addresses to their anchors."""
    named = links if isinstance(links, dict) else dict.fromkeys(links, "More")
    return "".join(f'<li><a href="{html.escape(url)}">{html.escape(text)}</a></li>' for url, text in named.items())


def page(title, paragraphs=(), links=(), head="", navigation=()):
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{html.escape(title)}</title>{head}</head><body>'
        f"<nav><ul>{anchors(navigation)}</ul></nav><article><h1>{html.escape(title)}</h1>{body}</article>"
        f"<div><ul>{anchors(links)}</ul></div></body></html>"
    )


def article(subject, name, links=(), **parts):
    return page(f"Notes on the {subject}, number {name.strip('/')}", prose(subject, name), links, **parts)


def sitemap(urls, root="urlset", entry="url"):
    return f"<{root}>{''.join(f'<{entry}><loc>{url}</loc></{entry}>' for url in urls)}</{root}>"


def least_gap(times):
    return min(later - earlier for earlier, later in pairwise(times))


def redirect(target, status=302):
    return Reply(status=status, headers={"Location": target})


def self_signed_certificate(folder, host):
    """Writes a key and a certificate that nobody trusts into one file, and returns its path."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(host))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    path = folder / "certificate.pem"
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + certificate.public_bytes(pem)
    )
    return path


class Routes:
    """`site[path]` is HTML, a Reply, a function that returns one, or a list of them whose last one repeats.

    A reply of None hangs up without a response, and so does every path while `down` is set.
    """

    def __init__(self, host):
        self.host, self.origin = host, f"http://{host}"
        self.routes = {}
        self.visits = []
        self.down = False

    def __setitem__(self, path, reply):
        self.routes[path] = reply

    def url(self, path="/"):
        return f"{self.origin}{path}"

    def articles(self, subject, paths, delay=0):
        """Adds an article without links at each path, and returns the paths."""
        paths = list(paths)
        for path in paths:
            self[path] = Reply(article(subject, path), delay=delay)
        return paths

    def tree(self, subject, size, delay=0.01):
        """Adds articles from /0 on, each of which alone leads to three others, and returns the paths."""
        for n in range(size):
            children = [f"/{child}" for child in range(3 * n + 1, min(3 * n + 4, size))]
            self[f"/{n}"] = Reply(article(subject, str(n), children), delay=delay)
        return [f"/{n}" for n in range(size)]

    @property
    def requested(self):
        """The paths asked for, in order, without robots.txt."""
        return [visit.path for visit in self.visits if visit.path != "/robots.txt"]

    def arrivals(self, path=None):
        return [
            visit.arrived for visit in self.visits if visit.path == path or (not path and "robots" not in visit.path)
        ]

    def reply_to(self, visit):
        self.visits.append(visit)
        reply = None if self.down else self.routes.get(visit.path, Reply("No such page", 404))
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        reply = reply() if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply


class Site(socketserver.ThreadingTCPServer, Routes):
    """Routes that a real server answers."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, host, certificate=None):
        super().__init__((host, 0), Handler)
        self.host, self.port = self.server_address[:2]
        Routes.__init__(self, self.host)
        name = f"[{self.host}]" if ":" in self.host else self.host
        self.origin = f"{'https' if certificate else 'http'}://{name}:{self.port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.open_requests = self.most_open_requests = 0
        self.changed = threading.Condition()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def wait_for_requests(self, count):
        with self.changed:
            assert self.changed.wait_for(lambda: len(self.requested) >= count, 60), f"only {self.requested} came"

    def answer(self, visit):
        with self.changed:
            self.open_requests += 1
            self.most_open_requests = max(self.most_open_requests, self.open_requests)
        reply = self.reply_to(visit)
        with self.changed:
            self.changed.notify_all()
        if reply:
            self.closing.wait(reply.delay)
        with self.changed:
            self.open_requests -= 1
        return reply

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):  # Crawlers hang up, get killed and refuse certificates.
            super().handle()

    def do_GET(self):
        reply = self.server.answer(Visit(self.path, dict(self.headers), time.monotonic()))
        if reply is None:
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Connection": "close"}
        headers |= {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers_for(self.path)).items():
            self.send_header(name, value)
        self.end_headers()
        if isinstance(body, bytes):
            self.wfile.write(body)
            return
        while not self.server.closing.wait(reply.delay):
            self.wfile.write(next(body))

    do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
