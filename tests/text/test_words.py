from topiccrawl.text.words import parts_of_speech, rarity, segment


def test_chinese_is_split_into_words_and_other_words_stay_whole():
    assert segment("用c++编写电池软件, really") == ["用", "c++", "编写", "电池", "软件", "really"]


def test_a_special_word_is_rarer_than_an_everyday_one():
    found = rarity(["电池", "我们", "battery"])
    assert set(found) == {"电池", "我们"}
    assert found["电池"] > found["我们"]


def test_a_noun_is_tagged_as_one():
    assert parts_of_speech(["电池"]) == {"电池": "n"}
