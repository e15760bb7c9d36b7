from datetime import UTC, datetime

import pytest

from topiccrawl.policy.retries import parse_retry_after


@pytest.mark.parametrize(
    ("value", "seconds"),
    [(" 120 ", 120), ("Fri, 02 Jan 2026 00:01:30 GMT", 90), ("Thu, 01 Jan 2026 00:00:00 GMT", 0), ("²", 0), ("", 0)],
)
def test_retry_after_is_seconds_or_a_date(value, seconds):
    assert parse_retry_after(value, datetime(2026, 1, 2, tzinfo=UTC)) == seconds
