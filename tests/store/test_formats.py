"""A file of each released format opens whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from stored import found, run

from topiccrawl.options import Options

RELEASED = (1,)


def paths(urls):
    return {urlsplit(url).path for url in urls}


@pytest.mark.parametrize("version", RELEASED)
def test_a_released_file_can_be_searched_explained_exported_and_resumed(crawler, site, version):
    with closing(sqlite3.connect(crawler.db)) as connection:
        connection.executescript(Path(__file__).with_name(f"format-{version}.sql").read_text("utf-8"))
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
        return Options.from_json(offline.query("SELECT value FROM job WHERE name = 'options'")[0]["value"]).scorer

    with closing(sqlite3.connect(offline.db)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    for _ in range(2):
        offline.crawl(scorer="default").succeeded()
        assert scorer() == "keywords"
    run("rescore", "--db", offline.db, "--scorer", "default")
    offline.crawl(scorer="default").succeeded()
    assert scorer() == "default"
