import pytest

from topiccrawl.errors import CrawlError
from topiccrawl.records import Kind, Link, Page
from topiccrawl.relevance.inference import infer_topic
from topiccrawl.relevance.scorers import load_scorer


def article(title, text):
    return Page(url="http://a.test/", kind=Kind.DOCUMENT, title=title, text=text)


def listing(title, anchors):
    links = tuple(Link(f"http://a.test/{n}", anchor) for n, anchor in enumerate(anchors))
    return Page(url="http://a.test/", kind=Kind.LIST, title=title, links=links)


TEA = article(
    "春茶提前上市", "今年气温偏高，茶园比往年早十天开采。茶农说，春茶的产量不错，茶叶价格稳定，春茶和其他茶叶都不愁卖。"
)
MORE_TEA = article("怎样保存茶叶", "茶叶怕潮也怕光。新买的春茶最好密封冷藏，取出茶叶以后要马上封口，以免串味。")
RAIN = article("周末有雨", "气象台预计，周六夜间有一次明显的降雨，山区可能出现大风，请大家出门带伞，注意安全。")
BEES = article(
    "Keeping bees", "A hive of bees needs room. When the hive is full of honey, the bees swarm and the honey goes."
)


def test_one_short_seed_separates_similar_pages_from_others():
    topic, advice = infer_topic({}, {}, [], [TEA])
    scorer = load_scorer("default", topic)
    assert topic.inferred
    assert advice is None
    assert min(scorer.score(TEA).score, scorer.score(MORE_TEA).score) > 0.5 > scorer.score(RAIN).score


def test_an_english_topic_has_no_everyday_words():
    assert set(infer_topic({}, {}, [], [BEES])[0].keywords) == {"bees", "hive", "honey"}


def test_examples_join_the_keywords_but_seeds_do_not():
    topic, _ = infer_topic({"Bee": 2.0}, {"honey": 1.0}, [BEES], [TEA])
    assert set(topic.keywords) == {"Bee", "hive"}
    assert topic.keywords["hive"] < topic.keywords["Bee"] == 2


def test_a_list_on_one_subject_gives_that_subject():
    page = listing("Chess", [f"Chess round {n}: {'gambit' if n % 2 else 'endgame'}" for n in range(40)])
    topic, advice = infer_topic({}, {}, [], [page])
    assert next(iter(topic.keywords)) == "chess"
    assert advice is None


def test_a_general_home_page_brings_the_advice_to_give_keywords():
    _, advice = infer_topic({}, {}, [], [listing("Daily", [f"subject{n // 2}" for n in range(200)])])
    assert "keywords" in advice


@pytest.mark.parametrize(
    "seeds", [[], [article("Home", "It is 2024.")], [Page("", Kind.NOT_FOUND, title="Missing file")]]
)
def test_no_distinctive_words_is_an_error_that_asks_for_keywords(seeds):
    with pytest.raises(CrawlError, match="Give keywords"):
        infer_topic({}, {}, [], seeds)
