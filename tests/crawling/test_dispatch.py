"""Politeness and retries over a whole run."""

import pytest
from loopback import Reply, article, least_gap, page

from topiccrawl.crawling.leases import useful_slots


def test_robots_that_fails_forbids_all_until_the_next_run(web, offline):
    web["/robots.txt"] = Reply(status=503)
    web.articles("volcano", ["/"])
    offline.crawl(seed=web.url(), keywords="volcano").failed("robots.txt", "503")
    assert (web.requested, offline.outcomes(web)) == ([], {"/": "waiting"})
    web["/robots.txt"] = Reply("User-agent: *\nDisallow: /", 404)
    offline.crawl().succeeded()
    assert offline.kept(web) == {"/"}


def test_retry_after_is_waited_out_while_other_hosts_go_on(offline):
    busy, other = offline.site(), offline.site()
    busy["/"] = [Reply(status=429, headers={"Retry-After": "2"}), article("volcano", "/busy")]
    other["/"] = page("Home", links=other.articles("volcano", ["/a"]))
    offline.crawl(seed=f"{busy.url()} {other.url()}", keywords="volcano").succeeded()
    assert least_gap(busy.arrivals()) >= 2
    assert (offline.kept(busy), offline.kept(other)) == ({"/"}, {"/a"})


@pytest.mark.parametrize(("status", "wait"), [(302, "3"), (429, "1, 3")])
def test_retry_after_holds_on_a_redirect_and_when_repeated(web, offline, status, wait):
    web["/"] = [Reply(status=status, headers={"Retry-After": wait, "Location": "/a"}), article("volcano", "/")]
    web.articles("volcano", ["/a"])
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert least_gap(web.arrivals()) >= 3


def test_a_host_that_asks_for_a_long_pause_is_set_aside(offline):
    busy, other = offline.site(), offline.site()
    busy["/"] = Reply(status=503, headers={"Retry-After": "86400"})
    other.articles("volcano", ["/"])
    result = offline.crawl(seed=f"{busy.url()} {other.url()}", keywords="volcano").succeeded()
    assert "wait for the next run" in result.log
    assert offline.outcomes(busy) == {"/": "waiting"}


def test_a_failing_url_is_retried_with_growing_pauses_and_then_left_for_the_next_run(web, offline):
    web["/"], web["/a"] = page("Home", links=["/a"]), [*[Reply(status=500)] * 3, article("volcano", "/a")]
    offline.crawl(seed=web.url(), keywords="volcano", RETRY_TIMES=2).succeeded()
    first, second, third = web.arrivals("/a")
    assert (round(second - first, 1), round(third - second, 1)) == (0.5, 1.0)
    assert (offline.outcomes(web)["/a"], offline.run.context.counts["retries"]) == ("failed server-error", 2)
    offline.crawl(max_pages=2).succeeded()
    assert offline.kept(web) == {"/a"}


def test_a_crawl_delay_is_a_minimum(web, offline):
    web["/robots.txt"] = "User-agent: *\nCrawl-delay: 30"
    web.tree("volcano", 4)
    offline.crawl(seed=web.url("/0"), keywords="volcano", DOWNLOAD_DELAY=1).succeeded()
    assert 30 <= least_gap(web.arrivals()) < 31


def test_every_reason_is_counted(web, offline):
    web["/robots.txt"] = "User-agent: *\nDisallow: /private"
    web["/"] = page("Home", links=["/a", "/b", "/private", "/print", "/missing", "http://elsewhere.test/"])
    web["/a"], web["/b"] = article("volcano", "/a", ["/deep"]), article("chess", "/b", ["/deep", "/print"])
    offline.crawl(seed=web.url(), keywords="volcano", deny="print", max_depth=1).succeeded()
    reasons = "list kept off-topic robots denied http-error out-of-scope too-deep"
    counts = {name: count for name, count in offline.run.context.counts.items() if name.startswith("reason/")}
    assert counts == {f"reason/{reason}": 1 for reason in reasons.split()}


def test_hanging_hosts_hold_no_slots_unless_the_concurrency_is_set(offline):
    def seconds(**given):
        hanging, good = [offline.site() for _ in range(16)], offline.site()
        for site in hanging:
            site["/"] = Reply(delay=25)
        good.articles("volcano", ["/"])
        seeds = " ".join(site.url() for site in [*hanging, good])
        offline.crawl(
            seed=seeds, keywords="volcano", ROBOTSTXT_OBEY=False, db=offline.folder / f"{len(given)}.db", **given
        )
        return good.arrivals()[0] - hanging[0].arrivals()[0]

    assert seconds() < 5
    assert seconds(CONCURRENT_REQUESTS=16) >= 25


def test_only_a_large_crawl_that_has_learned_something_uses_more_slots():
    assert [useful_slots(*given) for given in ((0, 0), (5000, 400), (100, 1000), (500, 1000), (9000, 0))] == [
        16,
        16,
        25,
        40,
        40,
    ]
