import pytest

from topiccrawl.text.hashing import code_points, hash_terms


def terms(text):
    offsets, hashes = hash_terms(code_points(text))
    return dict(zip(offsets.tolist(), hashes.tolist(), strict=True))


def test_words_and_han_pairs_are_found_where_they_start():
    assert set(terms("a bird, 锂电池，厂 42")) == {2, 8, 9}


def test_forms_of_a_word_hash_alike_and_other_words_do_not():
    bird, birds, birch, orbited, orbite = terms("bird birds birch orbited orbiter").values()
    assert bird == birds != birch
    assert orbited == orbite


@pytest.mark.parametrize("text", ["", "s", "池", "\ud800😀"])
def test_a_text_may_have_no_terms(text):
    assert terms(text) == {}
