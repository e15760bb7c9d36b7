import json

from loopback import article, page


def test_keeps_the_topic_and_feeds_get_the_same_rows(site, crawler):
    site["/"] = article("volcano", "/", ["/a", "/b"])
    site.articles("volcano", ["/a"])
    site.articles("chess", ["/b"])
    result = crawler.crawl("-O", "out.jsonl", seed=site.url(), keywords="volcano").succeeded()
    assert crawler.outcomes(site) == {"/": "done kept", "/a": "done kept", "/b": "done off-topic"}
    stored = {row["url"]: row for row in crawler.query("SELECT * FROM pages")}
    items = [json.loads(line) for line in (crawler.folder / "out.jsonl").read_text().splitlines()]
    assert len(items) == 2
    assert not any(item.pop("fields") for item in items)
    assert all(item.items() <= stored[item["url"]].items() for item in items)
    assert "Kept 2 of 3" in result.log
    assert str(crawler.db) in result.log
    assert len(result.log.splitlines()) < 8


def test_a_seed_alone_gives_a_topic_that_is_logged_and_stored(site, crawler):
    site["/"] = article("volcano", "/", ["/a", "/b"])
    site.articles("volcano", ["/a"])
    site.articles("bakery", ["/b"])
    assert "Inferred topic: volcano" in crawler.crawl(seed=site.url()).succeeded().log
    assert crawler.kept(site) == {"/", "/a"}
    assert "volcano" in crawler.query("SELECT value FROM job WHERE name = 'topic'")[0]["value"]


def test_no_more_than_the_concurrency_is_in_flight(site, crawler):
    site["/"] = page("Home", links=site.articles("volcano", (f"/{n}" for n in range(12)), delay=0.1))
    crawler.crawl(seed=site.url(), keywords="volcano", CONCURRENT_REQUESTS=3, CONCURRENT_REQUESTS_PER_DOMAIN=8)
    assert site.most_open_requests == 3


def test_mistakes_are_named_before_any_request(site, crawler):
    crawler.crawl(seed=site.url(), max_pages="many").failed("max_pages")
    crawler.crawl(seed=site.url(), topic="volcano").failed("did you mean keywords")
    assert not site.visits
    assert not crawler.db.exists()
