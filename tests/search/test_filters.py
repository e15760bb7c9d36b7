import math

from topiccrawl.search.filters import Filters


def passes(score, min_score):
    return score >= Filters(min_score=min_score).conditions().get("score >= ?", 0)


def test_a_score_passes_if_it_is_shown_as_min_score_or_more():
    for least in (hundredths / 100 for hundredths in range(101)):
        for near in (thousandths / 1000 for thousandths in range(1001) if abs(thousandths / 1000 - least) < 0.02):
            for score in (math.nextafter(near, 0), near, math.nextafter(near, 1)):
                assert passes(score, least) == (float(f"{score:.2f}") >= least), (score, least)


def test_a_min_score_with_more_decimals_is_exact():
    assert (passes(0.843, 0.843), passes(0.8429, 0.843)) == (True, False)
