from datetime import UTC, datetime

import pytest

from topiccrawl.frontier.protocol import Politeness
from topiccrawl.policy.retries import FAILURES_TO_SET_ASIDE, parse_retry_after, politeness_after


def test_only_a_healthy_host_with_no_delay_is_asked_in_parallel():
    assert politeness_after(delay=0, concurrency=8, failures=0) == Politeness(0, 8)
    assert politeness_after(delay=2, concurrency=8, failures=0) == Politeness(2, 1)
    assert politeness_after(delay=0, concurrency=8, failures=3) == Politeness(2, 1, 3)


def test_a_host_is_set_aside_when_it_keeps_failing_or_asks_for_a_long_pause():
    assert not politeness_after(delay=0, concurrency=1, failures=FAILURES_TO_SET_ASIDE - 1, retry_after=600).set_aside
    assert politeness_after(delay=0, concurrency=1, failures=FAILURES_TO_SET_ASIDE).set_aside
    assert politeness_after(delay=0, concurrency=1, failures=1, retry_after=601).set_aside


@pytest.mark.parametrize(
    ("value", "seconds"),
    [(" 120 ", 120), ("Fri, 02 Jan 2026 00:01:30 GMT", 90), ("Thu, 01 Jan 2026 00:00:00 GMT", 0), ("²", 0), ("", 0)],
)
def test_retry_after_is_seconds_or_a_date(value, seconds):
    assert parse_retry_after(value, datetime(2026, 1, 2, tzinfo=UTC)) == seconds
