import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topiccrawl.text.keywords import parse_keywords
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize


@pytest.mark.parametrize("separator", [",", "，", "、", ";", "；", " ", "\u3000", "\n", "\r\n", " , ", "，，"])
def test_every_separator_splits_chinese_keywords(separator):
    assert parse_keywords(f"汽车{separator}电池{separator}") == {"汽车": 1, "电池": 1}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("solid  state battery, C++", {"solid state battery": 1, "C++": 1}),
        ("维生素 C", {"维生素 C": 1}),
        ("电池^2 汽车＾０．５", {"电池": 2, "汽车": 0.5}),
        ("battery ^ 3", {"battery": 3}),
        ('\ufeff"heat pump"^2, “电池”', {"heat pump": 2, "电池": 1}),
        ("电池^2,电池", {"电池": 2}),
    ],
)
def test_phrases_and_weights_are_read_as_typed(typed, expected):
    assert parse_keywords(typed) == expected


@pytest.mark.parametrize("weight", ["", "x", "0", "-1", "nan", "inf", "1e9", "2^3"])
def test_a_bad_weight_names_its_keyword(weight):
    with pytest.raises(ValueError, match="weight of '电池'"):
        parse_keywords(f"电池^{weight}")


@pytest.mark.parametrize("typed", ["", " ，、", "!!!", "^2"])
def test_nothing_to_match_is_refused(typed):
    with pytest.raises(ValueError, match="no keyword"):
        parse_keywords(typed)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(st.sampled_from("abeisyＣ電池か12 ,、^+#.-/'()[\\")))
def test_an_accepted_keyword_matches_itself(typed):
    keywords = {}
    with contextlib.suppress(ValueError):
        keywords = parse_keywords(typed)
    assert all(Matcher([keyword]).find(normalize(keyword)) for keyword in keywords)
