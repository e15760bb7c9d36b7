import json

from loopback import Reply, article, page, redirect


def test_keeps_the_topic_and_feeds_get_the_same_rows(site, crawler):
    site["/"] = article("volcano", "/", ["/a", "/b"])
    site.articles("volcano", ["/a"])
    site.articles("chess", ["/b"])
    result = crawler.crawl("-O", "out.jsonl", seed=site.url(), keywords="volcano").succeeded()
    assert crawler.outcomes(site) == {"/": "done kept", "/a": "done kept", "/b": "done off-topic"}
    stored = {row["url"]: row for row in crawler.query("SELECT * FROM pages")}
    items = [json.loads(line) for line in (crawler.folder / "out.jsonl").read_text().splitlines()]
    assert len(items) == 2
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


def test_examples_are_fetched_first_and_their_terms_join_the_topic(site, crawler):
    site["/"] = page("Home", links=site.articles("bakery", ["/a"]) + site.articles("chess", ["/b"]))
    site.articles("bakery", ["/like"])
    crawler.crawl(seed=site.url(), examples=site.url("/like"), keywords="bread", CONCURRENT_REQUESTS=1).succeeded()
    assert site.requested[0] == "/like"
    assert crawler.kept(site) == {"/like", "/a"}


def test_the_best_link_goes_first_and_the_budget_holds_over_runs(site, crawler):
    dull = site.articles("chess", (f"/{n}" for n in range(20)))
    site["/"] = page("Home", links=dict.fromkeys(dull, "Results") | {"/x": "The volcano wakes"})
    site.articles("volcano", ["/x"])
    given = {"seed": site.url(), "keywords": "volcano", "CONCURRENT_REQUESTS": 1}
    crawler.crawl(max_pages=2, **given).succeeded()
    assert site.requested == ["/", "/x"]
    assert "max_pages=4" in crawler.crawl(**given).succeeded().log
    crawler.crawl(max_pages=7, seed=site.url()).succeeded()
    assert len(site.requested) == len(set(site.requested)) == 7


def test_a_raised_tunnel_revives_what_it_had_skipped(site, crawler):
    site["/"], site["/1"], site["/2"] = (article("chess", str(n), [f"/{n + 1}"]) for n in range(3))
    site.articles("volcano", ["/3"])
    crawler.crawl(seed=site.url(), keywords="volcano", tunnel=1).succeeded()
    assert crawler.outcomes(site)["/3"] == "skipped tunnel"
    crawler.crawl(tunnel=2).succeeded()
    assert crawler.kept(site) == {"/3"}


def test_blind_orders(site, crawler):
    for path in ("/", "/a", "/b"):
        site[path] = article("volcano", path, [f"{path}a", f"{path}b"])
    for strategy, lengths in (("bfs", [1, 2, 2, 3, 3, 3, 3]), ("dfs", [1, 2, 3, 3, 2, 3, 3])):
        site.visits.clear()
        given = {"strategy": strategy, "db": crawler.folder / f"{strategy}.db", "CONCURRENT_REQUESTS": 1}
        crawler.crawl(seed=site.url(), keywords="volcano", **given).succeeded()
        assert [len(path) for path in site.requested] == lengths


def test_a_seeds_redirect_widens_the_scope_and_a_links_does_not(new_site, crawler):
    old, new, other = new_site(), new_site(), new_site()
    old["/"] = redirect(new.url())
    new["/"], new["/away"] = article("volcano", "/", ["/away", "/loop0"]), redirect(other.url())
    for number in range(15):
        new[f"/loop{number}"] = redirect(f"/loop{number + 1}")
    crawler.crawl(seed=old.url(), keywords="volcano").succeeded()
    assert crawler.kept(new) == {"/"}
    assert not other.visits
    assert crawler.outcomes(new)["/loop11"] == "skipped too-many-redirects"


def test_no_more_than_the_concurrency_is_in_flight(site, crawler):
    site["/"] = page("Home", links=site.articles("volcano", (f"/{n}" for n in range(12)), delay=0.1))
    crawler.crawl(seed=site.url(), keywords="volcano", CONCURRENT_REQUESTS=3, CONCURRENT_REQUESTS_PER_DOMAIN=8)
    assert site.most_open_requests == 3


def test_mistakes_are_named_before_any_request(site, crawler):
    crawler.crawl(seed=site.url(), max_pages="many").failed("max_pages")
    crawler.crawl(seed=site.url(), topic="volcano").failed("did you mean keywords")
    assert not site.visits
    assert not crawler.db.exists()


def test_another_topic_on_the_same_crawl_is_refused(site, crawler):
    site.articles("volcano", ["/"])
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    crawler.crawl(seed=site.url(), keywords="chess").failed("keywords", "another topic")
    assert crawler.kept(site) == {"/"}


def test_a_seed_that_cannot_be_fetched_is_no_success_and_is_tried_again(site, crawler):
    site["/"] = [Reply(status=403), article("volcano", "/")]
    crawler.crawl(seed=site.url(), keywords="volcano").failed("no seed", "403")
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    assert crawler.kept(site) == {"/"}
