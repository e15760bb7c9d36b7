"""What a refresh finds and records, in one process and on Redis."""

import json
from datetime import datetime

import docx
import pytest
from loopback import Reply, article, page, prose, redirect
from stored import run

from topiccrawl import Crawl


@pytest.fixture(params=["sqlite", "redis"])
def crawl(request, site, crawler):
    """Runs a real crawl or refresh of the site, and returns the changes by path."""
    shared = {"REDIS_URL": request.getfixturevalue("redis").url} if request.param == "redis" else {}

    def crawl(**given):
        crawler.crawl(seed=site.url(), keywords="volcano", job="j", **shared, **given).succeeded()
        return {each.url.removeprefix(site.url()[:-1]): each for each in Crawl(crawler.db).changes()}

    return crawl


def story(name, *more, subject="volcano"):
    return page(f"The {subject} report {name}", [*prose(subject, name), *more])


def listing(*paths, pager=()):
    return page("Home", links={path: f"The volcano report {path}" for path in paths} | dict(pager))


def test_each_kind_of_change_is_found_with_its_lines_and_its_earlier_text(site, crawler, crawl):
    paths = ["/edited", "/counted", "/moved", "/renamed", "/deleted", "/error", "/linked"]
    for path in paths:
        site[path] = story(path)
    site["/"] = listing(*paths)
    site["/edited"] = story("/edited", "The grant for each volcano survey is 8000 euros.")
    site["/counted"] = story("/counted", "Views: 12")
    site["/linked"] = story("/linked").replace("</p>", ' See <a href="http://a.invalid/1">the map</a>.</p>', 1)
    assert crawl() == {}
    site["/"] = listing("/edited", "/counted", "/linked", "/new", "/renamed-2")
    site["/edited"] = story("/edited", "The grant for each volcano survey is 6000 euros.")
    site["/counted"] = story("/counted", "Views: 57")
    site["/linked"] = story("/linked").replace("</p>", ' See <a href="http://a.invalid/2">the map</a>.</p>', 1)
    site["/moved"], site["/moved-2"] = (
        redirect("/moved-2", 301),
        story("/moved", "It was corrected in May, by the editor."),
    )
    site["/renamed"], site["/renamed-2"] = Reply(status=404), story("/renamed")
    site["/error"], site["/oops"] = redirect("/oops"), page("Page not found", ["That page does not exist."])
    site["/deleted"], site["/new"] = Reply(status=410), story("/new")
    found = crawl(refresh=1)
    assert {path: each.change for path, each in found.items()} == {
        **dict.fromkeys(("/edited", "/linked", "/moved-2"), "changed"),
        "/renamed-2": "moved",
        "/deleted": "gone",
        "/error": "gone",
        "/new": "added",
    }
    assert found["/edited"].removed == ["The grant for each volcano survey is 8000 euros."]
    assert found["/linked"].added == ["http://a.invalid/2"]
    assert found["/moved-2"].old_url == site.url("/moved")
    texts = crawler.query("SELECT text FROM versions WHERE url = ? ORDER BY fetched_at", site.url("/edited"))
    assert [row["text"][-11:-7] for row in texts] == ["8000", "6000"]
    assert crawl(refresh=1) == {}
    assert Crawl(crawler.db).status().changes.complete


def test_a_small_budget_says_what_it_left_and_the_backlog_is_no_news(site, crawler, crawl):
    site["/"] = page("Home", links=site.articles("volcano", (f"/{n}" for n in range(12))))
    crawl(max_pages=9)
    crawl(refresh=1, max_pages=5)
    said = run("status", "--db", crawler.db)
    assert "Not read: documents 4." in said
    assert "nothing is new" not in said.lower()
    assert crawl(max_pages=50) == {}
    assert len(crawler.kept(site)) == 12
    assert len(site.requested) == 9 + 5 + 4


def test_a_lapsed_login_replaces_nothing_and_new_cookies_bring_the_changes(site, crawler, crawl, tmp_path):
    (cookies := tmp_path / "cookies.txt").write_text(f"{site.host}\tFALSE\t/\tFALSE\t0\tsid\tone\n")
    paths = [f"/{n}" for n in range(6)]
    site["/"] = page("Home", links=site.articles("volcano", paths))
    crawl(cookies_file=cookies)
    for path in paths:
        site[path] = page("Oha", ["Nur Mitglieder kommen hier weiter, leider."])
    assert crawl(refresh=1) == {}
    assert [warning.kind for warning in Crawl(crawler.db).status().warnings] == ["login-lapsed"]
    site.articles("volcano", paths)
    site["/3"] = article("volcano", "obsidian")
    assert list(crawl()) == ["/3"]


def changes(offline, **period):
    return {"/" + each.url.rpartition("/")[2]: each.change for each in Crawl(offline.db).changes(**period)}


def test_a_period_has_net_changes_in_every_front_end(web, offline, tmp_path):
    web["/"], web["/a"], web["/b"] = listing("/a", "/b"), story("/a"), story("/b")
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    offline.clock.now += 1
    monday = offline.clock.timestamp()
    web["/a"], web["/b"] = story("/a", "It was a mistake, we say."), story("/b", "The road is closed until June.")
    offline.crawl(refresh=1).succeeded()
    tuesday, web["/a"] = datetime.fromisoformat(offline.clock.timestamp()), story("/a")
    offline.crawl(refresh=1).succeeded()
    assert changes(offline) == {"/a": "changed"}
    assert changes(offline, since=monday) == {"/b": "changed"}
    assert changes(offline, since=monday, until=tuesday) == {"/a": "changed", "/b": "changed"}
    assert changes(offline, until=tuesday.astimezone().date()) == {"/a": "added", "/b": "added"}
    assert "+ The road is closed" in run("changes", "--db", offline.db, "--since", monday)
    period = ("--db", offline.db, "--since", monday, "--change", "any")
    run("export", tmp_path / "out.jsonl", *period)
    assert json.loads((tmp_path / "out.jsonl").read_text())["change"] == "changed"
    run("export", tmp_path / "week.docx", *period, "--title", "Week 12")
    lines = [paragraph.text for paragraph in docx.Document(tmp_path / "week.docx").paragraphs]
    assert lines[0] == "Week 12"
    assert {"Changed", "Now: The road is closed until June."} <= set(lines)


def test_a_sitemap_brings_an_edit_forward_and_a_full_list_has_its_next_page_read(web, offline):
    def sitemap(edited):
        dates = (
            f"<url><loc>{web.url(p)}</loc><lastmod>{2999 if p == edited else 2001}-01-01</lastmod></url>" for p in old
        )
        return Reply(f"<urlset>{''.join(dates)}</urlset>", headers={"Content-Type": "application/xml"})

    old, pager = [f"/{n}" for n in range(60)], [("/?page=2", "2")]
    web.articles("volcano", [*old, *(new := [f"/new{n}" for n in range(5)])])
    web["/"], web["/?page=2"], web["/sitemap.xml"] = listing(*old[:3], pager=pager), listing(*old[3:6]), sitemap("")
    offline.crawl(seed=[web.url(), web.url("/sitemap.xml")], keywords="volcano").succeeded()
    web["/"], web["/?page=2"], web["/sitemap.xml"] = listing(*new[:3], pager=pager), listing(*new[3:]), sitemap("/41")
    web["/41"] = article("volcano", "obsidian")
    offline.crawl(refresh=1, max_pages=10).succeeded()
    assert changes(offline) == dict.fromkeys(new, "added") | {"/41": "changed"}


def test_a_page_stays_when_its_score_falls_and_a_failed_list_is_told(web, offline):
    web["/"], web["/list"], web["/a"] = listing("/list"), listing("/a", "/b", "/c"), story("/a")
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    web["/list"], web["/a"] = Reply(status=500), story("/a", subject="chess")
    offline.crawl(refresh=1)
    crawl = Crawl(offline.db)
    assert changes(offline) == {"/a": "changed"}
    assert "stays although" in crawl.why(web.url("/a")).message
    assert [warning.kind for warning in crawl.status().warnings] == ["unchecked"]
    assert (crawl.status().changes.failed, crawl.status().changes.complete) == (1, False)


def test_a_wikis_empty_page_is_gone(web, offline):
    web["/"], web["/a"] = listing("/a"), story("/a")
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    web["/a"] = page("a", ["Dieses Thema existiert noch nicht, leider."], head="<meta name=robots content=noindex>")
    offline.crawl(refresh=1).succeeded()
    assert changes(offline) == {"/a": "gone"}


def test_a_copy_that_changes_with_its_original_is_one_change(web, offline):
    web["/"], web["/a"], web["/b"] = listing("/a", "/b"), story("/a"), story("/a")
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    web["/a"] = web["/b"] = article("volcano", "obsidian")
    offline.crawl(refresh=1).succeeded()
    assert list(changes(offline).values()) == ["changed"]


def test_the_table_of_facts_above_a_headline_is_stored_and_compared(web, offline):
    def notice(state):
        facts = f"<table><tr><td>文号</td><td>示发17号</td></tr><tr><td>有效性</td><td>{state}</td></tr></table>"
        return story("/a").replace("<h1>", f"{facts}<h1>")

    web["/"], web["/a"] = listing("/a"), notice("有效")
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    web["/a"] = notice("已废止")
    offline.crawl(refresh=1).succeeded()
    (change,) = Crawl(offline.db).changes()
    assert (change.removed, change.added) == (["有效性\t有效"], ["有效性\t已废止"])
    assert Crawl(offline.db).search("示发").total == 1


def test_an_unlabelled_number_that_only_rises_stops_being_a_change(web, offline):
    web["/"], seen = listing("/a"), []
    for count in range(5):
        web["/a"] = story("/a", f"★ {10 + count}")
        offline.crawl(seed=web.url(), keywords="volcano", refresh=count > 0).succeeded()
        seen.append(len(changes(offline)))
    assert seen == [0, 1, 1, 0, 0]
