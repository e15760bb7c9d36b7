import pytest
from loopback import page
from readings import read_page

from topiccrawl.discovery.engines import EngineResult, keywords_of, merged_by_rank, page_hits, request_url


def test_a_query_stays_text_in_a_url():
    assert (
        request_url("https://a.test/s?k={query}", "a&b={page} 山", 1)
        == "https://a.test/s?k=a%26b%3D%7Bpage%7D%20%E5%B1%B1"
    )
    assert request_url("https://a.test/s?k={query}", "a", 2) is None
    assert request_url("https://a.test/s?k={query}&p={page}", "a", 2) == "https://a.test/s?k=a&p=2"


@pytest.mark.parametrize("path", ["/sx", "/sx/", "/sx/search"])
def test_a_searxng_url_keeps_its_own_parameters(path):
    expected = "https://a.test/sx/search?language=zh&q=a%26b&format=json&pageno=2"
    assert request_url(f"https://a.test{path}?language=zh", "a&b", 2) == expected


def test_a_hit_from_several_engines_comes_first():
    one, two = ([EngineResult(url, "") for url in urls] for urls in ("abc", "dce"))
    assert "".join(hit.url for hit in merged_by_rank([one, two])) == "cadbe"


def test_a_web_searchs_own_links_are_not_hits():
    links = {"/url?u=https%3A%2F%2Fb.test%2F1": "One", "https://c.test/": "Two", "/about": "About", "/s?k=b": "Related"}
    html = page("Results", links=links, navigation={"https://mail.test/": "Mail"})
    hits = page_hits(read_page("https://a.test/s?k=a", html))
    assert hits == [EngineResult("https://b.test/1", "One"), EngineResult("https://c.test/", "Two")]


def test_keywords_are_the_querys_words_without_its_operators():
    query = 'the "solid state" battery OR C++ -toy site:a.test !news 锂电池 动力电池的回收政策'
    assert set(keywords_of(query)) == {"solid state", "battery", "c++", "锂电池", "动力电池", "回收", "政策"}
