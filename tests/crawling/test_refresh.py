"""What a refresh revisits."""

import pytest
from loopback import Reply, article, page
from stored import run

from topiccrawl import Crawl


def test_on_an_unchanged_site_it_checks_a_given_share_in_turn_and_leaves_the_backlog(web, offline):
    web["/"] = page("Home", links=web.articles("volcano", (f"/{n}" for n in range(120))))
    offline.crawl(seed=web.url(), keywords="volcano", max_pages=101, refresh=1).succeeded()
    kept, checked = offline.kept(web), set()
    for _ in range(2):
        web.visits.clear()
        offline.crawl(refresh=1, TOPICCRAWL_REFRESH_SHARE=0.1).succeeded()
        assert len(web.requested) == 26
        checked |= set(web.requested) - {"/"}
    assert len(checked) == 50
    assert checked < kept == offline.kept(web)
    offline.crawl().succeeded()
    assert len(offline.kept(web)) == 120


def paths(offline, **criteria):
    return {"/" + found.url.rpartition("/")[2] for found in Crawl(offline.db).pages(**criteria)}


def test_the_budget_that_is_left_finds_every_change_and_a_later_run_keeps_the_marks(web, offline):
    old = web.articles("volcano", (f"/{n}" for n in range(60)))
    web["/"] = page("Home", links=old)
    offline.crawl(seed=web.url(), keywords="volcano", max_pages=200).succeeded()
    assert Crawl(offline.db).status().changes is None
    edited = {f"/{n}" for n in range(3, 60, 8)}
    for path in edited:
        web[path] = article("volcano", f"obsidian {path}")
    web["/"], web["/0"] = page("Home", links=old + web.articles("volcano", ["/new"])), Reply(status=404)
    offline.crawl(refresh=1).succeeded()
    assert paths(offline, new=True) == {"/new"}
    offline.crawl(max_pages=300).succeeded()
    assert paths(offline, new=True) == set()
    found = [paths(offline, change=change) for change in ("added", "changed", "gone", "any")]
    assert found == [{"/new"}, edited, {"/0"}, {"/new", "/0", *edited}]
    said = run("status", "--db", offline.db)
    assert "1 added, 8 changed, 1 gone." in said
    assert "rechecked: 60 of 60" in said
    offline.crawl(refresh=1).succeeded()
    assert "nothing is new." in run("status", "--db", offline.db)


@pytest.mark.parametrize("delay", [0, 3])
def test_rechecks_leave_the_budget_to_the_new_links_of_a_slow_list(web, offline, delay):
    old = web.articles("volcano", (f"/{n}" for n in range(100)))
    web["/"] = page("Home", links=old)
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    new = web.articles("volcano", (f"/new{n}" for n in range(40)))
    web["/"] = Reply(page("Home", links=old + new), delay=delay)
    offline.crawl(refresh=1, max_pages=80).succeeded()
    changes = Crawl(offline.db).status().changes
    assert (changes.added, changes.rechecked) == (40, 39)


def test_a_refused_refresh_does_not_say_that_nothing_is_new(web, offline):
    web["/"] = page("Home", links=web.articles("volcano", ["/a", "/b"]))
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    web["/"] = web["/a"] = web["/b"] = Reply(status=403)
    offline.crawl(refresh=1)
    said = run("status", "--db", offline.db)
    assert "not known." in said
    assert "rechecked: 0 of 2" in said


def test_it_finds_what_changed_or_appeared_under_another_topic(web, offline):
    old = web.articles("volcano", ["/a"]) + web.articles("chess", ["/c"])
    web["/"] = page("Home", links=old)
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    Crawl(offline.db).rescore(keywords="chess")
    web["/"], web["/a"] = page("Home", links=old + web.articles("volcano", ["/b"])), article("volcano", "obsidian")
    offline.crawl(refresh=1).succeeded()
    assert paths(offline) == {"/c"}
    Crawl(offline.db).rescore(version=0)
    assert paths(offline, change="gone") == set()
    offline.crawl(refresh=1).succeeded()
    assert (paths(offline, change="changed"), paths(offline, change="added")) == ({"/a"}, {"/b"})
