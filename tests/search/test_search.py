from contextlib import closing
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from loopback import prose

from topiccrawl.errors import CrawlError
from topiccrawl.search.filters import Filters, Order
from topiccrawl.search.hits import search
from topiccrawl.store import index
from topiccrawl.store.database import open_for_writing, open_readonly

TEXTS = {
    "rail": "高速铁路明年通车，沿线车站正在装修。",
    "tw": "臺灣的鐵路公司ＴＲＡ買了十列新車。",
    "code": "We moved from C# to C++17 on the iPhone15, and kept version 3.11 of the front-end.",
    "owls": "Barn owls hunt at night. Their young, called owlets, need vitamin C.",
}
QUERIES = {
    "铁路": "rail tw",
    "速铁": "rail",
    "鐵": "rail tw",
    "tra": "tw",
    "铁路通车": "rail",
    "铁路 -通车": "tw",
    "铁路　－通车": "tw",
    "-铁路 -owl": "code",
    "OWL hunting": "owls",
    "c++": "code",
    "C#": "code",
    "C": "owls",
    "iphone": "code",
    "3.11": "code",
    "front-end": "code",
    "通车 OR night": "rail owls",
    "铁路 通车 OR night": "rail",
    "owls AND night": "owls",
    '"barn owl"': "owls",
    "“owls barn”": "",
    '"通车沿线"': "",
    '"通车，沿线"': "rail",
    '"night their"': "",
    '"barn owls': "owls",
    "*": "",
    " ": "rail tw code owls",
}


def found(store, *arguments, **named):
    return [hit.url.rpartition("/")[2] for hit in search(store.reader, *arguments, **named).hits]


def marked(text):
    return [piece for piece, matches in text.pieces() if matches]


@pytest.fixture
def library(store):
    for name, text in TEXTS.items():
        store.keep(f"a.test/{name}", [text])
    return store


def test_every_literal_occurrence_is_found_and_operators_work(library):
    assert {query: set(found(library, query)) for query in QUERIES} == {q: set(v.split()) for q, v in QUERIES.items()}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(
    st.lists(st.text(max_size=5) | st.sampled_from([*"\"-*^(){}:+.' \0\ud800", " OR ", "NOT ", "NEAR(", "owl", "铁路"]))
)
def test_whatever_is_typed_is_a_query(library, pieces):
    for filters in (Filters(), Filters(any=True), Filters(site="".join(pieces).replace("\ud800", ""))):
        results = search(library.reader, "".join(pieces)[:400], filters)
        assert results.total == len(results.hits) <= len(TEXTS)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 15), st.integers(2, 17))
def test_any_stretch_of_chinese_is_found_as_a_phrase(library, start, length):
    assert "rail" in found(library, f'"{TEXTS["rail"][start : start + length]}"')


def test_the_longest_query_runs_and_a_longer_one_is_refused(library):
    assert found(library, " ".join(chr(0x5000 + n) for n in range(250))) == []
    with pytest.raises(CrawlError, match="up to 500 characters"):
        search(library.reader, "a" * 501)


def test_a_title_counts_for_more_and_a_whole_word_beats_an_accident(library):
    library.keep("a.test/accident", ["产品和服务，质量和服务。"])
    library.keep("a.test/word", ["她在京都的一家老店里挑了很久，最后买下一件和服，准备在毕业典礼那天穿。"])
    library.keep("a.test/title", ["A long report about many birds of the night and of the farm."], title="Owls")
    assert found(library, "和服") == ["word", "accident"]
    assert found(library, "owl") == ["title", "owls"]


def test_a_lone_character_stays_joined_to_its_neighbour(store):
    store.keep("a.test/joined", ["中美两国都在用大数据，国足也来代言。中国的大数据公司回收电池。"])
    store.keep("a.test/apart", ["其中有美观的外壳，全国的数据相差很大，中国的公司不足一成。"])
    for query in ("中美", "国足", "大数据", "中国大数据", "大数据公司", "电池的回收"):
        assert found(store, query) == ["joined"], query


def test_any_word_answers_a_question(library):
    library.keep("a.test/filler", ["How do you do? 这是什么，怎么会有的？"])
    questions = {"how do barn owls migrate?": ["owls"], "高铁什么时候通车": ["rail"], "how do": ["filler"], "?": []}
    assert {question: found(library, question, Filters(any=True)) for question in questions} == questions
    assert found(library, "铁路 night -通车", Filters(any=True)) in (["tw", "owls"], ["owls", "tw"])
    assert found(library, "how do barn owls migrate?") == []


def test_the_site_filter_takes_a_port_and_any_spelling(store):
    for place in ("a.test/plain", "a.test:8080/high", "a.test/x:8080/path", "[::1]:81/six", "xn--fiq228c.test/han"):
        store.keep(place, prose("chess", place))
    sites = {"A.test:8080": {"high"}, "https://a.test:443/x": {"plain", "high", "path"}, "[::1]:81": {"six"}}
    sites |= {"中文.test": {"han"}, "a.test:80800": set()}
    assert {site: set(found(store, "", Filters(site=site))) for site in sites} == sites


def test_snippets_mark_the_pages_own_wording(store):
    filler = prose("chess", 1, sentences=30)
    store.keep("a.test/", [*filler, f"{filler[0]} ﬁne… Cafe\u0301 ＯＷＬＳ 與鐵路。 {filler[1]}"], title="Two Owls")
    (hit,) = search(store.reader, "owl 铁路").hits
    assert (marked(hit.title), marked(hit.snippet)) == (["Owls"], ["ＯＷＬＳ", "鐵路"])
    assert len(hit.snippet) < 250


def test_filters_orders_and_pages(store):
    for n in range(1, 36):
        host = ("a.test", "news.a.test", "nota.test")[n % 3]
        published = f"2025-03-{n:02}T08:00" if n <= 31 else None
        store.keep(f"{host}/{n}", prose("chess", n), score=n / 100, published=published)
    pages = [found(store, "chess", page=page) for page in range(1, 6)]
    assert [len(page) for page in pages] == [10, 10, 10, 5, 0]
    assert len({name for page in pages for name in page}) == 35
    assert found(store, "chess", order=Order.DATE)[:2] == ["31", "30"]
    assert found(store, "")[:2] == ["35", "34"]
    march = Filters(site="https://A.test/", after=date(2025, 3, 3), before=date(2025, 3, 7), min_score=0.04)
    assert sorted(found(store, "chess", march)) == sorted(found(store, "", march)) == ["4", "6", "7"]


def test_a_rewritten_document_is_found_by_its_new_text_only(store):
    for n in range(3):
        store.keep(f"a.test/{n}", [*prose("chess", n), "Subscribe to the newsletter."])
    store.keep("a.test/0_2", ["An owl flew in."], series="http://a.test/0", part=2)
    assert (found(store, "newsletter"), found(store, "owl")) == ([], ["0"])


def test_a_file_indexed_with_other_tokens_is_indexed_anew(tmp_path):
    with open_for_writing(tmp_path / "old.db") as connection, connection:
        assert index.is_current(connection)
        columns = "url, host, site, title, summary, score, fetched_at, added_at, text"
        connection.execute(f"INSERT INTO documents ({columns}) VALUES ('u', 'h', 's', 't', '', 1, '', '', 'owls')")
        connection.execute("UPDATE job SET value = '0' WHERE name = 'index_version'")
    with closing(open_readonly(tmp_path / "old.db")) as reader:
        assert search(reader, "owl").total == 1
