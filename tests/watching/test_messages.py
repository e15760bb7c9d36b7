"""Schedules and messages, with a real mail server and a real webhook on loopback."""

import email.policy
import json
import socket
import sqlite3
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller
from fastapi.testclient import TestClient
from loopback import Reply, page, prose
from stored import run

from topiccrawl import Crawl
from topiccrawl.watching.sending import Note, fitted
from topiccrawl.web.app import create_app


@pytest.fixture
def hook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.posted += [body] * (server.status == 200)
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posted, server.status, server.url = [], 200, f"json://me:sesame@127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def publish(site, amount):
    site["/"] = page("Home", links={"/a": "The volcano grant"})
    grant = f"Nothing else is new. The volcano grant is {amount} euros, says <b>@everyone."
    site["/a"] = page("The volcano grant", [*prose("volcano", "a"), grant])


@pytest.fixture
def watched(site, crawler):
    publish(site, 8000)
    crawler.crawl(seed=site.url(), keywords="volcano", every="1s").succeeded()
    publish(site, 6000)
    return Crawl(crawler.db)


def test_watch_runs_what_is_due_and_a_mail_arrives(watched, site):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (server := Controller(inbox := Inbox(), "127.0.0.1", port)).start()
    try:
        watched.schedule(notify=f"mailto://127.0.0.1:{port}?from=a@example.org&to=b@example.org")
        time.sleep(1)
        run("watch", "--once", "--dir", watched.path.parent)
    finally:
        server.stop()
    (mail,) = inbox
    text = mail.get_body(("plain",)).get_content()
    assert "1 changed" in mail["Subject"]
    assert site.url("/a") in text
    assert "+ The volcano grant is 6000" in text
    assert not any(words in text for words in ("Nothing else", "<b>", "@everyone"))
    watched.schedule(every="1d")
    requests = len(site.requested)
    run("watch", "--once", "--dir", watched.path.parent)
    assert len(site.requested) == requests


def test_what_could_not_be_sent_goes_with_the_next_and_no_secret_is_kept(watched, site, crawler, hook):
    def refresh():
        result = crawler.crawl(refresh=1, TOPICCRAWL_NOTIFY=hook.url, RETRY_TIMES=0)
        assert "sesame" not in result.log
        return [message["message"] for message in hook.posted]

    hook.status = 500
    assert refresh() == []
    hook.status = 200
    assert ["6000" in text for text in refresh()] == [True]
    assert len(refresh()) == 1
    site["/"] = Reply(status=500)
    assert "may have been missed" in refresh()[1]
    assert not any(b"sesame" in path.read_bytes() for path in watched.path.parent.glob("crawl.db*"))


def test_the_web_app_sets_both_shows_the_change_and_guards_a_remote_callers_url(watched, hook):
    def app(**options):
        return TestClient(create_app(watched.path.parent, **options), base_url="http://localhost")

    form, address = {"every": "1s", "notify": hook.url, "then": "test"}, "/crawls/crawl/changes"
    assert "its address is not public" in app(allow_private=False).post(address, data=form).text
    for url in ("syslog://", f"{hook.url}?template=/etc/passwd", "nonsense"):
        assert app().post(address, data=form | {"notify": url}).status_code == 422
    assert hook.posted == []
    with app() as client:  # it runs the schedule
        shown = client.post(address, data=form).text
        assert "Next refresh" in shown
        assert "sesame" not in shown
        deadline = time.monotonic() + 60
        while not any("6000" in each["message"] for each in hook.posted) and time.monotonic() < deadline:
            time.sleep(0.1)
    watched.pause()
    assert any("This is a test" in each["message"] for each in hook.posted)
    ((step, at),) = sqlite3.connect(watched.path).execute("SELECT id, at FROM history WHERE text NOT NULL")
    for page_of in (f"{address}?since={at}", f"/crawls/crawl/documents/1?version={step}"):
        assert "<del>8000</del><ins>6000</ins> euros, says &lt;b&gt;" in app().get(page_of).text


def test_a_message_is_cut_between_documents():
    assert (
        fitted(Note("T", "Lead", ["一" * 10] * 3, 5, "{count} more"), 80)
        == f"Lead\n\n{'一' * 10}\n\n{'一' * 10}\n\n3 more"
    )
