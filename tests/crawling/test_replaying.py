"""Near misses are saved within their bound, and replayed once the scorer would keep them."""

import gzip
import sqlite3
import zlib
from contextlib import closing

import pytest
from learning import REVISION, SCORER, LessonScorer, add_pages
from loopback import article, page, prose
from stored import run

from topiccrawl.crawling.judging import Judge
from topiccrawl.store.archive import Archive, archive_path

BFS = {"keywords": "volcano", "scorer": SCORER, "strategy": "bfs", "tunnel": 5, "CONCURRENT_REQUESTS": 1}


@pytest.fixture(autouse=True)
def lesson(monkeypatch):
    monkeypatch.setattr(LessonScorer, "taught", False)
    monkeypatch.setattr(Judge, "revision", REVISION, raising=False)


def test_a_near_miss_is_replayed_on_a_spent_budget_and_becomes_a_kept_page(web, offline):
    add_pages(web)
    offline.crawl(seed=web.url(), max_pages=4, archive="kept", DOWNLOAD_DELAY=5, **BFS).succeeded()
    assert web.requested == ["/", "/near.html", "/dull", "/lesson"]
    pages, url = offline.rows("pages", web), offline.rows("urls", web)["/near.html"]
    assert set(pages) == {"/", "/near.html", "/lesson"}
    assert pages["/"]["fetched_at"] < pages["/near.html"]["fetched_at"] < pages["/lesson"]["fetched_at"]
    assert (url["reason"], url["score"], url["on_topic"]) == ("kept", 0.9, 1)
    assert offline.query("SELECT sum(checks) AS revisits FROM outcomes") == [{"revisits": 0}]
    assert not offline.query("SELECT * FROM near_miss_pages")
    counts = offline.run.context.counts
    assert [counts[name] for name in ("fetched", "on_topic", "kept", "replayed", "reason/off-topic")] == [4, 3, 3, 1, 1]
    assert offline.run.status.spent == 4
    assert "kept" in run("why", "--db", offline.db, web.url("/near.html"))
    with closing(sqlite3.connect(offline.db)) as connection:
        assert b"On chess" in Archive(connection).read(web.url("/near.html")).body


def test_a_near_miss_is_listed_without_credentials_and_replayed_by_a_later_run(web, offline):
    add_pages(web)
    offline.crawl(seed=web.url(), max_pages=3, **BFS).succeeded()
    assert offline.query("SELECT url, title, score FROM near_misses") == [
        {"url": web.url("/near.html"), "title": "On chess", "score": 0.2}
    ]
    saved = zlib.decompress(offline.query("SELECT response FROM near_miss_pages")[0]["response"])
    assert b"late" in saved
    assert b"secret" not in saved
    LessonScorer.taught = True
    offline.crawl().succeeded()
    assert offline.kept(web) == {"/", "/near.html"}
    assert len(web.requested) == 3


def test_a_replayed_pages_links_get_a_new_tunnel(web, offline):
    add_pages(web)
    web["/"] = article("volcano", "/", ["/near.html", "/lesson"])
    web["/dull"] = article("volcano", "/dull")
    offline.crawl(seed=web.url(), **BFS | {"tunnel": 0}).succeeded()
    assert web.requested == ["/", "/near.html", "/lesson", "/dull"]


@pytest.mark.parametrize("tunnel", [0, 5])
def test_further_pages_follow_a_replayed_article_whether_or_not_they_were_fetched(web, offline, tunnel):
    add_pages(web)
    first, second = prose("chess", "one"), prose("bakery", "two")
    web["/"] = article("volcano", "/", ["/near.html", "/lesson"])
    web["/near.html"] = page("On chess", first, {"/near_2.html": "Next page"})
    web["/near_2.html"] = page("Continued (2)", second, {"/near.html": "Previous page"})
    offline.crawl(seed=web.url(), **BFS | {"tunnel": tunnel}).succeeded()
    assert offline.rows("pages", web)["/near.html"]["text"] == "\n".join(first + second)
    assert web.requested.count("/near_2.html") == 1


@pytest.mark.parametrize(("bound", "saved"), [(0, 0), (3, 3), (100, 40)])
def test_no_more_than_the_bound_are_saved_and_never_a_noindex_page(web, offline, bound, saved):
    web["/"] = page("Home", links=[*web.articles("chess", [f"/{n}" for n in range(40)]), "/private"])
    web["/private"] = article("chess", "/private", head='<meta name="robots" content="noindex">')
    offline.crawl(seed=web.url(), TOPICCRAWL_NEAR_MISSES=bound, **BFS).succeeded()
    assert len(offline.query("SELECT * FROM near_misses")) == saved
    LessonScorer.taught = True
    offline.crawl(TOPICCRAWL_NEAR_MISSES=bound).succeeded()
    assert len(offline.kept(web)) == saved


def test_rescore_gains_a_near_miss_without_an_archive(web, offline):
    add_pages(web)
    offline.crawl(seed=web.url(), max_pages=3, **BFS).succeeded()
    run("rescore", "--db", offline.db, "--keywords", "chess", "--scorer", "keywords")
    assert offline.kept(web) == {"/near.html"}
    assert not offline.query("SELECT * FROM near_misses")


def test_a_replayed_page_is_archived_once(web, offline):
    add_pages(web)
    offline.crawl(seed=web.url(), archive="all", **BFS).succeeded()
    assert "/near.html" in offline.kept(web)
    assert gzip.decompress(archive_path(offline.db).read_bytes()).count(b"<h1>On chess") == 1
