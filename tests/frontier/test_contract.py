"""What every frontier back end must do."""

import asyncio
import time

import pytest
from frontiers import WIDE, Blocking, names, url

from topiccrawl.frontier.floor import Floor
from topiccrawl.frontier.protocol import Politeness
from topiccrawl.frontier.redis.backend import RedisBackend
from topiccrawl.frontier.sqlite.backend import SqliteBackend
from topiccrawl.job import JobState, Round
from topiccrawl.records import Entry, Reason, Role, State
from topiccrawl.relevance.topic import Topic


@pytest.fixture(params=["sqlite", "redis", "partitions"])
def start(request, tmp_path):
    """Starts a run on one stored crawl. The run before it ends with no commit, and its leases out."""
    if request.param != "sqlite":
        request.getfixturevalue("redis")
    with asyncio.Runner() as runner:
        runs = []

        def start(retry=(), seeds=()):
            if runs:
                runs.pop().close()
            if request.param == "sqlite":
                backend = SqliteBackend(tmp_path / "crawl.db")
            else:
                partitions = 3 if request.param == "partitions" else 1
                backend = RedisBackend(request.getfixturevalue("redis").job("contract", partitions=partitions))
            runs.append(Blocking(runner, backend))
            runs[0].begin_run(retry, seeds)
            return runs[0]

        yield start
        runs.pop().close()


@pytest.fixture
def frontier(start):
    return start()


def test_the_best_url_goes_first_across_hosts(frontier):
    frontier.put_urls(a1=1, a2=4, b1=3, b2=-2, c1=2)
    assert frontier.drain() == ["a2", "b1", "c1", "a1", "b2"]
    assert frontier.status(0).over


def test_equal_priorities_keep_their_order_within_a_host(frontier):
    frontier.put_urls(a9=0, a1=0, a5=0)
    assert frontier.drain() == ["a9", "a1", "a5"]


def test_an_entry_comes_back_as_it_went_in(frontier):
    entry = Entry(url("a1"), None, Role.PART, 2, 1, 3, url("b1"), '锚 "text"', "{}", bytes(range(256)), 0.25)
    frontier.add([entry])
    assert frontier.lookup([url("a1"), url("a2")]) == {url("a1"): entry}
    assert frontier.lease(1, 0)[0].entry == entry


def test_a_leased_or_finished_url_is_never_queued_again(frontier):
    frontier.put_urls(a1=1)
    (lease,) = frontier.lease(5, 0)
    frontier.put_urls(a1=9)
    assert frontier.lookup([url("a1")]) == {url("a1"): None}
    assert not frontier.status(0).over
    frontier.end(lease)
    frontier.put_urls(a1=9)
    assert frontier.drain() == []
    assert frontier.status(0).waiting == 0


def test_a_priority_can_rise_and_fall(frontier):
    frontier.put_urls(a1=3, b1=2, c1=1)
    frontier.put_urls(c1=5)
    frontier.reprioritize({url("a1"): 0}, {})
    assert frontier.status(0).waiting == 3
    assert frontier.drain() == ["c1", "b1", "a1"]


def test_a_hosts_bonus_lifts_all_its_urls(frontier):
    frontier.put_urls(a1=3, b1=2, b2=1)
    frontier.reprioritize({}, {"b.test": 5})
    assert frontier.drain() == ["b1", "b2", "a1"]


def test_a_skipped_url_waits_once_it_is_revived(frontier):
    skipped = Entry(url("a1"), Reason.TOO_DEEP, depth=4)
    frontier.add([skipped])
    assert frontier.drain() == []
    assert frontier.unfetched() == [[skipped]]
    frontier.add([skipped._replace(reason=None)])
    assert frontier.drain() == ["a1"]


def test_a_lowered_limit_takes_a_url_out_of_the_queue(frontier):
    frontier.put_urls(a1=1, a2=0)
    frontier.add([Entry(url("a1"), Reason.DENIED)])
    assert frontier.status(0).waiting == 1
    assert frontier.drain() == ["a2"]


def test_a_new_host_gets_one_request_until_it_has_has_pages(frontier):
    frontier.put_urls(a1=4, a2=3, a3=2, a4=1)
    (first,) = frontier.lease(4, 0)
    frontier.end(first, politeness=Politeness(limit=2))
    assert names(frontier.lease(4, 0)) == ["a2", "a3"]


def test_a_resting_host_holds_up_no_other(frontier):
    frontier.put_urls(a1=4, a2=3, b1=1)
    frontier.end(frontier.lease(1, 0)[0], politeness=Politeness(rest=500))
    assert frontier.drain() == ["b1"]
    status = frontier.status(0)
    assert not status.over
    assert status.waiting == 1
    assert status.ready_in > 0


def test_a_host_is_ready_after_its_rest_and_remembers_its_failures(frontier):
    frontier.put_urls(a1=2, a2=1)
    frontier.end(frontier.lease(1, 0)[0], politeness=Politeness(rest=0.05, failures=3))
    assert frontier.next_lease().host_failures == 3


def test_a_host_set_aside_waits_for_the_next_run(start):
    frontier = start()
    frontier.put_urls(a1=2, a2=1)
    frontier.end(frontier.lease(1, 0)[0], politeness=Politeness(set_aside=True))
    assert frontier.drain() == []
    assert frontier.status(0).over
    frontier.commit()
    assert start().drain() == ["a2"]


def test_the_budget_is_exact_and_can_be_raised(frontier):
    frontier.put_urls(a1=4, b1=3, c1=2, d1=1)
    leases = frontier.lease(9, 3)
    assert names(leases) == ["a1", "b1", "c1"]
    for lease in leases:
        frontier.end(lease)
    assert frontier.status(3).over
    assert frontier.drain(4) == ["d1"]


def test_a_url_that_was_not_requested_returns_to_the_budget(frontier):
    frontier.put_urls(a1=3, b1=2, c1=1)
    forbidden, postponed = frontier.lease(2, 2)
    frontier.end(forbidden, Reason.ROBOTS, State.SKIPPED)
    frontier.release(postponed, None)
    frontier.give_back(postponed, attempted=False)
    assert frontier.status(2).spent == 0
    assert frontier.drain(2) == ["b1", "c1"]


def test_a_retry_is_free_and_waits_its_time(frontier):
    frontier.put_urls(a1=1, b1=0)
    (lease,) = frontier.lease(1, 1)
    frontier.release(lease, WIDE)
    frontier.give_back(lease, attempted=True, delay=0.05)
    frontier.put_urls(a2=9)
    again = frontier.next_lease(1)
    assert (names([again]), again.attempts, again.repeat) == (["a1"], 1, True)
    frontier.release(again, WIDE)
    frontier.give_back(again, attempted=True, delay=500)
    assert frontier.lease(1, 1) == []
    assert not frontier.status(1).over


def test_a_dead_runs_leases_come_back_within_the_same_budget(start):
    frontier = start()
    frontier.put_urls(a1=2, b1=1, c1=0)
    assert names(frontier.lease(2, 2)) == ["a1", "b1"]
    frontier = start()
    frontier.put_urls(c1=9)
    assert sorted(frontier.drain(2)) == ["a1", "b1"]


def test_passing_failures_and_unread_seeds_wait_again_on_the_next_run(start):
    frontier = start()
    frontier.put_urls(a1=4, b1=3, c1=2, d1=1)
    slow, missing, missing_seed, read_seed = frontier.lease(4, 4)
    frontier.end(slow, Reason.TIMEOUT, State.FAILED)
    frontier.end(missing, Reason.HTTP_ERROR, State.FAILED)
    frontier.end(missing_seed, Reason.HTTP_ERROR, State.FAILED)
    assert not frontier.status(4).has_pages
    frontier.end(read_seed)
    frontier.commit()
    frontier = start([Reason.TIMEOUT], [url("c1"), url("d1")])
    assert frontier.status(4).has_pages
    assert frontier.drain(4) == ["a1", "c1"]


def test_samples_hold_the_head_and_reach_every_waiting_url(frontier):
    frontier.put_urls(**{f"{host}{n}": n for host in "ab" for n in range(20)})
    samples = [{entry.url for entry in frontier.sample(4, 10)} for _ in range(100)]
    assert all({url("a19"), url("b19")} <= sample and len(sample) < 30 for sample in samples)
    assert len(set().union(*samples)) == 40


def test_the_first_writer_of_a_value_wins(frontier):
    first, other = Topic({"电池": 1.0}, {}), Topic({"other": 1.0}, {})
    assert frontier.load().topic is None
    for topic in (first, other):
        frontier.update(JobState(topic=topic), overwrite=False)
        assert frontier.load().topic == first
    frontier.update(JobState(topic=other))
    assert frontier.load().topic == other


def test_an_update_leaves_the_other_values_and_can_clear_one(frontier):
    frontier.update(JobState(round=Round.CRAWL, failed=True, stopped="why"))
    frontier.update(JobState(round=Round.NONE, failed=False))
    state = frontier.load()
    assert (state.round, state.failed, state.stopped) == (Round.NONE, False, "why")


def test_requests_that_may_overlap_start_an_interval_apart(frontier):
    frontier.put_urls(a1=3, a2=2, a3=1)
    frontier.end(frontier.lease(1, 0)[0], politeness=Politeness(limit=4, interval=500))
    assert names(frontier.lease(4, 0)) == ["a2"]
    assert frontier.status(0).ready_in > 400


def test_what_was_learned_adds_up_and_survives(start):
    frontier = start()
    assert frontier.exchange({"a": 1.5}) == {}
    assert frontier.exchange({"a": 1.0, "词": -2.0}) == {}
    frontier.commit()
    assert start().learned() == {"a": 2.5, "词": -2.0}


def test_a_run_of_stale_pages_ends_with_a_fresh_one(frontier):
    pages = ([1, 2], [1, 2], [], [2, 2**62])
    assert [frontier.record_content("cal", page, 2, 100 + n) for n, page in enumerate(pages)] == [0, 1, 2, 3]
    assert frontier.stale_counts(["cal", "other"]) == {"cal": 3}
    assert frontier.record_content("cal", [7, 8], 2, 200) == 0
    assert frontier.stale_counts(["cal"]) == {}


def test_a_page_that_is_fetched_again_after_a_kill_is_not_stale_against_its_own_text(start):
    frontier = start()
    assert frontier.record_content("news", [1, 2], 2, 2**62) == 0
    frontier.commit()
    frontier = start()
    assert frontier.record_content("news", [1, 2], 2, 2**62) == 0
    assert frontier.stale_counts(["news"]) == {}
    assert frontier.record_content("news", [1, 2], 2, 2**62 + 1) == 1


def test_a_set_of_hosts_grows(frontier):
    frontier.add_hosts(JobState(homes=()))
    assert not frontier.load().homes
    frontier.add_hosts(JobState(homes=("b", "a")))
    frontier.add_hosts(JobState(homes=("a", "c"), seed_hosts=("c",)))
    assert (frontier.load().homes, frontier.load().seed_hosts) == (("b", "a", "c"), ("c",))


FLOOR = Floor(delay=1)
RESTING = Politeness(rest=1)


def rest(frontier, name, politeness=RESTING):
    """Fetches one more page of a host, which spends one of the budget and leaves the host in this state."""
    frontier.put_urls(**{f"{name}0": 1e6})
    (lease,) = frontier.lease(1, 0)
    frontier.end(lease, politeness=politeness)


def test_a_poor_link_waits_for_the_better_links_of_a_resting_host(frontier):
    rest(frontier, "a", Politeness(rest=1.5))
    frontier.put_urls(a1=1, b1=-3)
    assert frontier.lease(8, 100, FLOOR) == []
    status = frontier.status(100, FLOOR)
    assert (status.waiting_for, status.over) == ("a.test", False)
    assert 0 < status.ready_in <= 1.5
    time.sleep(status.ready_in + 0.01)
    (lease,) = frontier.lease(8, 100, FLOOR)
    assert names([lease]) == ["a1"]
    frontier.end(lease, politeness=RESTING)
    assert frontier.status(100, FLOOR).waiting_for == ""
    assert names(frontier.lease(8, 100, FLOOR)) == ["b1"]


@pytest.mark.parametrize(
    ("politeness", "better", "ready", "waits"),
    [
        (Politeness(rest=2), 0.0, -0.7, True),
        (Politeness(rest=2), 0.0, -0.5, False),  # nearly as good
        (Politeness(rest=2), -6.0, -9.0, False),  # both are worth next to nothing
        (Politeness(rest=2), 2e6, -3.0, True),  # a seed is waited for,
        (Politeness(rest=2), 3e6, 2e6, False),  # but does not wait,
        (Politeness(rest=2), 3.0, -2e5, False),  # and nor does a revisit that comes after the links
        (Politeness(rest=20), 0.0, -1.5, False),  # a slow host must be far better
        (Politeness(rest=20), 0.0, -3.0, True),
        (Politeness(rest=40), 4.0, -7.0, False),
        (Politeness(rest=4, failures=2), 0.0, -3.0, True),
        (Politeness(rest=4, failures=3), 0.0, -3.0, False),
        (Politeness(rest=9, failures=1), 4.0, -7.0, False),
        (Politeness(set_aside=True), 4.0, -7.0, False),
    ],
)
def test_only_a_clearly_better_link_that_comes_soon_is_waited_for(frontier, politeness, better, ready, waits):
    rest(frontier, "a", politeness)
    frontier.put_urls(a1=better, b1=ready)
    status = frontier.status(100, FLOOR)
    assert (status.waiting_for, status.ready_in > 0) == ("a.test" if waits else "", waits)
    assert names(frontier.lease(8, 100, FLOOR)) == ([] if waits else ["b1"])


def test_a_long_rest_is_waited_for_if_it_is_the_pace_of_the_crawl(frontier):
    rest(frontier, "a", Politeness(rest=70))
    frontier.put_urls(a1=0, b1=-1)
    assert frontier.lease(8, 100, Floor(delay=60)) == []


@pytest.mark.parametrize(("budget", "waits"), [(0, False), (1201, True), (1301, False), (10**6, False)])
def test_the_floor_sinks_as_the_budget_grows(frontier, budget, waits):
    rest(frontier, "a", Politeness(rest=2))
    rest(frontier, "b", Politeness(rest=2))
    frontier.put_urls(a1=1, a2=1, a3=-3, b1=1, c1=-3)
    assert names(frontier.lease(8, budget, FLOOR)) == ([] if waits else ["c1"])


def test_the_floor_counts_the_bonuses_of_hosts(frontier):
    rest(frontier, "a", Politeness(rest=2))
    frontier.put_urls(a1=-3, b1=0)
    frontier.reprioritize({}, {"a.test": 3, "b.test": -3})
    assert frontier.lease(8, 100, FLOOR) == []
    frontier.reprioritize({"http://a.test/a1": -6}, {})
    assert names(frontier.lease(8, 100, FLOOR)) == ["b1"]


def test_hosts_that_are_alike_are_leased_side_by_side(frontier):
    frontier.put_urls(a1=1, a2=1, b1=0.8, c1=0.6, d1=-3)
    assert names(frontier.lease(8, 100, FLOOR)) == ["a1", "b1", "c1"]


@pytest.mark.parametrize(("priorities", "budget"), [({"a1": 2}, 100), ({"a1": 2, "a2": 2, "a3": 2}, 1201)])
def test_a_request_and_its_busy_host_are_waited_for_until_it_seems_to_hang(frontier, priorities, budget):
    floor = Floor(longest_request=1)
    frontier.put_urls(b1=-3, **priorities)
    assert names(frontier.lease(8, budget, floor)) == ["a1"]
    status = frontier.status(budget, floor)
    assert status.waiting_for == "a.test"
    assert 0 < status.ready_in <= 1
    time.sleep(status.ready_in + 0.01)
    assert names(frontier.lease(8, budget, floor)) == ["b1"]


def test_a_retry_neither_waits_nor_is_waited_for(frontier):
    frontier.put_urls(b1=-3, c1=-3)
    for lease in frontier.lease(2, 100):
        frontier.release(lease, Politeness(rest=2) if lease.host == "c.test" else None)
        frontier.give_back(lease, attempted=True)
    frontier.put_urls(a1=2, d1=-3)
    retry, good = frontier.lease(8, 100, FLOOR)
    assert names([retry, good]) == ["b1", "a1"]
    frontier.end(good)
    assert names(frontier.lease(8, 100, FLOOR)) == ["d1"]
