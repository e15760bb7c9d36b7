import numpy as np

from topiccrawl.ranking.hashed_statistics import HashedStatistics


def test_a_drain_is_bounded_gives_the_most_unusual_slots_first_and_loses_none():
    statistics = HashedStatistics("t", 16, most_drained=1)
    statistics.add(np.array([0, 1, 2, 2], np.uint32), 1.0)
    statistics.add(np.array([1], np.uint32), 0.0)
    assert statistics.drain(usual=0.5) == {"t:0:2": 1, "t:1:2": 1}
    assert statistics.drain(usual=0.5) == {"t:0:1": 2, "t:1:1": 1}
    assert statistics.drain(usual=0.5) == {}
