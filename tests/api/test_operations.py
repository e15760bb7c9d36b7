"""Every operation on a crawl is in Python, the command and the JSON API, and they share one crawl's state."""

import json
import shutil
import threading

import pytest
from fastapi.testclient import TestClient
from loopback import article, page
from stored import run

from topiccrawl import Crawl
from topiccrawl.api import editing
from topiccrawl.cli import COMMANDS, build_parser
from topiccrawl.web.app import create_app

OPERATIONS = {
    "status": ("status", "GET "),
    "pause": ("pause", "POST /pause"),
    "resume": ("crawl", "POST /resume"),
    "delete": ("delete", "DELETE "),
    "pages": ("export", "GET /export.{extension}"),
    "export": ("export", "GET /export.{extension}"),
    "passages": ("export", "GET /passages"),
    "search": ("search", "GET /search"),
    "document": ("show", "GET /documents/{document_id}"),
    "originals": ("show", "GET /documents/{document_id}/original"),
    "changes": ("changes", "GET /changes"),
    "schedule": ("schedule", "PATCH /schedule"),
    "test_message": ("schedule", "POST /schedule/test"),
    "why": ("why", "GET /why"),
    "review": ("review", "GET /review"),
    "mark": ("mark", "POST /marks"),
    "marks": ("marks", "GET /marks"),
    "topic": ("topic", "GET /topic"),
    "rescore": ("rescore", "PATCH /topic"),
}
OTHER_FORMS = {"POST /refresh", "POST /topic/back", "GET /feed.atom", "GET /documents/{document_id}/originals.zip"}
NOT_ON_ONE_CRAWL = {"demo", "serve", "mcp", "rerank", "collect", "watch"}


@pytest.fixture
def crawl(web, offline):
    web["/"] = page("Home", links=[*web.articles("volcano", ["/a", "/b"]), *web.articles("chess", ["/c"])])
    offline.crawl(seed=web.url(), keywords="volcano", archive="all").succeeded()
    return Crawl(offline.db)


def test_each_front_end_has_every_operation_and_no_other(tmp_path):
    paths, crawl = create_app(tmp_path).openapi()["paths"], "/api/crawls/{name}"
    routes = {f"{verb.upper()} {path.removeprefix(crawl)}" for path in paths if crawl in path for verb in paths[path]}
    assert {name for name in vars(Crawl) if name[0] != "_"} - {"phase", "wait"} == set(OPERATIONS)
    build_parser()
    assert set(COMMANDS) - NOT_ON_ONE_CRAWL == {command for command, _ in OPERATIONS.values()}
    assert routes - OTHER_FORMS == {route for _, route in OPERATIONS.values()}


def test_a_rescore_by_any_front_end_is_in_the_history_of_all(crawl, web):
    client = TestClient(create_app(crawl.path.parent), base_url="http://localhost")
    run("rescore", "--db", crawl.path, "--keywords", "chess")
    assert [moved.url for moved in crawl.rescore(keywords="volcano, chess").went_out] == []
    client.patch("/api/crawls/crawl/topic", json={"threshold": 0.4}).raise_for_status()
    topic = client.get("/api/crawls/crawl/topic").json()
    assert topic == crawl.topic() == json.loads(run("topic", "--db", crawl.path, "--json"))
    assert [version["keywords"] for version in topic["earlier"]] == ["volcano", "chess", "volcano, chess"]
    run("rescore", "--db", crawl.path, "--version", 1)
    assert [each.url for each in crawl.pages()] == [web.url("/c")]


def test_a_document_and_its_marks_are_shown_and_the_crawl_deleted_by_command(crawl, web):
    crawl.mark(web.url("/b"), False)
    assert "/b" in run("marks", "--db", crawl.path)
    assert run("show", "--db", crawl.path, web.url("/a")).startswith("# Notes on the volcano")
    run("show", "--db", crawl.path, crawl.document(web.url("/a"))["id"], "--original", crawl.path.parent / "a.html")
    assert (crawl.path.parent / "a.html").read_text() == article("volcano", "/a")
    assert "finished" in run("pause", "--db", crawl.path)
    run("delete", "--db", crawl.path)
    assert [path.name for path in crawl.path.parent.iterdir()] == ["a.html"]


def test_a_mark_that_is_made_during_a_rescore_is_applied_when_that_ends(crawl, web, monkeypatch):
    def slow_rescore(*arguments):
        marking = threading.Thread(target=lambda: marked.append(Crawl(crawl.path).mark(web.url("/a"), False)))
        marking.start()
        marking.join()
        return rescore(*arguments)

    marked, rescore = [], editing.rescore
    monkeypatch.setattr(editing, "rescore", slow_rescore)
    monkeypatch.setattr("topiccrawl.judging.marking.WAIT_SECONDS", 0.1)
    crawl.rescore(threshold=0.4)
    assert marked[0].pending
    assert [each.url for each in crawl.pages()] == [web.url("/b")]


@pytest.mark.parametrize("first", ["crawl.bak", "crawl.db"])
def test_an_archive_stays_until_the_last_file_that_has_it_is_deleted(crawl, web, first):
    folder = crawl.path.parent
    shutil.copy(crawl.path, folder / "crawl.bak")
    Crawl(folder / first).delete()
    (other,) = (Crawl(folder / name) for name in {"crawl.bak", "crawl.db"} - {first})
    assert other.originals(web.url("/a"))
    other.delete()
    assert list(folder.iterdir()) == []


def test_a_rescore_keeps_noindex_pages_of_a_crawl_that_did_not_obey_robots(web, offline):
    web["/"] = page("Home", links=["/c"])
    web["/c"] = article("chess", "/c", head='<meta name="robots" content="noindex">')
    offline.crawl(seed=web.url(), keywords="volcano", archive="all", ROBOTSTXT_OBEY=False).succeeded()
    assert [moved.url for moved in Crawl(offline.db).rescore(keywords="chess").came_in] == [web.url("/c")]
