import json
from itertools import pairwise

import pytest
from loopback import Reply, article, page
from redis_server import PASSWORD, until

from topiccrawl import Crawl


@pytest.fixture
def cluster(crawler, redis):
    class Cluster:
        def worker(self, **arguments):
            return crawler.start(**{"db": None, "job": "j", "REDIS_URL": redis.url} | arguments)

        def command(self, name, *words):
            return crawler.command(name, "--redis", redis.url, "--job", "j", *words)

        def collector(self):
            return crawler.launch("topiccrawl", "collect", "--redis", redis.url, "--job", "j", "--db", crawler.db)

    return Cluster()


def test_no_page_is_lost_when_a_worker_the_collector_and_redis_are_killed(site, crawler, redis, cluster):
    paths = site.tree("volcano", 150, delay=1.5)
    own = {"CONCURRENT_REQUESTS": 2, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}
    victim, collector = cluster.worker(seed=site.url("/0"), keywords="volcano", **own), cluster.collector()
    site.wait_for_requests(1)
    survivor = cluster.worker(USER_AGENT="second", LOG_LEVEL="DEBUG", LOG_FILE="second.log", **own)
    until(lambda: site.visits[-1].headers["User-Agent"] == "second" and crawler.db.exists())
    assert len(json.loads(cluster.command("status", "--json").stdout)["workers"]) == 2
    site.tree("volcano", 150)
    victim.kill()
    collector.kill()
    redis.kill()
    redis.start()
    second_collector = cluster.collector()
    crawler.finish(survivor).succeeded()
    crawler.finish(second_collector).succeeded()
    assert crawler.kept(site) == set(paths)
    assert PASSWORD not in (crawler.folder / "second.log").read_text()
    assert not any(PASSWORD.encode() in path.read_bytes() for path in crawler.folder.glob("crawl.db*"))


def test_workers_share_the_budget_the_delay_and_an_inferred_topic(site, crawler, redis, cluster):
    site.tree("volcano", 30)
    workers = [cluster.worker(seed=site.url("/0"), max_pages=10, DOWNLOAD_DELAY=0.3) for _ in range(2)]
    for worker in workers:
        crawler.finish(worker).succeeded()
    assert len(site.requested) == len(set(site.requested)) == 10
    assert min(later - earlier for earlier, later in pairwise(site.arrivals())) >= 0.3
    crawler.finish(cluster.worker(keywords="chess")).failed("another topic")
    cluster.command("delete").failed("collect them")
    cluster.command("collect", "--db", crawler.db).succeeded()
    cluster.command("collect", "--db", "other.db").failed("another file")
    assert len(crawler.found("volcano")) == 10
    assert "waiting for its turn" in crawler.command("why", "--db", crawler.db, crawler.waiting()).stdout
    cluster.command("delete").succeeded()
    assert not redis.client.keys()


def test_a_worker_waits_for_pushed_seeds_and_collects_them(site, crawler, redis, cluster):
    site.articles("volcano", ["/a", "/b"])
    worker = cluster.worker(keywords="volcano", max_pages=2, db=crawler.db, TOPICCRAWL_WAIT_FOR_SEEDS=True)
    redis.client.lpush("j:start_urls", site.url("/a"), "not a url://")
    site.wait_for_requests(1)
    redis.client.lpush("j:start_urls", json.dumps({"url": site.url("/b")}))
    crawler.finish(worker).succeeded()
    assert crawler.kept(site) == {"/a", "/b"}


def test_workers_pause_at_the_backlog_until_a_collector_comes(site, crawler, cluster):
    paths = site.tree("volcano", 40)
    worker = cluster.worker(seed=site.url("/0"), keywords="volcano", TOPICCRAWL_MAX_BACKLOG=6, CONCURRENT_REQUESTS=2)
    assert any("Paused" in line for line in worker.stderr)
    assert len(site.requested) < 10
    cluster.command("collect", "--db", crawler.db).succeeded()
    assert crawler.kept(site) == set(paths)


@pytest.mark.parametrize(("loss", "words"), [("flush", "came back empty"), ("kill", "cannot reach")])
def test_a_lost_redis_is_no_success(site, crawler, redis, cluster, loss, words):
    site.tree("volcano", 300, delay=0.1)
    worker = cluster.worker(seed=site.url("/0"), keywords="volcano", TOPICCRAWL_REDIS_PATIENCE=1)
    site.wait_for_requests(3)
    redis.client.flushall() if loss == "flush" else redis.kill()
    crawler.finish(worker).failed(words)


def test_refresh_archive_and_rescore_work_over_redis(site, crawler, cluster):
    site["/"] = Reply(page("Home", links=site.articles("volcano", ["/a", "/b"])), headers={"ETag": "1"})
    crawler.finish(cluster.worker(seed=site.url(), keywords="volcano", archive="all", max_pages=2, db=crawler.db))
    (first,) = crawler.kept(site)
    site["/"] = page("Home", links=site.articles("volcano", ["/new"]))
    site[first] = article("chess", "now")
    crawler.finish(cluster.worker(refresh=1)).failed("refresh", "db")
    crawler.finish(cluster.worker(refresh=1, max_pages=9, db=crawler.db)).succeeded()
    assert crawler.found("--new") == {site.url("/new")}
    assert crawler.rows("pages", site)[first]["title"].endswith("now")
    assert set(site.requested) == {"/", first, "/new"}
    crawler.command("rescore", "--db", crawler.db, "--keywords", "chess").succeeded()
    assert crawler.kept(site) == {first}


def test_the_last_coverage_counts_every_result_and_a_refresh_needs_them_all(site, crawler, cluster):
    site["/"] = page("Home", links=site.articles("volcano", [f"/{n}" for n in range(8)]))
    result = crawler.finish(cluster.worker(seed=site.url(), keywords="volcano", db=crawler.db)).succeeded()
    assert Crawl(crawler.db).status().coverage.share == 1
    assert "Every page that the crawl could reach has been read" in result.log
    crawler.finish(cluster.worker(seed=site.url(*site.articles("volcano", ["/late"])))).succeeded()
    crawler.finish(cluster.worker(refresh=1, db=crawler.db)).failed("topiccrawl collect")
    cluster.command("collect", "--db", crawler.db).succeeded()
    assert "Refreshing: 10 pages" in crawler.finish(cluster.worker(refresh=1, db=crawler.db)).succeeded().log


def test_what_one_worker_has_learned_reaches_the_next_and_the_collected_file(site, crawler, cluster):
    subjects = ("volcano", "chess", "bakery")
    paths = [path for subject in subjects for path in site.articles(subject, [f"/{subject}{n}" for n in range(8)])]
    site["/"] = page("Home", links=paths)
    site["/unnamed"] = article("volcano", "/unnamed").replace("volcano", "mountain")
    crawler.finish(cluster.worker(seed=site.url(), keywords="volcano", threshold=0.3)).succeeded()
    assert "magma" in json.loads(cluster.command("status", "--json").stdout)["learned"]
    crawler.finish(cluster.worker(seed=site.url("/unnamed"), db=crawler.db)).succeeded()
    assert crawler.kept(site) == {*paths[:8], "/unnamed"}
    assert "magma" in crawler.command("status", "--db", crawler.db).stdout


def test_a_joiner_lowers_no_limit_and_a_full_redis_can_be_read_collected_and_deleted(site, crawler, redis, cluster):
    site.tree("volcano", 20)
    first = cluster.worker(keywords="volcano", max_pages=8, TOPICCRAWL_WAIT_FOR_SEEDS=True)
    until(lambda: redis.client.zcard("topiccrawl:{j}:workers"))
    crawler.finish(cluster.worker(max_pages=2)).failed("running with max_pages=8")
    redis.client.lpush("j:start_urls", site.url("/0"))
    crawler.finish(first).succeeded()
    redis.client.config_set("maxmemory", 1)
    assert json.loads(cluster.command("status", "--json").stdout)["fetched"] == 8
    cluster.command("collect", "--db", crawler.db).succeeded()
    assert len(crawler.kept(site)) == 8
    cluster.command("delete").succeeded()
    assert not redis.client.keys()


def test_marks_on_the_collected_file_reach_a_running_worker(site, crawler, cluster):
    site["/"] = page("Home", links=[*site.articles("volcano", ["/a"]), *site.articles("chess", ["/chess"])])
    given = {"seed": site.url(), "keywords": "volcano", "max_pages": 9, "db": crawler.db}
    worker = cluster.worker(**given, TOPICCRAWL_WAIT_FOR_SEEDS=1)
    until(lambda: len(site.requested) == 3 and Crawl(crawler.db).status().fetched == 3)
    Crawl(crawler.db).mark(site.url("/a"), False)
    Crawl(crawler.db).mark(site.url("/chess"), True)
    until(lambda: crawler.kept(site) == {"/chess"})
    assert json.loads(cluster.command("status", "--json").stdout)["spent"] == 3
    worker.terminate()
    crawler.finish(worker)
