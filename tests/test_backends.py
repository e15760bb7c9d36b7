import asyncio

import pytest
from scrapy.settings import Settings

from topiccrawl.backends import open_backend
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
