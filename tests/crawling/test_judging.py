"""The topic, and the fate of each page."""

import builtins

from loopback import Reply, article, page, prose

from topiccrawl.records import Verdict


def test_examples_are_fetched_first_and_their_terms_join_the_topic(web, offline):
    web["/"] = page("Home", links=web.articles("bakery", ["/a"]) + web.articles("chess", ["/b"]))
    web.articles("bakery", ["/like"])
    offline.crawl(seed=web.url(), examples=web.url("/like"), keywords="bread", CONCURRENT_REQUESTS=1).succeeded()
    assert web.requested[0] == "/like"
    assert offline.kept(web) == {"/like", "/a"}


def test_noindex_and_nofollow_hold_unless_robots_is_not_obeyed(web, offline):
    web["/"] = article("volcano", "/", ["/a"], head='<meta name="ROBOTS" content="NOINDEX">')
    web["/a"] = Reply(article("volcano", "/a", web.articles("volcano", ["/b"])), headers={"X-Robots-Tag": "nofollow"})
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert offline.outcomes(web) == {"/": "done noindex", "/a": "done kept", "/b": "skipped nofollow"}
    offline.db = offline.folder / "second.db"
    offline.crawl(seed=web.url(), keywords="volcano", ROBOTSTXT_OBEY=False).succeeded()
    assert offline.kept(web) == {"/", "/a", "/b"}


def test_a_calendar_ends_while_numbered_articles_go_on(web, offline):
    web["/"] = page("Home", links=["/calendar?year=2000", "/view?id=0"])
    for n in range(40):
        events = [f"No events in {2000 + n}.", *prose("volcano", "calendar")]
        web[f"/calendar?year={2000 + n}"] = page(f"Volcano {2000 + n}", events, [f"/calendar?year={2001 + n}"])
        web[f"/view?id={n}"] = article("volcano", str(n), [f"/view?id={n + 1}"])
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert "/view?id=39" in offline.kept(web)
    assert sum("calendar" in path for path in web.requested) < 10


def test_an_articles_pages_and_copies_are_one_document(web, offline):
    first, second = prose("volcano", "one"), prose("volcano", "two")
    web["/"] = page("Home", links=["/a.html"])
    web["/a.html"] = page("The volcano", first, {"/a_2.html": "Next page", "/copy": "Print"})
    web["/a_2.html"] = page("The volcano (2)", second, {"/a.html": "Previous page"})
    web["/copy"] = page("The volcano", first + second)
    offline.crawl(seed=web.url(), keywords="volcano", CONCURRENT_REQUESTS=1).succeeded()
    assert offline.query("SELECT url, text FROM pages") == [
        {"url": web.url("/a.html"), "text": "\n".join(first + second)}
    ]
    relations = {row["url"]: row["relation"] for row in offline.query("SELECT * FROM addresses")}
    assert relations == {web.url("/a_2.html"): "part", web.url("/copy"): "copy"}


class FileScorer:
    def __init__(self, topic):
        pass

    def score(self, page):
        if page.url.endswith("/a"):
            raise FileNotFoundError("no model")
        return Verdict(1.0)


def test_a_scorers_error_fails_its_page_and_is_not_blamed_on_the_file(web, offline, monkeypatch):
    monkeypatch.setattr(builtins, "FileScorer", FileScorer, raising=False)
    web["/"] = article("volcano", "/", web.articles("volcano", ["/a", "/b"]))
    result = offline.crawl(seed=web.url(), keywords="volcano", scorer="builtins.FileScorer")
    assert (result.status, offline.kept(web), offline.outcomes(web)["/a"]) == (0, {"/", "/b"}, "failed error")
    assert f"the scorer builtins.FileScorer failed on {web.url('/a')}: FileNotFoundError" in result.log
    assert "disk" not in result.log
