"""A job that the first release left on Redis goes on, and is collected whole.

format-1.jsonl holds the commands that rebuild a real job's keys, with bytes as Latin-1. The job had fetched two pages
and collected none. Its host's rest was set to be over, so that it does not depend on the clock.
"""

import asyncio
import json
from pathlib import Path

import pytest

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.redis.backend import RedisBackend

HOST = "127.0.0.1:46287"


def test_a_released_job_is_resumed_and_collected_under_its_id(redis, offline, crawler):
    for line in Path(__file__).with_name("format-1.jsonl").read_text("ascii").splitlines():
        redis.client.execute_command(*(word.encode("latin-1") for word in json.loads(line)))
    job_id = redis.client.hget("topiccrawl:{old}:job", "id")
    web = offline.site(HOST)
    paths = web.tree("volcano", 8, delay=0)
    offline.crawl(backend=RedisBackend(redis.job("old")), job="old", max_pages=20).succeeded()
    assert sorted(web.requested) == sorted(set(paths) - {"/0", "/3"})
    crawler.command("collect", "--redis", redis.url, "--job", "old", "--db", crawler.db).succeeded()
    assert crawler.kept(web) == set(paths)
    assert redis.client.hget("topiccrawl:{old}:job", "id") == job_id
    assert asyncio.run(redis.job("old").load()).options.scorer == "keywords"


def test_a_newer_job_is_refused(redis):
    redis.client.hset("topiccrawl:{new}:job", "id", "99-abc")
    with pytest.raises(CrawlError, match="newer topiccrawl"):
        asyncio.run(redis.job("new").load())
