"""A job whose hosts are divided among partitions, also on a real Redis Cluster."""

import asyncio

import pytest
from loopback import article
from redis_server import RedisCluster, until

from topiccrawl.frontier.protocol import Politeness
from topiccrawl.frontier.redis.backend import RedisBackend
from topiccrawl.records import Entry


@pytest.fixture
def shards(tmp_path):
    yield (cluster := RedisCluster(tmp_path))
    cluster.kill()


def test_no_page_is_lost_when_a_slot_moves_and_a_replica_takes_over(new_site, crawler, shards):
    sites, count = [new_site() for _ in range(6)], 150
    urls = [sites[number % 6].url(f"/{number}") for number in range(count)]
    for number in range(count):
        sites[number % 6][f"/{number}"] = article("volcano", str(number), urls[2 * number + 1 : 2 * number + 3])
    given = {"job": "j", "REDIS_URL": f"{shards.url}?decode_responses=False", "TOPICCRAWL_PARTITIONS": 4}
    given |= {"TOPICCRAWL_ALLOWED_NETWORKS": "127.0.0.0/8", "DOWNLOAD_DELAY": 0.3}
    worker = crawler.start(seed=urls[0], keywords="volcano", scope="web", **given)
    first, second, replica = shards.nodes
    until(lambda: sum(len(site.requested) for site in sites) > 20)
    assert first.client.dbsize() > 1 < second.client.dbsize()
    shards.move_slot(first, second, first.client.randomkey(), pause=0.7)
    until(lambda: sum(len(site.requested) for site in sites) > 60)
    assert worker.poll() is None
    # With writes paused, the replica has them all. One primary of two is no majority, so it is told to take over.
    second.client.client_pause(20_000, all=False)
    until(lambda: len({node.client.info("replication")["master_repl_offset"] for node in (second, replica)}) == 1)
    second.kill()
    shards.say(replica, "FAILOVER", "TAKEOVER")
    crawler.finish(worker).succeeded()
    assert sum(len(crawler.kept(site)) for site in sites) == count
    crawler.command("delete", "--redis", first.url, "--job", "j").succeeded()
    assert first.client.dbsize() == replica.client.dbsize() == 0


@pytest.mark.parametrize("budget", [1, 37, 150])
def test_workers_that_lease_at_once_spend_the_budget_exactly(redis, budget):
    async def work(backend):
        frontier, count = backend.frontier, 0
        while (await frontier.status(budget)).ready_in is not None:
            for lease in await frontier.lease(8, budget):
                count += 1
                await frontier.release(lease, Politeness(limit=2))
        return count

    async def run():
        backends = [RedisBackend(redis.job("j", partitions=4)) for _ in range(5)]
        await asyncio.gather(*(backend.frontier.begin_run((), ()) for backend in backends))
        await backends[0].frontier.add([Entry(f"http://h{n % 40}.test/{n}", priority=n % 7) for n in range(300)])
        counts = await asyncio.gather(*map(work, backends))
        await asyncio.gather(*(backend.close() for backend in backends))
        return sum(counts)

    assert asyncio.run(run()) == budget


def test_a_job_that_has_lost_a_partition_can_be_deleted(site, crawler, redis):
    site.articles("volcano", ["/"])
    given = {"job": "j", "REDIS_URL": redis.url, "TOPICCRAWL_PARTITIONS": 2}
    crawler.crawl(seed=site.url(), keywords="volcano", **given).succeeded()
    redis.client.delete("topiccrawl:{j#0}:job")
    crawler.command("delete", "--redis", redis.url, "--job", "j", "--force").succeeded()
    assert not redis.client.keys()
