import mimetypes
import sqlite3
import tomllib
from contextlib import closing
from importlib.resources import files

import feedparser
import pytest
from fastapi.testclient import TestClient
from loopback import article, prose
from redis_server import until

from topiccrawl.api.crawl import Crawl, Phase
from topiccrawl.job import JobState, Progress
from topiccrawl.records import Reason
from topiccrawl.store.job_state import update_job
from topiccrawl.web.app import create_app

TOKEN = "a-long-enough-token"


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return TestClient(create_app(tmp_path), base_url="http://localhost:8000")


@pytest.fixture
def public(tmp_path):
    return TestClient(create_app(tmp_path, token=TOKEN, allow_private=False), base_url="http://crawler.test")


def test_a_crawls_whole_life(site, client, tmp_path):
    site["/"] = html = article("volcano", "/", site.articles("volcano", ["/a"]))
    given = {"seed": site.url(), "keywords": "volcano", "delay": 0, "max_pages": 1, "archive": "kept", "job": "火山"}
    assert client.post("/api/crawls", json=given).status_code == 201
    assert "job" in client.post("/api/crawls", json=given).json()["problems"]
    until(lambda: client.get("/api/crawls/火山").json()["phase"] == "finished")
    assert (
        "waiting for its turn" in client.get("/api/crawls/火山/why", params={"url": site.url("/a")}).json()["message"]
    )
    assert "Waiting" in client.get("/crawls/火山/why", params={"url": site.url("/a")}).text
    client.post("/api/crawls/火山/resume?more=1")
    until(lambda: client.get("/api/crawls").json()[0]["kept"] == 2)
    assert client.get("/api/crawls/火山/documents/1").json()["why"]["terms"]["volcano"]
    asked = client.get("/api/crawls/火山/review?count=1").json()["pages"][0]["url"]
    for verdict in (False, True):
        until(lambda: client.get("/api/crawls/火山").json()["phase"] == "finished")
        changes = client.post("/api/crawls/火山/marks", json={"urls": [asked], "verdict": verdict}).json()
        assert asked in [page["url"] for page in changes["came_in" if verdict else "went_out"]]
    assert [mark["verdict"] for mark in client.get("/api/crawls/火山/marks").json()["marks"]] == [True]
    client.post("/api/crawls/火山/marks", json={"urls": [asked], "verdict": None})
    assert "count" in client.get("/api/crawls/火山/review?count=0").json()["problems"]
    saved = client.get("/api/crawls/火山/documents/1/original")
    assert (saved.text, saved.headers["content-type"]) == (html, "application/octet-stream")
    assert client.delete("/api/crawls/火山").status_code == 204
    assert not list(tmp_path.iterdir())


def test_own_fields_are_taken_from_the_form_and_the_api_and_shown_inert(site, client):
    site["/"] = article("volcano", "/", head='<meta name=sku content="<img src=x>">')
    given, selector = {"keywords": "volcano", "delay": 0}, "[name=sku]::attr(content)"
    assert 'id="fields-problem"' in client.post("/", data=given | {"start": site.url(), "fields": "a=p >"}).text
    client.post("/", data=given | {"start": site.url(), "job": "form", "fields": f"<i>={selector}"})
    client.post("/api/crawls", json=given | {"seed": site.url(), "job": "api", "fields": {"<i>": selector}})
    until(lambda: [crawl["phase"] for crawl in client.get("/api/crawls").json()] == ["finished"] * 2)
    for job, language, heading in (("form", "en", "Own fields"), ("api", "zh", "自定义字段")):
        assert client.get(f"/api/crawls/{job}/documents/1").json()["fields"] == {"<i>": "<img src=x>"}
        shown = client.get(f"/crawls/{job}/documents/1?lang={language}").text
        assert heading in shown
        assert "<dt>&lt;i&gt;</dt><dd>&lt;img src=x&gt;</dd>" in shown


def test_a_running_crawl_says_whom_it_waits_for_and_how_long_it_has_left(store, client, monkeypatch, tmp_path):
    store.keep("a.test/1", prose("volcano", "1"))
    with closing(sqlite3.connect(tmp_path / "stored.db")) as file, file:
        update_job(file, JobState(progress=Progress(waiting_for="<b>.test", seconds_left=600)))
    english, chinese = (client.get(f"/crawls/stored?lang={language}").text for language in ("en", "zh"))
    assert "Waiting for &lt;b&gt;.test" in english
    assert "About 10 min left" in english
    assert "约 10 分钟" in chinese
    monkeypatch.setattr(Crawl, "phase", Phase.PAUSED)
    assert client.get("/api/crawls/stored").json()["progress"] is None


def test_the_search_page_offers_any_word_as_a_link(store, client):
    store.keep("a.test/1", prose("volcano", "1"), title="Ash")
    html = client.get("/crawls/stored/search?q=why+do+volcanoes+snore").text
    assert "Documents with any of the words: 1" in html
    assert "export.csv?q=why+do+volcanoes+snore" in html
    assert client.get("/api/crawls/stored/search?q=why+do+volcanoes+snore").json()["total"] == 0


def test_search_export_and_feed_share_their_filters(store, client):
    store.keep("a.test/1", prose("volcano", "1"), title="<b>Ash</b> & \x0b lava")
    store.keep("b.test/2", prose("volcano", "2"))
    query = "?q=volcano&site=a.test&after=&min_score="
    response = client.get(f"/api/crawls/stored/search{query}").json()
    assert (response["total"], response["hits"][0]["url"]) == (1, "http://a.test/1")
    assert len(client.get(f"/api/crawls/stored/export.jsonl{query}").text.splitlines()) == 1
    feed = feedparser.parse(client.get(f"/api/crawls/stored/feed.atom{query}").content)
    assert (feed.bozo, feed.version, [entry.title for entry in feed.entries]) == (
        False,
        "atom10",
        ["<b>Ash</b> &  lava"],
    )
    assert "after" in client.get("/api/crawls/stored/search?after=soon").json()["problems"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("db", "x.db"), ("seed_file", "x"), ("topic_file", "x"), ("scorer", "os.getcwd"), ("job", "../x"), ("delay", -1)],
)
def test_the_api_names_no_file_and_no_python_path(client, tmp_path, name, value):
    response = client.post("/api/crawls", json={"seed": "http://127.0.0.1:1/", name: value})
    assert (response.status_code, list(response.json()["problems"])) == (422, [name])
    assert not list(tmp_path.iterdir())


def test_only_the_folders_own_crawls_can_be_reached(store, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "notes.db").write_text("not a crawl")
    client = TestClient(create_app(tmp_path / "inner"), base_url="http://127.0.0.1")
    assert client.get("/api/crawls").json() == []
    assert client.get("/api/crawls/..%2Fstored").status_code == 404
    assert client.delete("/api/crawls/notes").status_code == 409
    assert (tmp_path / "inner" / "notes.db").exists()


def test_other_hosts_and_origins_are_refused(client):
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
    assert client.get("/api/crawls", headers={"Host": "rebound.test:8000"}).status_code == 400
    for origin in ("http://other.test", "http://localhost:9000", "null"):
        assert client.post("/", data={"start": "x"}, headers={"Origin": origin}).status_code == 403
    assert client.post("/api/crawls", content=b" " * 2_000_000).status_code == 413


def test_a_token_is_needed_and_private_seeds_are_refused(public):
    assert public.get("/api/crawls").status_code == public.get("/?token=wrong-é").status_code == 401
    assert public.get("/api/crawls", headers={"Authorization": f"Bearer {TOKEN}"}).json() == []
    assert str(public.get(f"/?token={TOKEN}").url) == "http://crawler.test/"
    for given in (
        {"seed": "http://127.0.0.1:1/"},
        {"seed": "localhost:1"},
        {"search_url": "localhost:1", "query": "a"},
    ):
        assert next(iter(given)) in public.post("/api/crawls", json=given).json()["problems"]


def test_openapi_describes_a_new_crawl(client):
    operation = client.get("/api/openapi.json").json()["paths"]["/api/crawls"]["post"]
    properties = operation["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert properties["strategy"]["enum"] == ["best", "bfs", "dfs"]
    assert "db" not in properties


def test_the_language_follows_the_browser_until_it_is_switched(client):
    chinese = {"Accept-Language": "fr,en;q=0.5,zh-TW;q=0.8"}
    assert "新建采集任务" in client.get("/", headers=chinese).text
    client.get("/?lang=en", headers={"Referer": "http://localhost:8000/"})
    assert "Start a crawl" in client.get("/", headers=chinese).text


def test_every_reason_has_its_words_in_both_languages():
    words = tomllib.loads(files("topiccrawl").joinpath("words.toml").read_text("utf-8"))
    assert set(words["reason"]) == set(Reason)
    assert all(key.partition(".")[2] in words[key.partition(".")[0]] for key in words.pop("advice"))
    assert all(len(texts) == 2 for table in words.values() for texts in table.values())


def test_the_types_of_static_files_do_not_come_from_the_system(client, monkeypatch):
    monkeypatch.setattr(mimetypes, "_db", mimetypes.MimeTypes())
    for suffix in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", suffix)
    names = (file.name for file in (files("topiccrawl.web") / "static").iterdir())
    types = {client.get(f"/static/{name}").headers["Content-Type"].split(";")[0] for name in names}
    assert types == {"text/javascript", "text/css", "image/svg+xml"}
