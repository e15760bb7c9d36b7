"""What the pages say and offer when something goes wrong."""

import html
import re
import socket
import string
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest
from fastapi.testclient import TestClient
from loopback import Reply, article, page, prose
from redis_server import until

from topiccrawl.api.process import CrawlProcess
from topiccrawl.errors import Code
from topiccrawl.job import JobState, Round
from topiccrawl.judging.marking import mark
from topiccrawl.judging.why import NEVER_SEEN, Case
from topiccrawl.options import Options
from topiccrawl.records import Entry, Outcome, Reason, State, state_after
from topiccrawl.run_warnings import RunWarning, WarningKind
from topiccrawl.serving import schemes
from topiccrawl.serving.folder import Folder
from topiccrawl.store.job_state import update_job
from topiccrawl.web.app import create_app
from topiccrawl.web.cures import Cure

WORDS = tomllib.loads(files("topiccrawl").joinpath("words.toml").read_text("utf-8"))
CHINESE = {"Accept-Language": "zh"}
FORM = {"keywords": "volcano", "delay": "0", "job": "trial"}


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return TestClient(create_app(tmp_path), base_url="http://localhost:8000", raise_server_exceptions=False)


def ended(client, name="trial"):
    until(lambda: not client.get(f"/api/crawls/{name}").json()["running"])
    return client.get(f"/api/crawls/{name}").json()


def names(client):
    return [crawl["name"] for crawl in client.get("/api/crawls").json()]


def stored(store, **values):
    update_job(store.connection, JobState(options=Options(seed="http://a.test/"), round=Round.NONE, **values))
    store.connection.commit()


@pytest.mark.parametrize(
    ("table", "codes"),
    [("error", Code), ("warning", WarningKind), ("cure", Cure), ("why", [*Reason, *State, *Case, NEVER_SEEN])],
)
def test_every_code_has_the_webs_own_words_in_both_languages(table, codes):
    for code in codes:
        english, chinese = WORDS[table][code]
        assert re.search("[一-鿿]", chinese), code
        assert (
            len(
                {
                    frozenset(part[1] for part in string.Formatter().parse(text) if part[1])
                    for text in (english, chinese)
                }
            )
            == 1
        )
        assert not re.search(r"`|--|[a-z]_[a-z]|\bseed|\bcommand", re.sub(r"\{.*?\}", "", english)), code


def test_a_404_leads_back_to_the_filled_form_with_the_name_free(site, client):
    client.post("/", data=FORM | {"start": site.url("/typo"), "max_pages": "1,000"})
    assert ended(client)["stopped"].startswith("no seed could be fetched")
    form = client.get("/crawls/trial", headers=CHINESE).text
    assert f"{site.url('/typo')}</textarea>" in form
    assert 'value="1,000"' in form
    assert "被拒绝或未找到（HTTP 404）" in form
    site.articles("volcano", ["/"])
    client.post("/", data=FORM | {"start": site.url().removeprefix("http://"), "max_pages": "1,000"})
    crawl = ended(client)
    assert (crawl["seeds"], crawl["kept"], crawl["budget"], names(client)) == ([site.url()], 1, 1000, ["trial"])
    assert client.post("/", data=FORM | {"start": site.url(), "corrects": "trial"}).status_code == 422
    assert names(client) == ["trial"]


def test_an_address_keeps_https_unless_its_host_answers_only_without_tls(site, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    bare = site.url().removeprefix("http://")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = f"127.0.0.1:{closed.getsockname()[1]}"
        typed = [bare, dead, f"https://{bare}"]
        assert schemes.with_schemes(typed, allow_private=True) == [site.url(), *typed[1:]]
        assert schemes.with_schemes([bare], allow_private=False) == [bare]
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("https_proxy", f"http://{dead}")
        assert schemes.with_schemes([bare], allow_private=True) == [bare]


def test_a_double_click_starts_one_crawl_and_added_budgets_add_up(site, client):
    site.articles("volcano", ["/"], delay=0.5)
    typed = {"start": site.url(), "keywords": "volcano", "max_pages": "80"}
    with ThreadPoolExecutor() as threads:
        clicks = threads.map(lambda _: client.post("/", data=typed, follow_redirects=False), range(2))
        (address,) = {click.headers["location"] for click in clicks}
        list(threads.map(lambda more: client.post(f"{address}/resume", data={"more": more}), ("100", "５０")))
    (name,) = names(client)
    assert ended(client, name)["budget"] == 230


def test_deleting_one_crawl_does_not_hold_up_another(store, client, tmp_path, monkeypatch):
    monkeypatch.setattr(CrawlProcess, "start", lambda *_, **__: None)
    for name in ("slow", "other"):
        Folder(tmp_path, allow_private=True).start({"seed": "http://a.test/", "job": name})
    stopping, stopped = threading.Event(), threading.Event()
    monkeypatch.setattr(CrawlProcess, "stop", lambda _: stopping.set() or stopped.wait(30))
    with ThreadPoolExecutor() as threads:
        deletion = threads.submit(client.delete, "/api/crawls/slow")
        stopping.wait(30)
        assert client.post("/api/crawls/other/pause").status_code == 200
        assert not deletion.done()
        stopped.set()


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ({"job": "火" * 90}, Code.NAME_TOO_LONG),
        ({"job": "a b"}, Code.NAME),
        ({"start": ""}, Code.NO_START),
        ({"start": "ftp://a.test/"}, Code.NOT_URL),
        ({"start": "火山"}, Code.NO_ENGINE),
        ({"start": "http://me:secret@a.test/"}, Code.PASSWORD),
        ({"keywords": "a^x"}, Code.TERMS),
        ({"fields": "a"}, Code.FIELDS),
        ({"max_pages": "many"}, Code.NOT_WHOLE),
        ({"max_pages": "9" * 12}, Code.TOO_HIGH),
        ({"concurrency": "0"}, Code.TOO_LOW),
        ({"delay": "soon"}, Code.NOT_NUMBER),
    ],
)
def test_a_mistake_in_the_form_is_named_in_the_readers_language(client, typed, code):
    answer = client.post("/", data={"start": "http://a.test/"} | typed, headers=CHINESE)
    assert answer.status_code == 422
    assert max(re.split(r"\{.*?\}", WORDS["error"][code][1]), key=len) in html.unescape(answer.text)
    assert not names(client)


def test_the_longest_name_works_with_all_its_files(site, client, tmp_path):
    site.articles("volcano", ["/"])
    cookies = {"cookies_file": ("cookies.txt", f"{site.host}\tFALSE\t/\tFALSE\t0\ta\tb\n")}
    client.post("/", data=FORM | {"start": site.url(), "job": "火" * 80, "archive": "kept"}, files=cookies)
    assert ended(client, "火" * 80)["kept"] == 1
    assert client.get(f"/api/crawls/{'火' * 80}/export.xlsx").status_code == 200
    assert client.delete(f"/api/crawls/{'火' * 80}").status_code == 204


def test_every_warning_reaches_the_overview(store, client, monkeypatch):
    monkeypatch.setattr(CrawlProcess, "is_running", False)
    stored(store, warnings=tuple(RunWarning(kind=kind, count=3, hosts=("b.test",), status=403) for kind in WarningKind))
    english, chinese = (client.get("/crawls/stored", headers=headers).text for headers in ({}, CHINESE))
    assert english.count("notice warning") == chinese.count("notice warning") == len(WarningKind)
    assert "Finished, with warnings" in english
    assert "b.test and 2 more refused the crawler (HTTP 403)" in english


def test_a_topic_from_a_general_home_page_is_warned_of(site, client):
    subjects = ["".join(string.ascii_lowercase[int(digit)] for digit in str(n // 2)) for n in range(200)]
    site["/"] = page("Daily", links={f"/{n}": f"subject{subject}" for n, subject in enumerate(subjects)})
    client.post("/", data={"start": site.url(), "job": "trial", "max_pages": "1"})
    assert "poor-topic" in [warning["kind"] for warning in ended(client)["warnings"]]
    assert re.search(r"poor guess.*?#edit-topic", client.get("/crawls/trial").text, re.DOTALL)


def test_a_missing_page_can_be_added_and_a_refused_refresh_has_failed(site, client):
    site.articles("volcano", ["/", "/unlinked"])
    client.post("/", data=FORM | {"start": site.url(), "max_pages": "1"})
    ended(client)
    asked = {"url": site.url("/unlinked").removeprefix("http://")}
    assert "添加为起始网址" in client.get("/crawls/trial/why", params=asked, headers=CHINESE).text
    client.post("/crawls/trial/seeds", data=asked)
    assert ended(client)["kept"] == 2
    site["/"] = site["/unlinked"] = Reply(status=403)
    client.post("/crawls/trial/refresh")
    assert ended(client)["phase"] == "failed"
    shown = client.get("/crawls/trial").text
    assert "it is not known what is new" in shown
    assert 'action="/crawls/trial/refresh"' in shown


def test_a_start_url_cures_a_page_that_was_too_deep_or_not_found_and_a_mark_is_named(site, client, tmp_path):
    site["/"] = article("volcano", "/", ["/late", "/a"])
    site["/a"] = article("volcano", "/a", site.articles("volcano", ["/deep"]))
    client.post("/", data=FORM | {"start": site.url(), "max_depth": "1"})
    assert ended(client)["kept"] == 2
    for path in site.articles("volcano", ["/late", "/deep"]):
        assert "Add as a start URL" in client.get("/crawls/trial/why", params={"url": site.url(path)}).text
        client.post("/crawls/trial/seeds", data={"url": site.url(path)})
    assert ended(client)["kept"] == 4
    mark(tmp_path / "trial.db", [site.url("/a")], False)
    assert "You marked it as not wanted" in client.get("/crawls/trial/why", params={"url": site.url("/a")}).text


def test_a_refusal_of_a_page_is_in_the_readers_language(tmp_path):
    client = TestClient(create_app(tmp_path, token="a-long-enough-token"), headers=CHINESE)
    assert "需要令牌" in client.get("/").text
    assert "Authorization: Bearer" in client.get("/api/crawls").text


def test_every_fate_of_a_page_is_explained_in_chinese(store, client):
    for reason in Reason:
        url = f"http://a.test/{reason}"
        store.writer.add([Entry(url=url)])
        outcome = Outcome(url=url, state=state_after(reason), reason=reason, rendered=True)
        if reason not in (Reason.KEPT, Reason.UNCHANGED):
            store.writer.finish(outcome)
    stored(store, homes=("a.test",))
    for reason in set(Reason) - {Reason.KEPT, Reason.UNCHANGED, Reason.REDIRECT}:
        shown = client.get("/crawls/stored/why", params={"url": f"http：//a.test/{reason}"}, headers=CHINESE).text
        assert "该页面经浏览器渲染" in shown, reason
    outside = client.get("/crawls/stored/why?url=b.test").text
    assert "outside the sites" in outside
    assert "/crawls/stored#edit-topic" in outside
    assert "Pages that were rendered in a browser" in client.get("/crawls/stored").text
    assert client.get("/api/crawls/stored/why?url=b.test").json()["message"].startswith("It is out of scope:")


def test_errors_are_pages_for_people_and_json_for_programs(store, client, monkeypatch):
    store.keep("a.test/1", prose("volcano", "1"))
    opened = CHINESE | {"Sec-Fetch-Mode": "navigate"}
    for path, code in (
        ("/crawls/lost", Code.NO_CRAWL),
        ("/nowhere", Code.NO_PAGE),
        ("/crawls/stored/documents/9", Code.NO_DOCUMENT),
        ("/api/crawls/stored/documents/1/original", Code.NO_ORIGINAL),
    ):
        assert WORDS["error"][code][1] in client.get(path, headers=opened).text
    assert client.get("/api/crawls/lost").json() == {"error": "there is no crawl named lost", "problems": {}}
    monkeypatch.setattr(Folder, "listing", lambda _: 1 / 0)
    answer = client.get("/", headers=CHINESE)
    assert (answer.status_code, "内部错误" in answer.text) == (500, True)
