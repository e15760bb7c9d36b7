import asyncio

import pytest
from redis_server import free_port
from scrapy.settings import Settings

from topiccrawl.backends import open_backend, shared_job
from topiccrawl.errors import CrawlError
from topiccrawl.job import JobState
from topiccrawl.options import Options


@pytest.mark.parametrize(
    ("settings", "variable", "words"),
    [
        ({"REDIS_HOST": "127.0.0.1", "REDIS_PORT": 1}, "", "REDIS_HOST is set, REDIS_PORT is set"),
        ({}, "redis://:secret@127.0.0.1:1", "REDIS_URL environment variable"),
        ({"REDIS_URL": ""}, "", "setting is empty"),
        ({}, "", ""),
    ],
)
def test_a_crawl_that_may_be_meant_as_a_worker_says_that_it_runs_alone(
    tmp_path, monkeypatch, caplog, settings, variable, words
):
    monkeypatch.setenv("REDIS_URL", variable)
    options = Options.parse({"seed": "https://a.test/", "db": tmp_path / "crawl.db"})
    asyncio.run(open_backend(options, Settings(settings)).close())
    assert ("runs alone" in caplog.text) == bool(words)
    assert words in caplog.text
    assert "secret" not in caplog.text


def test_the_connection_to_a_replica_is_dropped_so_that_the_next_can_reach_a_new_primary(redis):
    async def write_to_a_replica():
        job = shared_job("j", Settings({"REDIS_URL": redis.url, "TOPICCRAWL_REDIS_PATIENCE": 0}))
        await job.create()
        before = {client["id"] for client in redis.client.client_list()} - {str(redis.client.client_id())}
        redis.client.replicaof("127.0.0.1", free_port())
        with pytest.raises(CrawlError, match="read-only replica"):
            await job.update(JobState(stopped="now"))
        assert before
        assert before.isdisjoint(client["id"] for client in redis.client.client_list())
        await job.close()

    asyncio.run(write_to_a_replica())
