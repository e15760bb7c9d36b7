import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from loopback import Reply, article, page, prose, redirect
from stored import run

from topiccrawl.job import JobState
from topiccrawl.options import Options
from topiccrawl.records import Entry, Reason
from topiccrawl.store.job_state import update_job


def test_crawl_status_and_why_from_any_folder(site, crawler, monkeypatch):
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    links = {"/private": "", "/missing": "", "/old": "Old news", "/b": "", "https://far.test/": ""}
    site["/"], site["/old"], site["/a"] = page("Home", links=links), redirect("/a"), article("volcano", "/a")
    site["/missing"] = Reply(status=404)
    site.articles("chess", ["/b"])
    crawler.command("crawl", site.url(), "--keywords", "volcano", "-s", "DOWNLOAD_DELAY=0").succeeded()
    monkeypatch.chdir(crawler.folder)
    assert "Harvest rate: 0.20" in run("status")
    expected = {"/private": "robots", "/missing": "404", "/b": "off-topic", "/a": "volcano ×", "/x": "never seen"}
    for path, words in (expected | {"/old": "Old news"}).items():
        assert words in run("why", site.url(path))
    assert "out of scope" in run("why", "far.test")
    assert "not an http" in run("why", "ftp://x", status=1)


@pytest.mark.parametrize(
    ("max_depth", "limit"), [(None, "DEPTH_LIMIT"), (3, "DEPTH_LIMIT"), (2, "max_depth, which is 2")]
)
def test_why_names_the_depth_limit_that_skipped_a_url(store, max_depth, limit):
    with store.connection:
        update_job(store.connection, JobState(options=Options(max_depth=max_depth)))
        store.writer.add([Entry(url="http://a.test/deep", reason=Reason.TOO_DEEP, depth=3)])
    assert limit in run("why", "a.test/deep", "--db", store.path)


def test_search_takes_words_that_look_like_options(store):
    store.keep("a.test/1", ["Hybrid cars carry a battery."])
    store.keep("a.test/2", ["A battery \x1b[31m ages [bold]slowly."], title="Cells \x1b]0;x\x07")
    hits = json.loads(run("search", "battery", "--json", "-hybrid", "--db", store.path))["hits"]
    assert [hit["url"] for hit in hits] == ["http://a.test/2"]
    shown = run("search", "--db", store.path, "ages")
    assert "[bold]slowly" in shown
    assert "\x1b" not in shown


def test_export_takes_a_query_and_filters(store, tmp_path):
    for number, subject in enumerate(("volcano", "volcano", "chess")):
        store.keep(f"a.test/{number}", prose(subject, number), published=f"2024-0{number + 1}-01")
    out = tmp_path / "out.jsonl"
    assert "Wrote 1 " in run("export", "--db", store.path, out, "volcano", "--after", "2024/02/01")
    assert json.loads(out.read_text())["url"] == "http://a.test/1"


@pytest.mark.parametrize("command", [["search", "x"], ["why", "a.test"], ["status"], ["rescore", "--keywords", "x"]])
def test_a_missing_or_foreign_file_is_neither_created_nor_changed(command, tmp_path):
    path = tmp_path / "other.db"
    assert "no crawl" in run(*command, "--db", path, status=1)
    assert not list(tmp_path.iterdir())
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE pages (x)")
    before = path.read_bytes()
    assert "not a topiccrawl database" in run(*command, "--db", path, status=1)
    assert path.read_bytes() == before


def test_help_and_an_english_search_load_neither_scrapy_nor_jieba(store):
    store.keep("a.test/1", prose("volcano", "a"))
    code = f"""import sys; from topiccrawl.cli import main; main(["search", "lava", "--db", {str(store.path)!r}])
assert not {{"scrapy", "jieba", "fastapi"}} & set(sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode == 0


def test_the_demo_beats_breadth_first_and_says_how_to_open_its_result(crawler):
    lines = crawler.command("demo").succeeded().stdout.splitlines()
    rates = {line.split()[0]: float(line.split()[-1]) for line in lines if "-first  " in line}
    assert rates["best-first"] > 1.5 * rates["breadth-first"]
    assert any("topiccrawl serve" in line for line in lines)
