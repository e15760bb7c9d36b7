import re
from pathlib import Path

import pytest

from topiccrawl.errors import ArgumentError
from topiccrawl.records import Kind, Link, Page, Place
from topiccrawl.relevance.scorers import check_scorer, load_scorer
from topiccrawl.relevance.topic import Topic

TOPIC = Topic({"battery": 1, "charger": 1, "电池": 1}, {})
FILLER = "The council met on Monday and talked about the harbour. "


def score(title="", text="", topic=TOPIC, scorer="default"):
    return load_scorer(scorer, topic).score(Page("http://a.test/", Kind.DOCUMENT, title=title, text=text)).score


def test_a_long_article_with_two_mentions_is_off_topic():
    assert score("Harbour", f"A battery. {FILLER * 100} A battery.") < 0.5


def test_a_short_notice_is_on_topic():
    assert score("通知", "旧電池请投入一楼的回收箱，不要把电池混进生活垃圾，以免发生火灾。") > 0.5


def test_one_mention_in_a_paragraph_is_not_enough():
    assert score("Harbour", f"{FILLER * 8} A battery was found.") < 0.5


def test_several_keywords_count_for_more_than_one_repeated():
    assert score(text=FILLER * 40 + "battery charger " * 2) > score(text=FILLER * 40 + "battery battery " * 2)


def test_a_keyword_counts_most_in_the_title_and_then_at_the_start():
    text = FILLER * 40
    assert score("Batteries", text) > score("", f"Batteries. {text}") > score("", f"{text} Batteries.") > 0


def test_a_section_on_the_topic_backs_up_a_mention_but_does_not_replace_it():
    def verdict(text, section):
        page = Page("http://a.test/", Kind.DOCUMENT, title="Harbour", text=text, section=section)
        return load_scorer("default", TOPIC).score(page)

    mention = f"{FILLER * 8} A battery was found."
    assert verdict(mention, "Harbours").score < 0.5 < verdict(mention, "Chargers").score
    assert verdict(mention, "Chargers").terms == {"battery": 1, "charger": 1}
    assert verdict(mention, "Chargers | 电池").score == verdict(mention, "Chargers").score
    assert verdict(FILLER, "Chargers").score == 0
    assert verdict(f"{FILLER * 100} A battery. A battery.", "Chargers").score < 0.5


@pytest.mark.parametrize("scorer", ["default", "classic"])
def test_weights_are_relative(scorer):
    light, heavy = Topic({"battery": 1, "charger": 3}, {}), Topic({"battery": 10, "charger": 30}, {})
    assert score("charger", "", light, scorer) > score("battery", "", light, scorer)
    assert score("battery", "", light, scorer) == pytest.approx(score("battery", "", heavy, scorer))


@pytest.mark.parametrize("scorer", ["default", "classic"])
def test_an_excluded_term_drops_a_page_and_is_named(scorer):
    page = Page(
        "http://a.test/", Kind.DOCUMENT, title="Artillery battery", text="The battery held six artillery pieces."
    )
    verdict = load_scorer(scorer, Topic({"battery": 1}, {"artillery": 1})).score(page)
    assert verdict.score < 0.5 < score(page.title, page.text, Topic({"battery": 1}, {}), scorer)
    assert verdict.terms == {"battery": 2, "-artillery": 2}


def test_a_list_is_judged_on_its_anchors_but_not_on_its_menu():
    def listing(anchor, menu, rows=9):
        links = [Link(f"http://a.test/{n}", anchor) for n in range(rows)]
        links.append(Link("http://a.test/menu", menu, place=Place.NAVIGATION))
        return load_scorer("default", TOPIC).score(Page("http://a.test/", Kind.LIST, links=tuple(links))).score

    assert listing("A new battery", "Football") > 0.5
    assert listing("Football", "Batteries") == 0
    assert listing("The home side wins the final in the rain", "Batteries", rows=3) == 0
    assert listing("Log in", "Batteries", rows=3) > 0.5  # it has no rows, so its menu is all that it says


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("电池", "电池", 1),  # A = 5
        ("", "电池", 0.25),  # A = 1
        ("电池 足球 天气 股票", "", 0.5),  # B = 1/2, so A = 2
        ("足球", "天气", 0),
    ],
)
def test_classic_maps_four_title_cosines_and_the_body_cosine(title, text, expected):
    assert score(title, text, Topic({"电池": 1}, {}), "classic") == pytest.approx(expected)


def test_the_documented_plug_in_works(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "ranking.md").read_text("utf-8")
    (tmp_path / "headlines.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    check_scorer("headlines.HeadlineScorer")
    assert score("New batteries", scorer="headlines.HeadlineScorer") == 1
    assert score("Harbour", "battery " * 9, scorer="headlines.HeadlineScorer") == 0


@pytest.mark.parametrize("name", ["defualt", "", "no.such.Scorer", "math.nothing", "math.pi", "math", "a b"])
def test_a_scorer_that_cannot_be_loaded_is_a_named_mistake(name):
    with pytest.raises(ArgumentError, match=r"^scorer: .*dotted path"):
        check_scorer(name)


def test_a_class_that_is_no_scorer_is_a_named_mistake():
    with pytest.raises(ArgumentError, match=r"^scorer: .*score\(page\)"):
        load_scorer("builtins.str", TOPIC)


@pytest.mark.parametrize("result", ["0.5", "Verdict(2)", "Verdict(float('nan'))"])
def test_a_plug_in_must_give_a_verdict_in_range(result, tmp_path, monkeypatch):
    source = (
        "from topiccrawl.records import Verdict\n"
        f"class Scorer:\n def __init__(self, topic): pass\n def score(self, page): return {result}"
    )
    (tmp_path / f"{tmp_path.name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ArgumentError, match="from 0 to 1"):
        score(scorer=f"{tmp_path.name}.Scorer")
