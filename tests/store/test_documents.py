import itertools

import pytest
from loopback import prose

from topiccrawl.records import Reason

NOTICE = "Subscribe to our newsletter for the week's best stories."


def test_a_near_duplicate_is_another_address_of_the_first_document(store):
    for number in range(60):
        store.keep(f"a.test/{number}", prose("chess", number))
    outcome = store.keep("b.test/x", [*prose("chess", 7), "First published elsewhere."], title="Another headline")
    assert (outcome.reason, outcome.detail) == (Reason.DUPLICATE, "http://a.test/7")
    assert store.rows("SELECT count(*) FROM pages") == [(60,)]
    assert store.rows("SELECT * FROM addresses") == [("http://a.test/7", "http://b.test/x", "copy")]


def test_the_same_text_in_the_other_script_is_a_near_duplicate(store):
    store.keep("a.test/", ["这条铁路将在明年春天通车，沿线的车站已经开始装修。"])
    assert store.keep("b.test/", ["這條鐵路將在明年春天通車，沿線的車站已經開始裝修。"]).reason is Reason.DUPLICATE


def test_reports_in_the_same_words_with_other_figures_are_not_near_duplicates(store):
    for day, figures in enumerate(("12, 407, 33, 91, 5", "14, 398, 31, 87, 5")):
        assert store.keep(f"{day}.test/", [*prose("volcano", 1), f"Readings: {figures}."]).reason is Reason.KEPT


def test_short_notices_under_one_long_disclaimer_are_not_near_duplicates(store):
    notices = ("The north road is shut until the ash has been cleared away", "Schools open again from next Monday on")
    for notice in notices:
        assert store.keep(f"a.test/{len(notice)}", [notice, *prose("volcano", 1)], title=notice).reason is Reason.KEPT


def test_a_canonical_link_makes_no_copy_of_another_text(store):
    text = prose("chess", 1, sentences=12)
    store.keep("a.test/", text)
    assert store.keep("a.test/other", prose("chess", 2), canonical="http://a.test/").reason is Reason.KEPT
    assert store.keep("m.a.test/", text[:3], canonical="http://a.test/").reason is Reason.KEPT


@pytest.mark.parametrize("order", list(itertools.permutations((1, 2, 3))))
def test_an_articles_pages_are_one_document_in_whatever_order_they_come(store, order):
    for part in order:
        pages = ["By the editors", *prose("bakery", part)]
        store.keep(f"a.test/{part}", pages, title=f"Bread ({part})", series="http://a.test/1", part=part)
    text = "\n".join(["By the editors", *(paragraph for part in (1, 2, 3) for paragraph in prose("bakery", part))])
    assert store.rows("SELECT url, title, text FROM pages") == [("http://a.test/1", "Bread (1)", text)]
    first = "http://a.test/1"
    assert store.rows("SELECT reason, detail FROM urls ORDER BY url") == [
        ("kept", ""),
        ("part", first),
        ("part", first),
    ]


def test_a_first_page_without_a_pager_is_joined_too_and_a_repeated_page_is_not(store):
    store.keep("a.test/1", prose("bakery", 1))
    assert store.keep("a.test/2", prose("bakery", 2), series="http://a.test/1", part=2).reason is Reason.PART
    assert store.keep("a.test/1?p=1", prose("bakery", 1), series="http://a.test/1").reason is Reason.DUPLICATE
    assert store.rows("SELECT text FROM pages") == [("\n".join(prose("bakery", 1) + prose("bakery", 2)),)]


def test_the_first_page_under_its_number_is_no_further_page_for_one_changed_line(store):
    store.keep("a.test/a", [*prose("bakery", 1), "12 views"], series="http://a.test/a")
    outcome = store.keep("a.test/a_1", [*prose("bakery", 1), "13 views"], series="http://a.test/a_1")
    assert outcome.reason is Reason.DUPLICATE


def test_site_boilerplate_is_trimmed_from_earlier_and_later_documents(store):
    bodies = [[*prose("chess", n)[:2], "Diagram follows.", prose("chess", n)[2]] for n in range(5)]
    for number, body in enumerate(bodies):
        store.keep(f"a.test/{number}", [*body, NOTICE])
    store.keep("b.test/", [*prose("chess", 9), NOTICE])
    *own, other = store.rows("SELECT text, summary FROM pages ORDER BY url")
    assert [text for text, _ in own] == ["\n".join(body) for body in bodies]
    assert not any(NOTICE in summary for _, summary in own)
    assert NOTICE in other[0]
