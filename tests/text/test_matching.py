import pytest

from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("电池", "鋰電池廠"),
        ("電池", "锂电池"),
        ("battery", "Two Batteries."),
        ("batteries", "a battery's life"),
        ("recycling", "recycled"),
        ("hope", "hoping"),
        ("run", "running"),
        ("ｃ＋＋", "学习C++的模板"),
        ("heat pump", "heat-pumps"),
        ("维生素C", "维生素 c"),
        ("node.js", "Node.js"),
        (".NET", "ASP.NET"),
        ("5G", "5G手机"),
        ("ニュース", "今日のニュースです"),
    ],
)
def test_a_term_is_found_in_another_form(term, text):
    assert len(Matcher([term]).find(normalize(text))) == 1


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("C++", "维生素C"),
        ("C", "C++ and C#"),
        ("star", "start mustard"),
        ("art", "party"),
        ("heat pump", "heat. Pump"),
        ("heat pump", "heat\npump"),
        (".NET", "a fishing net"),
        ("电池", "发电，池塘"),
        ("!!!", "!!!"),
    ],
)
def test_a_lookalike_is_not_found(term, text):
    assert Matcher([term]).find(normalize(text)) == []


def test_overlapping_terms_are_each_found_with_their_offsets():
    assert sorted(Matcher(["新能源汽车", "汽车"]).find("买新能源汽车")) == [(0, 1, 6), (1, 4, 6)]
