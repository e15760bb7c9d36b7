from hypothesis import given, settings
from hypothesis import strategies as st

from topiccrawl.text.normalize import normalize


def test_width_case_and_script_are_normalised():
    assert normalize("ＢＹＤ的鋰電池 Straße") == "byd的锂电池 strasse"


def test_invisible_characters_do_not_split_a_word_or_end_the_text():
    assert normalize("bat\xadtery 電\u200b池\x00廠\ud800") == "battery 电池厂"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("\n電池")))
def test_lines_stay_lines(text):
    assert normalize(text).count("\n") == text.count("\n")


def test_radicals_are_folded_to_characters():
    assert normalize("电动⻋ ⻓江 ⼈⺠") == "电动车 长江 人民"
    assert normalize("\u2e80\u2ef3") == "\u2e80龟"  # the table's first has no character
