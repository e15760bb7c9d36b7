"""What only a shared frontier must do."""

import asyncio
import contextlib

import pytest
from frontiers import WIDE, Blocking, names, url
from redis_server import PASSWORD, free_port, until

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.floor import Floor
from topiccrawl.frontier.protocol import Politeness
from topiccrawl.frontier.redis.backend import RedisBackend
from topiccrawl.records import Entry, Reason

SHORT_LIFE = 0.4


@pytest.fixture
def worker(redis):
    """Starts workers. Each has an event loop of its own, so its heart beats only while the test calls it."""
    with contextlib.ExitStack() as stack:

        def start(patience=30, **options):
            backend = RedisBackend(redis.job("shared", patience=patience), **options)
            started = Blocking(stack.enter_context(asyncio.Runner()), backend)
            stack.callback(started.close)
            started.begin_run([Reason.TIMEOUT], [])
            return started

        yield start


def idle(worker):
    worker.runner.run(asyncio.sleep(0.02))
    return True


def outcomes(redis):
    return [kind for _, fields in redis.client.xrange("topiccrawl:{shared}:results") for kind in fields]


def test_workers_share_the_budget_and_each_hosts_politeness(worker):
    one, two = worker(), worker()
    one.put_urls(a1=4, a2=3, b1=2, c1=1)
    (first,) = one.lease(1, 2)
    assert names(two.lease(5, 2)) == ["b1"]
    one.end(first, politeness=Politeness(rest=500))
    assert names(two.lease(5, 0)) == ["c1"]


def test_the_floor_counts_what_other_workers_hold_and_resting_hosts(worker, redis):
    one, two = worker(), worker()
    one.put_urls(a1=2, b1=-3)
    (lease,) = one.lease(1, 100)
    assert two.lease(5, 100, Floor()) == []
    one.end(lease)
    resting = "cmsgpack.pack({0, 0, 1, 0, redis.call('TIME')[1] + 25, 0, 0})"
    redis.client.eval(f"redis.call('HSET', KEYS[1], 'a.test', {resting})", 1, "topiccrawl:{shared}:hosts")
    one.put_urls(a2=2)
    assert two.status(100, Floor()).waiting_for == "a.test"


def test_a_dead_workers_urls_go_to_the_others_and_its_late_answer_does_no_harm(worker, redis):
    dead, alive = worker(lifetime=SHORT_LIFE), worker(lifetime=5)
    dead.put_urls(a1=1)
    (lost,) = dead.lease(1, 1)
    (again,) = until(lambda: idle(alive) and alive.lease(1, 1))
    dead.end(lost)
    assert (alive.status(1).leased, alive.status(1).spent) == (1, 1)
    alive.end(again)
    assert outcomes(redis) == [b"entries", b"outcome", b"worker"]


def test_a_url_that_keeps_killing_workers_fails_and_takes_no_other_with_it(worker, redis):
    watcher = worker(lifetime=3)
    watcher.put_urls(a1=2, b1=1)
    taken = []
    for _ in range(3):
        taken.append(names(worker(lifetime=SHORT_LIFE).lease(2, 0)))
        until(lambda: idle(watcher) and not watcher.status(0).leased)
    assert taken == [["a1", "b1"], ["a1", "b1"], ["a1"]]
    assert watcher.drain() == ["b1"]
    assert b"fatal" in outcomes(redis)


def test_a_lease_whose_reply_was_lost_comes_back(worker):
    one = worker(lifetime=2)
    one.put_urls(a1=1)
    one.lease(1, 0)
    one.frontier._held.clear()
    assert names(until(lambda: idle(one) and one.lease(1, 0))) == ["a1"]


def test_a_worker_that_joins_does_not_undo_the_back_offs_of_the_run(worker):
    one = worker()
    one.put_urls(a1=2, a2=1)
    one.end(one.lease(1, 0)[0], politeness=Politeness(set_aside=True))
    assert worker().drain() == []


def test_a_worse_path_from_a_slower_worker_does_not_take_a_url_out_of_the_queue(worker):
    one, two = worker(), worker()
    one.add([Entry(url("a1"), depth=1)])
    two.add([Entry(url("a1"), Reason.TOO_DEEP, depth=9)])
    assert one.drain() == ["a1"]


def test_workers_hear_what_the_others_learn_exactly_once(worker):
    one, two = worker(), worker()
    assert (one.exchange({"a": 1e-7}), two.exchange({"a": 2.0})) == ({}, {"a": 1e-7})
    two.exchange({"a": 3.0, "b": 1.0})
    assert (one.exchange({}), one.exchange({}), two.exchange({})) == ({"a": 5.0, "b": 1.0}, {}, {})


@pytest.mark.parametrize("command", [("RPUSH",), ("SADD",), ("ZADD", 1)])
def test_a_pushed_seed_stays_until_it_has_been_entered(worker, redis, command):
    redis.client.execute_command(command[0], "shared:start_urls", *command[1:], b"\xff seed")
    one = worker()
    assert one.pushed_seeds([]) == one.pushed_seeds([]) == [b"\xff seed"]
    assert one.pushed_seeds([b"\xff seed"]) == []


def test_workers_pause_while_results_pile_up_but_still_see_the_end(worker):
    one = worker(max_backlog=2)
    one.put_urls(a1=2, a2=1)
    assert one.drain() == ["a1"]
    assert (one.status(0).paused, one.status(0).over, one.status(1).over) == (True, False, True)


def test_a_worker_rides_out_a_restart(worker, redis):
    one = worker()
    one.put_urls(a1=2, a2=1)
    (lease,) = one.lease(1, 0)
    redis.kill()

    async def answer_while_it_is_away():
        await asyncio.gather(one.frontier.release(lease, WIDE), asyncio.to_thread(redis.start))

    one.runner.run(answer_while_it_is_away())
    assert names(one.lease(1, 0)) == ["a2"]


def test_a_server_that_is_empty_or_stays_away_is_named_without_its_password(worker, redis):
    one = worker(patience=0.1)
    redis.client.flushall()
    with pytest.raises(CrawlError, match="came back empty"):
        one.put_urls(a1=1)
    assert redis.client.keys() == []
    redis.kill()
    with pytest.raises(CrawlError, match="cannot reach job shared") as caught:
        one.status(0)
    assert PASSWORD not in str(caught.value)


def test_a_task_that_talks_to_redis_can_be_cancelled_at_any_moment(redis):
    async def ends_when_cancelled_after(turns):
        job = redis.job("shared")
        await job.attach(create=True)
        task = asyncio.ensure_future(job.load())
        for _ in range(turns):
            await asyncio.sleep(0)
        was_running = task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        await job.close()
        return task.cancelled() or not was_running

    assert [turns for turns in range(20) if not asyncio.run(ends_when_cancelled_after(turns))] == []


@pytest.mark.parametrize(
    ("begin", "end", "words"),
    [
        (f"REPLICAOF 127.0.0.1 {free_port()}", "REPLICAOF NO ONE", "read-only replica"),
        ("CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0", "too few replicas"),
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "it is full"),
    ],
    ids=["replica", "no replicas", "full"],
)
def test_a_worker_waits_for_a_server_that_takes_no_writes_and_then_names_the_cause(
    worker, redis, caplog, begin, end, words
):
    one, hasty = worker(), worker(patience=0)
    one.put_urls(a1=1)
    redis.client.execute_command(*begin.split())
    with pytest.raises(CrawlError, match=words):
        hasty.lease(1, 0)

    async def lease_meanwhile():
        leasing = asyncio.ensure_future(one.frontier.lease(1, 0))
        await asyncio.to_thread(until, lambda: words in caplog.text)
        redis.client.execute_command(*end.split())
        redis.client.client_kill_filter(_type="normal", skipme=True)
        return await leasing

    assert names(one.runner.run(lease_meanwhile())) == ["a1"]
    assert caplog.text.count("Redis is back") == 1
