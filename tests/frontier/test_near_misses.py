"""What both back ends do with near misses, and what workers on Redis do with each other's."""

import asyncio
import contextlib
import sqlite3
from random import Random

import pytest
from frontiers import NOW, WIDE, Blocking, url

from topiccrawl.cluster.collector import Collector
from topiccrawl.frontier.redis.backend import RedisBackend
from topiccrawl.frontier.sqlite.backend import SqliteBackend
from topiccrawl.records import Entry, HttpResponse, Kind, Outcome, Page, Reason, State
from topiccrawl.store.near_misses import compress, page_in


class Worker(Blocking):
    def save(self, name, score, body=b"\x00\n\xff"):
        self.add([Entry(url(name), depth=2, anchor="锚")])
        (lease,) = self.lease(1, 0)
        self.release(lease, WIDE)
        near_miss = compress(
            Page(url(name), Kind.DOCUMENT, name, "正文"), HttpResponse(url(name), 200, (), body), score
        )
        self.finish(lease, outcome(name, Reason.OFF_TOPIC, near_miss=near_miss))

    def ask(self, method, *arguments):
        return self.runner.run(getattr(self.backend.near_misses, method)(*arguments))

    def titles(self):
        cursor, titles = None, set()
        while cursor != 0:
            cursor, pages = self.ask("scan", cursor or 0, 2)
            titles |= {page_in(page).title for page in pages.values()}
        return titles


def outcome(name, reason, **more):
    return Outcome(url=url(name), state=State.DONE, reason=reason, fetched_at=NOW, **more)


@pytest.fixture
def start():
    with contextlib.ExitStack() as stack:
        runner = stack.enter_context(asyncio.Runner())

        def start(backend):
            worker = Worker(runner, backend)
            stack.callback(worker.close)
            worker.begin_run([], [])
            return worker

        yield start


@pytest.fixture(params=["sqlite", "redis"])
def worker(request, tmp_path):
    redis = request.getfixturevalue("redis") if request.param == "redis" else None  # first, so that it stops last
    start = request.getfixturevalue("start")
    return start(RedisBackend(redis.job("j")) if redis else SqliteBackend(tmp_path / "crawl.db"))


def test_the_lowest_scores_go_first_past_either_bound(worker):
    for number in range(1, 6):
        worker.save(f"a{number}", number / 10, Random(number).randbytes(10_000))
    worker.ask("set_scores", {url("a1"): 0.9, url("a9"): 0.9})
    worker.ask("trim", 4, 10**6)
    assert worker.titles() == {"a1", "a3", "a4", "a5"}
    worker.ask("trim", 4, 30_000)
    assert worker.titles() == {"a1", "a5"}


def test_a_near_miss_stays_until_its_replay_is_finished_and_costs_no_budget(worker):
    worker.save("a1", 0.3)
    replay = worker.ask("claim", url("a1"))
    assert (replay.entry.depth, replay.entry.anchor, replay.fetched_at) == (2, "锚", NOW)
    assert replay.response.body == b"\x00\n\xff"
    assert worker.titles() == {"a1"}
    worker.ask("finish", outcome("a1", Reason.DROPPED, replayed=True))
    assert (worker.titles(), worker.ask("claim", url("a1")), worker.ask("is_claimed", url("a1"))) == (
        set(),
        None,
        False,
    )
    assert (worker.status(0).spent, worker.status(0).over) == (1, True)


def test_one_worker_replays_a_near_miss_and_another_takes_over_when_it_is_gone(redis, start):
    one, two = (start(RedisBackend(redis.job("j"))) for _ in range(2))
    one.save("a1", 0.3)
    assert one.ask("claim", url("a1"))
    assert (two.ask("claim", url("a1")), two.ask("is_claimed", url("a1"))) == (None, True)
    two.ask("trim", 0, 0)
    one.leave()
    assert two.ask("claim", url("a1"))
    for worker in (one, two, two):
        worker.ask("finish", outcome("a1", Reason.KEPT, on_topic=True, replayed=True))
    assert redis.client.hmget("topiccrawl:{j}:counts", "on_topic", "near_miss_bytes") == [b"1", b"0"]
    assert not redis.client.keys("*near_miss*")


def test_the_collected_file_has_the_same_near_misses(redis, start, tmp_path):
    worker = start(RedisBackend(redis.job("j")))
    for number in (1, 2, 3):
        worker.save(f"a{number}", number / 10)
    worker.ask("set_scores", {url("a1"): 0.4})
    worker.ask("trim", 2, 10**6)
    worker.runner.run(Collector(worker.backend.job, tmp_path / "crawl.db").run(lambda status: True))
    with contextlib.closing(sqlite3.connect(tmp_path / "crawl.db")) as connection:
        assert dict(connection.execute("SELECT title, score FROM near_misses")) == {"a1": 0.4, "a3": 0.3}
