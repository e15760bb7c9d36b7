"""A file of each released format opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from stored import found, run

from topiccrawl import Crawl


def restore(version, db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(Path(__file__).with_name(f"format-{version}.sql").read_text("utf-8"))


def paths(urls):
    return {urlsplit(url).path for url in urls}


def test_a_file_of_format_1_can_be_searched_explained_exported_and_resumed(crawler, site):
    restore(1, crawler.db)
    assert paths(found(crawler.db, "熔岩")) == {"/zh"}
    assert paths(found(crawler.db, "volcanoes")) == {"/a.html"}
    assert paths(row["url"] for row in crawler.query("SELECT url FROM addresses")) == {"/a_2.html", "/copy"}
    for row in crawler.query("SELECT text, markdown FROM pages"):
        assert row["markdown"].split("\n\n") == row["text"].split("\n")
    (dropped,) = crawler.query("SELECT url FROM urls WHERE url LIKE '%/chess'")
    assert "off-topic" in run("why", "--db", crawler.db, dropped["url"])

    site.articles("volcano", ["/new"])
    crawler.crawl(seed=site.url("/new")).succeeded()
    run("export", "--db", crawler.db, crawler.folder / "out.jsonl")
    rows = map(json.loads, (crawler.folder / "out.jsonl").read_text("utf-8").splitlines())
    assert {row["title"]: row["published"] for row in rows} == {
        "The volcano": "2024-03-05",
        "火山喷发": None,
        "Notes on the volcano, number new": None,
    }


def test_a_file_of_format_1_goes_on_with_the_keywords_scorer_until_it_is_rescored(offline):
    def scorer():
        return Crawl(offline.db).topic()["scorer"]

    restore(1, offline.db)
    offline.crawl().succeeded()
    assert scorer() == "keywords"
    run("rescore", "--db", offline.db, "--scorer", "default")
    offline.crawl(scorer="default").succeeded()
    assert scorer() == "default"


def test_a_file_of_format_2_has_its_marks_topics_and_archive_and_resumes(offline, web):
    restore(2, offline.db)
    shutil.copy(Path(__file__).with_name("format-2.warc.gz"), offline.db.with_suffix(".warc.gz"))
    crawl = Crawl(offline.db)
    assert paths(page.url for page in crawl.pages("volcano")) == {"/1", "/3"}
    assert [(mark.url, mark.verdict) for mark in crawl.marks()] == [(web.url("/2"), False)]
    assert [version["keywords"] for version in crawl.topic()["earlier"]] == ["volcano", "chess"]
    assert b"volcano" in crawl.originals(web.url("/1"))[1].body
    assert (crawl.phase, crawl.status().stopped[:28]) == ("finished", "the budget of 5 pages is spe")
    assert not any(b"K3y77" in path.read_bytes() for path in offline.folder.glob("crawl.db*"))

    assert paths(page.url for page in crawl.rescore(version=1).came_in) == {"/chess"}
    crawl.rescore(version=0)
    web.articles("volcano", ["/4", "/later"])
    offline.crawl(max_pages=10).succeeded()
    assert (set(web.requested), offline.kept(web)) == ({"/4", "/later"}, {"/1", "/3", "/4", "/later"})
