"""Addresses that are passed on: to a colleague, or to a feed reader."""

import html
import re

import pytest
from fastapi.testclient import TestClient
from loopback import prose

from topiccrawl.serving.feed_tokens import stored_feed_key
from topiccrawl.web.app import create_app

TOKEN = "a-long-enough-token"
SEARCH, FEED = "/crawls/stored/search?q=volcano", "/api/crawls/stored/feed.atom"


@pytest.fixture
def visitor(store):
    """Makes a client without cookies, of a newly started app."""
    store.keep("a.test/1", prose("volcano", "1"))
    return lambda **given: TestClient(create_app(store.path.parent, **({"token": TOKEN} | given)))


def link(response, pattern):
    return html.unescape(re.search(f'href="([^"]*{pattern}[^"]*)"', response.text)[1])


def test_any_page_with_the_token_logs_in(visitor):
    client = visitor()
    shown = client.get(f"{SEARCH}&token={TOKEN}")
    assert shown.url == f"http://testserver{SEARCH}"
    assert TOKEN not in shown.text
    assert [client.get(link(shown, part)).status_code for part in ("style.css", "/documents/")] == [200, 200]


@pytest.mark.parametrize(("path", "target"), [("//a.test/", "/a.test/"), ("/%5Ca.test/%3F", "/%5Ca.test/%3F")])
def test_a_login_leads_to_no_other_host(visitor, path, target):
    response = visitor().get(f"http://testserver{path}?token={TOKEN}", follow_redirects=False)
    assert response.headers["location"] == target


def test_a_feeds_token_opens_that_feed_alone_and_outlasts_a_restart(visitor):
    address = link(visitor().get(f"{SEARCH}&token={TOKEN}"), "feed.atom")
    reader, token = visitor(), re.search(r"token=(\w+)", address)[1]
    assert "a.test/1" in reader.get(link(reader.get(address), "feed.atom")).text
    for path in ("/", "/api/crawls/stored", "/api/crawls/stored/export.csv", "/api/crawls/other/feed.atom"):
        assert reader.get(path, params={"token": token}).status_code == 401
    assert reader.delete("/api/crawls/stored", params={"token": token}).status_code == 401
    assert reader.get(FEED).status_code == visitor(token="another-long-token").get(address).status_code == 401


def test_a_feed_opens_with_the_servers_token_but_does_not_repeat_it(visitor):
    feed = visitor().get(f"{FEED}?token={TOKEN}")
    assert "a.test/1" in feed.text
    assert TOKEN not in feed.text


def test_a_stored_key_keeps_feeds_open_under_a_new_token(visitor, tmp_path):
    address = link(visitor(feed_key=stored_feed_key(tmp_path)).get(f"{FEED}?token={TOKEN}"), "feed.atom")
    assert visitor(token="another-long-token", feed_key=stored_feed_key(tmp_path)).get(address).status_code == 200
    assert stored_feed_key(tmp_path / "new") not in ("", stored_feed_key(tmp_path))


@pytest.mark.parametrize("path", ["/", SEARCH, FEED, "/api/crawls", "/api/crawls/stored/export.csv", "/crawls/none"])
def test_head_answers_as_get_does(visitor, path):
    client = visitor()
    assert client.head(path).status_code == 401
    client.headers["Authorization"] = f"Bearer {TOKEN}"
    head, get = client.head(path), client.get(path)
    assert (head.status_code, head.headers["content-type"]) == (get.status_code, get.headers["content-type"])


@pytest.mark.parametrize("choice", [{"Accept-Language": "en-GB"}, {"Cookie": "topiccrawl_language=en"}])
@pytest.mark.parametrize("origin", [{}, {"Referer": "http://mail.test/", "Sec-Fetch-Site": "cross-site"}])
def test_a_shared_address_leaves_the_recipients_language_alone(visitor, choice, origin):
    client = visitor()
    client.headers.update({"Authorization": f"Bearer {TOKEN}"} | choice | origin)
    response = client.get(f"{SEARCH}&lang=zh", follow_redirects=False)
    assert response.headers["location"] == SEARCH
    assert "set-cookie" not in response.headers
