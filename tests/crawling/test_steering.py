"""Marks win over scores, teach about other pages, reach a running crawl, and can be taken back."""

import json

import pytest
from loopback import article, page, prose
from stored import found, run

from topiccrawl import ArgumentError, Crawl
from topiccrawl.store.marks import MarkInbox

STATE = (
    "SELECT url, reason, urls.score, terms, on_topic, pages.score AS kept_score FROM urls LEFT JOIN pages USING (url)"
)


def mixed(subject, name):
    """An article on another subject that names a volcano once."""
    return page(f"On {subject} {name}", [*prose(subject, name), f"From {name} one can see a volcano."])


@pytest.fixture
def crawl(web, offline):
    paths = [*web.articles("volcano", ["/a", "/b", "/c"]), *web.articles("chess", ["/chess"])]
    web["/copy"] = article("volcano", "/a")
    web["/"] = page("Home", links=[*paths, "/copy"])
    offline.crawl(seed=web.url(), keywords="volcano", scorer="keywords", strategy="bfs", max_pages=6).succeeded()
    return Crawl(offline.db)


def test_a_mark_covers_copies_and_is_undone_exactly(web, offline, crawl):
    before = offline.query(STATE)
    changes = crawl.mark(web.url("/copy"), False)
    assert ([each.url for each in changes.went_out], changes.came_in) == ([web.url("/a")], [])
    assert web.url("/a") not in found(offline.db, "volcano")
    assert crawl.why(web.url("/a")).mark is False
    assert crawl.status().marks == {"yes": 0, "no": 1}
    assert {each.url for each in crawl.review()} <= {web.url("/b"), web.url("/c")}
    assert "Came in: 1" in run("mark", "--db", offline.db, "clear", web.url("/a"))
    assert offline.query(STATE) == before


def test_a_page_that_was_not_saved_is_fetched_once_on_a_spent_budget(web, offline, crawl):
    assert crawl.mark(web.url("/chess"), True).to_fetch == [web.url("/chess")]
    for _ in range(2):
        offline.crawl().succeeded()
    assert "/chess" in offline.kept(web)
    assert (web.requested.count("/chess"), crawl.status().spent) == (2, 6)
    crawl.mark(web.url("/chess"), None)
    assert "/chess" not in offline.kept(web)


def test_marks_survive_a_refresh_and_a_rescore_and_win_over_require(web, offline, crawl):
    crawl.mark(web.url("/a"), False)
    crawl.mark(web.url("/b"), True)
    web["/a"] = web["/new-copy"] = article("volcano", "/a").replace("</h1>", " again</h1>")
    offline.crawl(seed=web.url("/new-copy"), refresh=1, max_pages=50, TOPICCRAWL_REFRESH_SHARE=1).succeeded()
    assert offline.kept(web) == {"/b", "/c"}
    Crawl(offline.db).rescore(require="zebra")
    assert offline.kept(web) == {"/b"}
    Crawl(offline.db).rescore(version=0)
    crawl.mark(web.url("/a"), None)
    assert offline.kept(web) == {"/a", "/b", "/c"}
    assert not offline.rows("pages", web)["/a"]["gone_at"]


def test_a_mark_on_a_further_page_covers_the_whole_article(web, offline):
    web["/a.html"] = page("On volcanoes", prose("volcano", "one"), {"/a_2.html": "Next page"})
    web["/a_2.html"] = page("Continued (2)", prose("bakery", "two"), {"/a.html": "Previous page"})
    offline.crawl(seed=web.url("/a.html"), keywords="volcano").succeeded()
    crawl, before = Crawl(offline.db), offline.query(STATE)
    assert [each.url for each in crawl.mark(web.url("/a_2.html"), False).went_out] == [web.url("/a.html")]
    crawl.mark(web.url("/a.html"), None)
    assert offline.query(STATE) == before


@pytest.mark.parametrize(("path", "advice"), [("/", "list of links"), ("/unknown", "has not seen")])
def test_what_is_no_document_cannot_be_marked_yes(web, crawl, path, advice):
    with pytest.raises(ArgumentError, match=advice):
        crawl.mark(web.url(path), True)


@pytest.fixture
def near(web, offline):
    """Articles on chess and on baking that all score just below the threshold."""
    for subject in ("chess", "bakery"):
        for n in range(8):
            web[f"/{subject}{n}"] = mixed(subject, f"{subject}{n}")
    web["/"] = page("Home", links=[f"/{subject}{n}" for n in range(8) for subject in ("chess", "bakery")])
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs", max_pages=13, threshold=0.4).succeeded()
    assert not offline.kept(web)
    return Crawl(offline.db)


def test_marks_teach_about_stored_pages_and_later_ones(web, offline, near):
    asked = json.loads(run("review", "--db", offline.db, "--json", "--count", 2))["pages"]
    assert {each["title"].split()[1] for each in asked} == {"chess", "bakery"}
    marked = {subject: [web.url(f"/{subject}{n}") for n in range(3)] for subject in ("chess", "bakery")}
    near.mark(marked["bakery"], False)
    near.mark(marked["chess"], True)
    assert offline.kept(web) == {f"/chess{n}" for n in range(6)}
    offline.crawl(max_pages=20).succeeded()
    assert offline.kept(web) == {f"/chess{n}" for n in range(8)}
    near.mark([*marked["chess"], *marked["bakery"]], None)
    assert not offline.kept(web)


def test_a_run_applies_the_marks_that_wait_and_orders_links_by_them(web, offline):
    paths = web.articles("volcano", [f"/{n}" for n in range(12)])
    web["/x"], web["/y"] = article("volcano", "/x", paths[:6]), article("volcano", "/y", paths[6:])
    offline.crawl(seed=[web.url("/x"), web.url("/y")], keywords="volcano", max_pages=2).succeeded()
    MarkInbox(offline.db).add({web.url("/x"): False, web.url("/y"): True})
    assert Crawl(offline.db).why(web.url("/x")).mark is False
    offline.crawl(max_pages=5).succeeded()
    assert set(web.requested[2:]) <= set(paths[6:])
    assert "/x" not in offline.kept(web)
    assert not MarkInbox(offline.db).waiting()


def test_a_struck_word_is_not_learned_again_and_going_back_restores_it(web, offline):
    names = [(subject, [f"/{subject}{n}" for n in range(8)]) for subject in ("volcano", "chess", "bakery")]
    web["/"] = page("Home", links=[path for subject, paths in names for path in web.articles(subject, paths)])
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs").succeeded()
    crawl, before = Crawl(offline.db), offline.query(STATE)
    learned = crawl.status().learned
    Crawl(offline.db).rescore(ignore=["Magma"])
    assert "magma" in set(learned) - set(crawl.status().learned)
    assert "magma" not in crawl.why(web.url("/volcano7")).related
    run("rescore", "--db", offline.db, "--ignore", "")
    assert (crawl.status().learned, offline.query(STATE)) == (learned, before)
    Crawl(offline.db).rescore(ignore="magma")
    offline.crawl(seed=web.url(web.articles("volcano", ["/more"])[0])).succeeded()
    assert "magma" not in crawl.status().learned
