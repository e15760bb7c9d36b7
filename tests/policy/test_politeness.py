from random import Random

from virtual_crawl import Clock

from topiccrawl.frontier.protocol import Lease, Politeness
from topiccrawl.policy.fetch_failure import FetchFailure, one_line
from topiccrawl.policy.politeness import (
    FAILURES_TO_SET_ASIDE,
    OUTAGE_FAILURES,
    OUTAGE_SECONDS,
    ROBOTS_MEMORY,
    ROBOTS_TRIES,
    PolitenessPolicy,
    Slot,
    politeness_after,
)
from topiccrawl.policy.robots import Robots
from topiccrawl.records import Entry, Reason
from topiccrawl.urls import host_of

SILENCE = FetchFailure(Reason.TIMEOUT)
SLOT, NO_DELAY = Slot(delay=2, concurrency=4), Slot(delay=0, concurrency=8)


def lease(url="http://a.test/"):
    return Lease(entry=Entry(url, parent_url=url), host=host_of(url), attempts=0, host_failures=0, repeat=False)


def new_policy(obey_robots, jitter, clock=None):
    return PolitenessPolicy(obey_robots=obey_robots, jitter=jitter, clock=clock or Clock(), random=Random(0))


def test_only_a_healthy_host_with_no_delay_is_asked_in_parallel():
    assert politeness_after(NO_DELAY) == Politeness(limit=8)
    assert politeness_after(SLOT) == Politeness(rest=2)
    assert politeness_after(NO_DELAY, failures=3) == Politeness(rest=2, failures=3)


def test_autothrottles_requests_may_overlap_unless_the_host_must_rest():
    throttled = Slot(delay=0.5, concurrency=4, throttled=True)
    assert politeness_after(throttled) == Politeness(limit=4, interval=0.5)
    assert politeness_after(throttled, least_rest=3) == Politeness(rest=3)


def test_a_host_is_set_aside_when_it_keeps_failing_or_asks_for_a_long_pause():
    assert not politeness_after(NO_DELAY, failures=FAILURES_TO_SET_ASIDE - 1, least_rest=600).set_aside
    assert politeness_after(NO_DELAY, failures=FAILURES_TO_SET_ASIDE).set_aside
    assert politeness_after(NO_DELAY, failures=1, least_rest=601).set_aside


def test_jitter_only_lengthens_a_delay():
    policy = new_policy(obey_robots=False, jitter=0.5)
    rests = {policy.after_page(lease(), None, SLOT).rest for _ in range(100)}
    assert 2 <= min(rests) < max(rests) <= 3


def test_a_closed_port_does_not_cost_its_host_the_open_one():
    policy = new_policy(obey_robots=True, jitter=0)
    policy.after_robots(lease(), Robots("topiccrawl"), SLOT)
    policy.after_page(lease(), None, SLOT)
    states = [policy.after_robots(lease("https://a.test/"), SILENCE, SLOT) for _ in range(ROBOTS_TRIES)]
    assert not any(state.set_aside for state in states)
    assert (policy.refusal("https://a.test/x"), policy.refusal("http://a.test/x")) == (SILENCE, None)


def test_silence_from_many_hosts_is_an_outage_until_one_responds():
    clock = Clock()
    policy = new_policy(obey_robots=False, jitter=0, clock=clock)
    for n in range(OUTAGE_FAILURES):
        assert not policy.outage
        clock.now += OUTAGE_SECONDS
        policy.after_page(lease(f"http://h{n}.test/"), SILENCE, SLOT)
    assert policy.outage
    policy.after_page(lease(), FetchFailure(Reason.HTTP_ERROR, status=404), SLOT)
    assert not policy.outage


def test_a_servers_words_cannot_drive_a_terminal():
    assert one_line("bad\x1b[2J\r\nline\u202e") == "bad [2J line"


def test_the_oldest_robots_files_are_forgotten_when_they_take_too_much_memory():
    policy, large = new_policy(obey_robots=True, jitter=0), Robots("topiccrawl", bytes(ROBOTS_MEMORY // 3))
    urls = [f"http://h{n}.test/" for n in range(4)]
    for url in urls:
        policy.after_robots(lease(url), large, SLOT)
    assert [policy.needs_robots(url) for url in urls] == [True, True, False, False]
