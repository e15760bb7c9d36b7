from topiccrawl.frontier.protocol import Lease
from topiccrawl.policy import politeness as module
from topiccrawl.policy.fetch_failure import FetchFailure, Slot, one_line
from topiccrawl.policy.politeness import ROBOTS_TRIES, PolitenessPolicy
from topiccrawl.policy.robots import Robots
from topiccrawl.records import Entry, Reason
from topiccrawl.urls import host_of

SILENCE = FetchFailure(Reason.TIMEOUT)
SLOT = Slot(delay=2, concurrency=4)


def lease(url="http://a.test/"):
    return Lease(Entry(url), host_of(url), attempts=0, host_failures=0, repeat=False)


def test_jitter_only_lengthens_a_delay():
    manners = PolitenessPolicy(obey_robots=False, jitter=0.5)
    rests = {manners.after_page(lease(), None, SLOT).rest for _ in range(100)}
    assert 2 <= min(rests) < max(rests) <= 3


def test_a_closed_port_does_not_cost_its_host_the_open_one():
    manners = PolitenessPolicy(obey_robots=True, jitter=0)
    manners.after_robots(lease(), Robots("topiccrawl"), SLOT)
    manners.after_page(lease(), None, SLOT)
    paces = [manners.after_robots(lease("https://a.test/"), SILENCE, SLOT) for _ in range(ROBOTS_TRIES)]
    assert not any(pace.set_aside for pace in paces)
    assert (manners.refusal("https://a.test/x"), manners.refusal("http://a.test/x")) == (SILENCE, None)


def test_silence_from_many_hosts_is_an_outage_until_one_answers(monkeypatch):
    monkeypatch.setattr(module, "OUTAGE_SECONDS", 0)
    manners = PolitenessPolicy(obey_robots=False, jitter=0)
    for n in range(module.OUTAGE_FAILURES):
        assert not manners.outage
        manners.after_page(lease(f"http://h{n}.test/"), SILENCE, SLOT)
    assert manners.outage
    manners.after_page(lease(), FetchFailure(Reason.HTTP_ERROR, status=404), SLOT)
    assert not manners.outage


def test_a_servers_words_cannot_drive_a_terminal():
    assert one_line("bad\x1b[2J\r\nline\u202e") == "bad [2J line"
