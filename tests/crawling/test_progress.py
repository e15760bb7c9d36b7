"""Which host a run is said to wait for, and how long it has left."""

import pytest

from topiccrawl.crawling.progress import ProgressMeter
from topiccrawl.job import Progress
from topiccrawl.words import progress_in_words


def test_the_time_left_follows_the_recent_pace():
    meter = ProgressMeter()
    meter.update(0, spent=500, budget=2000, waiting_for="")
    assert meter.progress == Progress()
    for second in range(1, 11):
        meter.update(second, spent=500 + 10 * second, budget=2000, waiting_for="")
    assert meter.progress.seconds_left == 140
    for page in range(1, 101):
        meter.update(10 + 2 * page, spent=600 + page, budget=2000, waiting_for="")
    assert meter.progress.seconds_left == 2600
    meter.update(211, spent=700, budget=0, waiting_for="")
    assert meter.progress.seconds_left is None


def test_a_wait_is_shown_a_little_longer_than_it_lasts():
    meter, shown = ProgressMeter(), []
    for now, host in [(0, "a.test"), (1, ""), (3, "")]:
        meter.update(now, spent=0, budget=9, waiting_for=host)
        shown.append(progress_in_words(meter.progress))
    assert shown == [
        ["Waiting for a.test, which has the best links. Poorer links are held back, to save the budget."]
    ] * 2 + [[]]


@pytest.mark.parametrize(("seconds", "time"), [(45, "45 s"), (610, "10 min"), (7200, "120 min"), (90_000, "25 h")])
def test_the_time_left_is_rounded(seconds, time):
    assert progress_in_words(Progress(seconds_left=seconds)) == [
        f"About {time} left at this pace, until the budget is spent."
    ]
