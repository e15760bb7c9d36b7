import pytest
from loopback import article, page, prose

from topiccrawl.frontier.redis.backend import RedisBackend
from topiccrawl.policy.traps import RETRIES


@pytest.fixture(params=["sqlite", "redis"])
def crawl(request, web, offline):
    """Runs a breadth-first crawl of `web`, one request at a time, and returns the paths that it requested."""
    redis = request.getfixturevalue("redis") if request.param == "redis" else None

    def run():
        before, shared = len(web.requested), {"backend": RedisBackend(redis.job("a")), "job": "a"} if redis else {}
        offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs", CONCURRENT_REQUESTS=1, **shared).succeeded()
        return web.requested[before:]

    return run


def plant_copies(web, count):
    paths = [f"/view?id={n}" for n in range(count)]
    web["/"] = page("Home", links=paths)
    for path in paths:
        web[path] = page("Volcano", prose("volcano", "the same"))
    return paths


def test_a_later_run_tries_a_few_urls_of_a_trap_and_all_once_they_bring_text(web, crawl):
    paths = plant_copies(web, 60)
    assert len(crawl()) < 30
    assert len(crawl()) == RETRIES
    web.articles("volcano", paths)
    crawl()
    assert sorted(web.requested) == sorted(["/", *paths])


def test_a_pattern_that_recovers_gets_its_skipped_urls_in_the_same_run(web, crawl):
    paths = plant_copies(web, 90)
    for path in paths[20:]:
        web[path] = article("volcano", path)
    assert sorted(crawl()) == sorted(["/", *paths])


def test_dead_links_make_no_trap(web, crawl):
    paths = [f"/view?id={n}" for n in range(30)]
    web["/"] = page("Home", links=paths)
    web["/view?id=29"] = article("volcano", "last")
    assert sorted(crawl()) == sorted(["/", *paths])
