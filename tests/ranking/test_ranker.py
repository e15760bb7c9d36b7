import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topiccrawl.ranking.ranker import Ranker
from topiccrawl.records import Kind, Link, Page, Place
from topiccrawl.relevance.topic import Topic

TOPIC = Topic({"bird": 1, "电池": 1}, {"advert": 1})
A, B = "http://a.test/x/1", "http://a.test/x/2"


@pytest.fixture
def ranker():
    return Ranker(TOPIC)


def page(*links, url="http://a.test/", text=""):
    return Page(url=url, kind=Kind.DOCUMENT, text=text, links=links)


def observe(ranker, *links, score=0.5, known=None):
    return ranker.observe(page(*links), score, links, known or [b""] * len(links))


def ranks(ranker, *links):
    return ranker.rank([link.url for link in links], observe(ranker, *links))


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (Link(A, "Birds"), Link(B, "Cars")),
        (Link(A, "鋰電池"), Link(B, "足球赛")),
        (Link("http://a.test/%E7%94%B5%E6%B1%A0"), Link("http://a.test/other")),
        (Link("http://b.test/", "Birds", place=Place.NAVIGATION), Link(B, "Cars")),
        (Link("http://a.test/news/", "News"), Link("http://a.test/news/2024031.html", "Council buys seven new trams")),
        (Link(A, "Cars"), Link(B, "Adverts")),
        (Link(A), Link(B, place=Place.SCRIPT)),
    ],
)
def test_the_more_promising_link_ranks_higher_from_the_first_page(ranker, better, worse):
    first, second = ranks(ranker, better, worse)
    assert first > second


def test_a_link_near_keywords_ranks_above_one_far_from_them(ranker):
    others = [Link(f"http://a.test/x/{n}", "here") for n in range(10, 20)]
    near, *_, far = ranks(ranker, Link(A, "here", context="more on birds"), *others, Link(B, "here"))
    assert near > far


def test_each_good_parent_raises_a_link_and_a_bad_one_lowers_it(ranker):
    once = observe(ranker, Link(A), score=0.9)
    good, bad = (observe(ranker, Link(A), score=score, known=once) for score in (0.9, 0))
    high, middle, low = ranker.rank([A] * 3, good + once + bad)
    assert high > middle > low
    assert len(good[0]) == len(once[0]) <= 96


def test_only_the_twenty_newest_sitemaps_of_a_long_index_get_a_head_start(ranker):
    maps = [Link(f"http://a.test/x/{n}", place=Place.FEED, fresh=0.01 * (n >= 980)) for n in range(1000)]
    *of_maps, plain = ranks(ranker, *maps, Link("http://a.test/x/1000"))
    assert [n for n, rank in enumerate(of_maps) if rank > plain + 0.1] == list(range(980, 1000))


def teach(ranker):
    for n in range(10):
        for host, folder, text, score in (
            ("a", "wild", "heron", 0.9),
            ("a", "city", "tram", 0),
            ("b", "city", "tram", 0),
        ):
            url = f"http://{host}.test/{folder}/{n}"
            ranker.learn(url, observe(ranker, Link(url))[0], page(url=url, text=text), score)


def test_words_and_hosts_are_learned(ranker):
    teach(ranker)
    heron, tram = ranks(ranker, Link(A, "Herons"), Link(B, "Trams"))
    bonuses = ranker.host_bonuses()
    assert heron > tram
    assert bonuses["a.test"] > bonuses["b.test"] == 0
    assert ranker.host_bonuses() == {}


def test_a_result_moves_the_siblings_that_wait(ranker):
    links = [Link(f"http://a.test/x/{n}", block=n // 2) for n in range(4)]
    evidence = observe(ranker, *links)
    ranker.learn(links[0].url, evidence[0], page(), 1.0)
    ranker.learn(links[2].url, evidence[2], None, 0.0)
    beside_good, beside_bad = ranker.rank([links[1].url, links[3].url], evidence[1::2])
    assert beside_good > beside_bad


def test_a_list_is_worth_the_promising_links_that_lists_of_its_pattern_have_shown(ranker):
    for n in range(3):
        for folder, headline in (("wild", "Rare bird seen on the lake"), ("city", "Council buys seven new trams")):
            url = f"http://a.test/{folder}/page{n}.html"
            links = tuple(Link(f"http://a.test/story/{folder}{n}000{m}", headline) for m in range(10))
            listing = Page(url=url, kind=Kind.LIST, links=links)
            ranker.learn(url, b"", listing, 0.0)
            ranker.observe(listing, 0.0, links, [b""] * len(links))
    wild, city = ranker.rank(["http://a.test/wild/page9.html", "http://a.test/city/page9.html"], [b"", b""])
    assert wild > city + 0.2


def test_what_is_learned_survives_a_restart(ranker):
    teach(ranker)
    restarted = Ranker(TOPIC)
    restarted.absorb(json.loads(json.dumps(ranker.drain())) | {"fit:gone:gone": 1.0, "unknown": 1.0})
    assert ranker.drain() == restarted.drain() == {}
    links = Link("http://a.test/wild/99", "heron"), Link("http://a.test/city/99", "tram")
    assert ranks(restarted, *links) == pytest.approx(ranks(ranker, *links), abs=0.15)
    assert restarted.host_bonuses() == pytest.approx(ranker.host_bonuses(), abs=0.15)


def test_reranking_thins_out_as_the_crawl_grows(ranker):
    due = []
    for n in range(1000):
        ranker.learn(f"http://a.test/{n}", b"", None, 0.0)
        due.append(ranker.take_due())
    assert sum(due[:100]) > 10 * sum(due[-100:]) > 0


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.builds(Link, st.text().map(A.__add__), st.text(), st.text(), st.integers(0, 10**6), fresh=st.floats(0, 1)),
        max_size=5,
    )
)
def test_any_links_get_a_finite_rank(links):
    assert [abs(rank) <= 1000 for rank in ranks(Ranker(TOPIC), *links)] == [True] * len(links)


def test_keywords_need_no_jieba():
    code = (
        "import sys; from topiccrawl.records import *; from topiccrawl.relevance import scorers, topic\n"
        "from topiccrawl.ranking import ranker\n"
        "t = topic.Topic({'电池': 1}, {}); p = Page('http://a.test/', Kind.DOCUMENT, '电池', '锂电池')\n"
        "ranker.Ranker(t).learn(p.url, b'', p, scorers.load_scorer('default', t).score(p).score)\n"
        "print('jieba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_duplicate_does_not_raise_its_siblings_as_a_new_page_does():
    def sibling_after(duplicate):
        ranker = Ranker(TOPIC)
        first, second = observe(ranker, Link(A, "one"), Link(B, "two"))
        ranker.learn(A, first, page(url=A, text="bird"), 0.9, duplicate=duplicate)
        return ranker.rank([B], [second])[0] + sum(ranker.host_bonuses().values())

    assert sibling_after(duplicate=True) < sibling_after(duplicate=False)


@pytest.mark.parametrize("name", ["docs", "documentation", "sitemap", "toc"])
def test_a_table_of_contents_is_not_taken_for_one_of_the_dull_documents_beside_it(ranker, name):
    for url in (f"http://a.test/{word}.html" for word in ("about", "news", "legal")):
        ranker.learn(url, b"", page(url=url), 0.0)
    contents, other = ranks(ranker, Link(f"http://a.test/{name}.html"), Link("http://a.test/staff.html"))
    assert contents > other + 1
