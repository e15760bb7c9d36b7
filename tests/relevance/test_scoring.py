"""The default scorer: keywords' parts, and what it learns from the pages that it sees."""

from dataclasses import replace

import pytest
from loopback import prose
from stored import stored_again

from topiccrawl.records import Kind, Link, Page
from topiccrawl.relevance.default import DefaultScorer
from topiccrawl.relevance.scoring import Scoring
from topiccrawl.relevance.terms import hashes_of, spell_terms, whole_words
from topiccrawl.relevance.topic import Topic

VOLCANO = Topic({"volcano": 1}, {})
FILLER = "市议会周一开会讨论港口建设，代表们听取了预算报告。"
NOTICE = "Subscribers receive exclusive newsletters, podcasts, crosswords, recipes, discounts and invitations."


def document(text, title="", name="page"):
    return Page(f"http://a.test/{name}", Kind.DOCUMENT, title=title, text=text)


def story(subject, name, *, called=None, footer=""):
    text = "\n".join([*prose(subject, name), footer]).replace(subject, called or subject)
    return document(text, f"The {called or subject}", f"{subject}/{name}")


def others(count=20):
    return [story(subject, n) for subject in ("chess", "bakery") for n in range(count // 2)]


def taught(pages, topic=VOLCANO, scorer="default"):
    scoring = Scoring(scorer, topic)
    for page in pages:
        scoring.score_and_observe(page)
    scoring.revise()
    return scoring


LESSON = [*(story("volcano", n) for n in range(16)), *others(40)]
UNNAMED = story("volcano", "new", called="mountain")


@pytest.mark.parametrize(
    ("keyword", "title", "text"),
    [
        ("新能源汽车", "新能源车销量增长", "新能源车卖得很好，厂商纷纷推出新能源车型。"),
        ("香港示威", "香港警方驱散示威者", "示威持续到深夜，香港多条道路封闭，示威者随后散去。"),
        (
            "consumer price index",
            "Consumer prices rise",
            "The index rose as consumers paid higher prices, the most since the index began.",
        ),
    ],
)
def test_the_parts_of_a_keyword_count(keyword, title, text):
    page, topic = document(text, title), Topic({keyword: 1}, {})
    assert Scoring("keywords", topic).score(page).score == 0
    assert Scoring("default", topic).score(page).score > 0.5


def test_half_of_a_keyword_is_not_enough_and_is_named():
    verdict = Scoring("default", Topic({"香港示威": 1}, {})).score(document(f"香港{FILLER}" * 3, "香港的港口"))
    assert 0 < verdict.score < 0.3
    assert verdict.terms == {"~香港": 4}


def test_the_last_part_stands_for_a_keyword_that_the_page_has_named():
    scoring, repeats = Scoring("default", Topic({"电子邮件": 1}, {})), f"{FILLER}邮件已经寄出。" * 12
    named, shortened = (scoring.score(document(f"{FILLER * 12}{text}电子邮件")) for text in (FILLER * 15, repeats))
    assert shortened.score > 1.5 * named.score
    assert scoring.score(document(repeats)).score < 0.3


def test_a_long_keyword_scores_high_when_it_is_repeated_but_not_once():
    scoring = Scoring("default", Topic({"新能源汽车": 1}, {}))
    text = f"{FILLER * 18}新能源汽车。" * 7
    assert Scoring("keywords", Topic({"新能源汽车": 1}, {})).score(document(text)).score < 0.35
    assert scoring.score(document(text)).score > 0.6
    assert scoring.score(document(f"{FILLER * 18}新能源汽车。")).score < 0.5


def test_a_page_without_the_keyword_is_recognised_by_the_learned_words():
    assert taught([]).score(UNNAMED).score == 0
    scoring = taught(LESSON)
    assert scoring.score(UNNAMED).score > 0.5
    assert {"lava", "magma"} <= set(scoring.profile.best_words)
    assert "volcano" not in scoring.profile.best_words
    assert scoring.score(story("chess", "new")).score < 0.1
    assert taught(LESSON, scorer="keywords").score(UNNAMED).score == 0


def test_a_page_with_no_keyword_must_be_more_alike_where_the_exemplars_say_them_freely():
    profile = taught(LESSON).profile
    sparing, free = (DefaultScorer(VOLCANO, replace(profile, strength=strength)) for strength in (1.5, 6.0))
    assert sparing.score(UNNAMED).score > 0.5 > free.score(UNNAMED).score


def test_without_contrast_nothing_is_learned():
    assert taught(story("volcano", n) for n in range(20)).profile.weights == {}


def test_pages_that_are_only_alike_teach_nothing():
    alike = [story("volcano", n, called="mountain", footer=f"Skiing, lifts and chalets {n}.") for n in range(8)]
    scoring = taught(LESSON)
    before = scoring.profile.exemplars
    assert all(scoring.score_and_observe(page).score > 0.5 for page in alike)
    scoring.revise()
    assert scoring.profile.exemplars == before
    assert "skiing" not in scoring.profile.weights


def test_boilerplate_is_not_learned_even_if_only_the_best_pages_have_it():
    scoring = taught([*(story("volcano", n, footer=NOTICE) for n in range(8)), *others()])
    assert "magma" in scoring.profile.weights
    assert "podcasts" not in scoring.profile.weights


def test_copies_of_a_story_are_one_exemplar():
    first = story("volcano", 0)
    copies = [replace(first, url=f"{first.url}-{n}", text=first.text.replace(".", f" {n}.")) for n in range(5)]
    assert len(taught(copies).profile.exemplars) == 1


def test_an_excluded_term_outweighs_likeness():
    scoring = taught(LESSON, Topic({"volcano": 1}, {"mountain": 1}))
    assert scoring.score(UNNAMED).score == 0


def test_scoring_teaches_nothing_and_a_stored_profile_gives_the_same_verdicts():
    scoring, resumed = taught(LESSON), Scoring("default", VOLCANO)
    before = scoring.profile
    resumed.adopt(stored_again(profile=before).profile)
    assert resumed.score(UNNAMED) == scoring.score(UNNAMED)
    resumed.revise()
    scoring.revise()
    assert resumed.profile == scoring.profile == before


def test_two_workers_pool_their_exemplars():
    one, other = taught([story("volcano", 1), *others()]), taught([story("volcano", 2)])
    assert not one.profile.weights
    other.adopt(one.profile)
    other.adopt(one.profile)
    other.revise()
    assert len(other.profile.exemplars) == 2
    assert other.profile.weights


def test_a_long_crawl_has_a_bounded_profile():
    profile = taught([*others(600), *(story("volcano", n) for n in range(60))]).profile
    assert len(profile.exemplars) <= 20
    assert "magma" in profile.weights
    assert "follows" not in profile.weights


@pytest.mark.parametrize("scorer", ["default", "keywords", "classic"])
def test_a_document_needs_a_required_term_which_is_no_keyword(scorer):
    scoring = Scoring(scorer, Topic({"5G": 1}, {}, require={"华为": 1, "Huawei": 1}))
    assert scoring.score(document("5G", "5G")).score == 0
    assert scoring.score(document("华为", "华为")).score == 0
    verdict = scoring.score(document(f"5G {FILLER * 3000} HUAWEI", "5G"))
    assert verdict.score > 0.5
    assert verdict.terms["+Huawei"] == 1
    assert scoring.score(Page("http://a.test/", Kind.LIST, "5G", links=(Link("http://a.test/1", "5G"),))).score > 0.5


def test_pairs_are_shown_as_words():
    holders = {"美联": 0b111, "联储": 0b111, "储降": 0b001, "降息": 0b011, "rates": 0b111}
    assert whole_words(holders, holders) == {"美联储": ["美联", "联储"], "降息": ["降息"], "rates": ["rates"]}


def test_a_spelled_term_has_the_hash_that_it_had_in_the_text():
    spelled = spell_terms("volcanoes' gas, 5g网络 über-größe x2 ガス 가스 вулканы " + "long" * 20)
    assert hashes_of(spelled.values()).tolist() == list(spelled)
