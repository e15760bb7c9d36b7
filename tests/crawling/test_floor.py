"""The floor over a whole run. Each link's priority is fixed by its path, so the ranker has no part in it."""

from contextlib import closing

import pytest
from loopback import Reply, page

from topiccrawl.frontier.floor import Floor, good_rank
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.store.database import open_readonly
from topiccrawl.store.job_state import read_job

GOOD, POOR = [f"/good{number}" for number in range(20)], [f"/poor{number}" for number in range(20)]


@pytest.fixture
def sites(offline, monkeypatch):
    """A host with good links, and one with poor links, which also has the start page."""
    monkeypatch.setattr(Ranker, "rank", lambda _, urls, *rest: [1.0 if "good" in url else -4.0 for url in urls])
    monkeypatch.setattr(Ranker, "host_bonuses", lambda _: {})
    good, poor = offline.site(), offline.site()
    links = [*map(good.url, good.articles("volcano", GOOD)), *poor.articles("chess", POOR)]
    poor["/"] = page("Home", links=links)
    return good, poor


def crawl(offline, start, **given):
    """The seconds that the crawl takes."""
    usual = {"seed": start.url(), "keywords": "volcano", "scope": "web", "max_pages": 16, "DOWNLOAD_DELAY": 1}
    offline.crawl(**usual | given).succeeded()
    return offline.clock.now - start.visits[0].arrived


@pytest.mark.parametrize("delay", [0, 1, 60])
def test_the_budget_goes_to_the_good_host_at_any_pace(offline, sites, delay):
    good, poor = sites
    crawl(offline, poor, DOWNLOAD_DELAY=delay)
    assert (len(good.requested), poor.requested) == (15, ["/"])


def test_the_poor_links_get_what_the_good_ones_leave(offline, sites):
    good, poor = sites
    crawl(offline, poor, max_pages=100)
    assert (len(good.requested), len(poor.requested)) == (20, 21)


@pytest.mark.parametrize("given", [{"max_pages": 0}, {"strategy": "bfs"}, {"strategy": "dfs"}])
def test_nothing_waits_without_a_budget_or_a_ranking(offline, sites, given):
    good, poor = sites
    crawl(offline, poor, **given)
    assert poor.arrivals("/poor0")[0] < good.arrivals()[3]


@pytest.mark.parametrize(
    ("paths", "reply"),
    [
        (GOOD, Reply(status=503)),
        (GOOD, Reply(status=429, headers={"Retry-After": "120"})),
        (GOOD, Reply(delay=1000)),
        (["/robots.txt"], Reply(delay=1000)),
        (["/robots.txt"], Reply("User-agent: *\nCrawl-delay: 120")),
    ],
)
def test_a_good_host_that_fails_or_is_very_slow_does_not_stall_the_rest(offline, sites, paths, reply):
    good, poor = sites
    for path in paths:
        good[path] = reply
    crawl(offline, poor)
    assert poor.arrivals("/poor0")[0] - poor.arrivals("/")[0] < 10


def test_the_wait_and_the_time_left_are_stored_for_other_programs(offline, sites):
    good, poor = sites
    seen, reply = [], good.routes["/good9"]

    def look():
        with closing(open_readonly(offline.db)) as connection:
            seen.append(read_job(connection).progress)
        return reply

    good["/good9"] = look
    crawl(offline, poor)
    assert seen[0].waiting_for == good.host
    assert 5 <= seen[0].seconds_left <= 20


def test_a_long_crawl_does_not_wait_while_lesser_links_are_on_topic_too(offline, monkeypatch):
    monkeypatch.setattr(Ranker, "rank", lambda _, urls, *rest: [1.0 if "good" in url else -1.3 for url in urls])
    monkeypatch.setattr(Ranker, "host_bonuses", lambda _: {})
    best, *others = [offline.site() for _ in range(11)]
    lesser = [site.url(path) for site in others for path in site.articles("volcano", POOR[:8])]
    best["/"] = page("Home", links=[*lesser[:30], "/late"])
    best["/late"] = Reply(page("More", links=best.articles("volcano", GOOD) + lesser), delay=4)
    crawl(offline, best, max_pages=500)
    assert max(max(site.arrivals()) for site in others) < max(best.arrivals())


def test_the_good_rank_ends_at_the_first_group_with_too_many_misses():
    good, mixed = [(2.0, True)] * 20, [(1.0, number % 2 == 0) for number in range(20)]
    assert [good_rank(good), good_rank(good + mixed), good_rank(mixed)] == [1.5, 2.0, Floor().good_rank]
