import pytest

from topiccrawl.serving.start_form import form_arguments, plain_number


@pytest.mark.parametrize(
    ("typed", "seeds"),
    [
        ("a.test/news", ["a.test/news"]),
        ("HTTP://a", ["HTTP://a"]),
        ("127.0.0.1:80\r\nwiki:8080/x [::1]:81", ["127.0.0.1:80", "wiki:8080/x", "[::1]:81"]),
        ("http：//host/", ["http://host/"]),
        ("ｈｔｔｐ：／／ａ．ｔｅｓｔ／ｎｅｗｓ", ["http://a.test/news"]),
        ("www。a。test：81/火山（一）", ["www.a.test:81/火山（一）"]),
        ("http://a.test/，http：//b.test/　c.test", ["http://a.test/", "http://b.test/", "c.test"]),
        ("http:/a.test https//b.test", ["http://a.test", "https://b.test"]),
        ("“http://a.test/” -", ["http://a.test/"]),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, seeds):
    assert form_arguments({"start": typed}) == {"seed": seeds}


@pytest.mark.parametrize("typed", ["火山 喷发", "node.js", "3.12 news", "learn asp.net", "火山。喷发"])
def test_words_are_a_query(typed):
    assert form_arguments({"start": typed}) == {"query": typed}


@pytest.mark.parametrize("typed", ["http://host/ battery", "battery http://host/"])
def test_words_beside_an_address_are_keywords(typed):
    assert form_arguments({"start": typed}) == {"seed": ["http://host/"], "keywords": "battery"}
    assert form_arguments({"start": typed, "keywords": "cell"})["keywords"] == "cell, battery"


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("1,000", "1000"),
        ("１，０００", "1000"),
        ("1 000 000", "1000000"),
        ("0,5", "0.5"),
        ("0,500", "0.500"),
        ("0。5", "0.5"),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, plain):
    assert plain_number(typed) == plain
