from topiccrawl.text.tokens import TOKEN, stem


def tokenize(text):
    return [stem(token) for token in TOKEN.findall(text)]


def test_a_token_is_a_han_character_or_a_stem():
    assert tokenize("byd的电池, plug-in batteries") == ["byd", "的", "电", "池", "plug", "in", "batteri"]


def test_signs_belong_to_a_name_but_not_to_a_sum():
    assert tokenize("c++11 c#语言 a+b 1+ 2") == ["c++", "11", "c#", "语", "言", "a", "b", "1", "2"]
