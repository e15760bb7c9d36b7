"""A job that a release left on Redis goes on, and is collected whole.

format-N.jsonl holds the commands that rebuild a real job's keys, with bytes as Latin-1. The job had fetched two pages
and collected none. Its host's rest was set to be over, so that it does not depend on the clock.
"""

import asyncio
import json
import time
from pathlib import Path

import pytest

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.redis.backend import RedisBackend

HOST = "127.0.0.1:46287"


def restore(version, redis):
    for line in Path(__file__).with_name(f"format-{version}.jsonl").read_text("ascii").splitlines():
        redis.client.execute_command(*(word.encode("latin-1") for word in json.loads(line)))


@pytest.mark.parametrize(
    ("version", "fetched", "scorer"), [(1, {"/0", "/3"}, "keywords"), (2, {"/0", "/1"}, "default")]
)
def test_a_released_job_is_migrated_resumed_and_collected(redis, offline, crawler, version, fetched, scorer):
    restore(version, redis)
    job_id = redis.client.hget("topiccrawl:{old}:job", "id")
    web = offline.site(HOST)
    paths = web.tree("volcano", 8, delay=0)
    offline.crawl(backend=RedisBackend(redis.job("old")), job="old", max_pages=20).succeeded()
    assert sorted(web.requested) == sorted(set(paths) - fetched)
    crawler.command("collect", "--redis", redis.url, "--job", "old", "--db", crawler.db).succeeded()
    assert crawler.kept(web) == set(paths)
    assert redis.client.hget("topiccrawl:{old}:job", "id") == b"3" + job_id[1:]
    assert asyncio.run(redis.job("old").load()).options.scorer == scorer


def test_a_job_that_an_earlier_release_still_works_on_is_left_alone(redis):
    restore(2, redis)
    redis.client.zadd("topiccrawl:{old}:workers", {"earlier": time.time() + 20})
    with pytest.raises(CrawlError, match="Stop them"):
        asyncio.run(redis.job("old").load())
    assert redis.client.hget("topiccrawl:{old}:job", "id").startswith(b"2-")


def test_a_newer_job_is_refused(redis):
    redis.client.hset("topiccrawl:{new}:job", "id", "99-abc")
    with pytest.raises(CrawlError, match="newer topiccrawl"):
        asyncio.run(redis.job("new").load())
