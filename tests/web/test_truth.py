"""The app does what was asked, once, and gives the real reason."""

import io

import openpyxl
import pytest
from fastapi.testclient import TestClient
from loopback import Reply, page
from playwright.sync_api import expect
from redis_server import until

from topiccrawl import Crawl
from topiccrawl.relevance.terms import whole_words
from topiccrawl.web.app import create_app

PAGE = "/crawls/crawl"


@pytest.fixture
def crawl(site, crawler):
    links = [*site.articles("volcano", [f"/v{n}" for n in range(12)]), *site.articles("chess", ["/c0", "/c1"])]
    site["/"] = page("Home", links=[*links, "/private"])
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    crawler.crawl(seed=site.url(), keywords="volcano", max_pages=50).succeeded()
    return Crawl(crawler.db)


def press(tab, *keys):
    for key in keys:
        with tab.expect_navigation():
            tab.keyboard.press(key)


def test_undo_reverses_the_last_action_and_names_it(site, crawler, tab):
    for n, letter in enumerate("abcdef"):
        words = " ".join(letter * 3 + other * 2 for other in "ghijklmnopq")
        site[f"/v{n}"] = page(f"The volcano {letter * 5}", [f"A volcano, {words}.", f"{words}, and so on."])
    site["/"] = page("Home", links=[f"/v{n}" for n in range(6)])
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    crawl = Crawl(crawler.db)
    crawl.mark(site.url("/v0"), True)
    tab.goto(f"{PAGE}/review")
    expect(tab.get_by_role("button", name="Undo")).to_be_disabled()
    press(tab, "y", "s", "n", "u")
    expect(tab.locator("#last")).to_contain_text("Skip")
    press(tab, "u")
    assert [mark.verdict for mark in crawl.marks()] == [True, True]
    with tab.expect_navigation():
        tab.locator("#marks").get_by_role("button", name="Clear").last.click()
    press(tab, "u")
    assert len(crawl.marks()) == 2


def test_missing_a_page_offers_only_what_works(site, crawl, tab):
    tab.goto(f"{PAGE}/why?url={site.url('/private')}")
    expect(tab.get_by_role("button", name="Yes")).to_have_count(0)
    tab.goto(f"{PAGE}/why?url=lava")
    expect(tab.locator("#as-words")).to_be_visible()
    for typed in ("/c0.", "/c0?from=mail"):
        tab.goto(f"{PAGE}/why?url={site.url(typed)}")
        tab.locator("#similar").click()
    tab.get_by_role("button", name="Yes").click()
    tab.get_by_role("button", name="Fetch it now").click()
    until(lambda: crawl.why(site.url("/c0")).document_id)
    tab.goto(f"{PAGE}/why?url={site.url('/c0')}")
    tab.locator("#read").click()
    expect(tab.locator("#because")).to_contain_text("You marked it")
    expect(tab.locator("#no-original")).to_be_visible()


def test_a_search_is_widened_only_when_asked(crawl, tab):
    tab.goto(f"{PAGE}/search?q=volcano+zebra")
    expect(tab.locator(".hits h2")).to_have_count(0)
    assert "any" not in tab.get_by_role("link", name="Atom feed").get_attribute("href")
    tab.locator("#wider a").click()
    expect(tab.locator(".hits h2")).to_have_count(10)
    tab.goto(f"{PAGE}/search?q=volcano&page=99")
    expect(tab.locator(".hits h2")).to_have_count(2)


def test_a_stale_editor_keeps_the_changes_of_another(crawl, tab):
    tab.goto(f"{PAGE}/topic")
    crawl.rescore(keywords="volcano, lava")
    tab.get_by_label("Threshold").fill("0.4")
    tab.get_by_role("button", name="Apply").click()
    tab.goto(f"{PAGE}/topic")
    assert (crawl.topic()["keywords"], crawl.topic()["threshold"]) == ("volcano, lava", 0.4)
    crawl.rescore(keywords="magma")
    tab.get_by_label("Keywords").fill("ash")
    tab.get_by_role("button", name="Apply").click()
    expect(tab.locator("#keywords-problem")).to_contain_text("magma")
    crawl.path.with_name("crawl.db.cookies").write_text("a.test\tFALSE\t/\tFALSE\t1\ta\tb\n")
    tab.get_by_label("Add start URLs").fill("http://127.0.0.1:9/")
    tab.get_by_role("button", name="Apply").click()
    expect(tab.get_by_role("alert")).to_contain_text("Nothing was changed")
    assert crawl.topic()["keywords"] == "magma"


def test_budget_is_added_once_and_as_typed(crawl, tab):
    tab.goto(PAGE)
    tab.get_by_label("Further pages").fill("abc")
    tab.get_by_role("button", name="Add budget").click()
    expect(tab.locator("#more-problem")).to_contain_text("whole number")
    for _ in range(2):
        tab.request.post(f"{PAGE}/resume", form={"more": "1.000", "budget": "50"})
    assert crawl.wait().status().budget == 1050


def test_a_form_that_comes_back_keeps_its_login_and_a_dead_seed_is_named(site, tab):
    site.articles("volcano", ["/a"])
    site["/dead"] = Reply(status=404)
    tab.goto("/")
    tab.locator("#start").fill(f"{site.url('/a')} {site.url('/dead')}")
    tab.locator("#keywords").fill("volcano")
    tab.get_by_text("More options").click()
    tab.locator("#max_pages").fill("many")
    jar = f"{site.host}\tFALSE\t/\tFALSE\t0\tmember\t1\n".encode()
    tab.locator("#cookies_file").set_input_files({"name": "cookies.txt", "mimeType": "text/plain", "buffer": jar})
    tab.get_by_role("button", name="Start crawling").click()
    tab.locator("#max_pages").fill("5")
    tab.get_by_role("button", name="Start crawling").click()
    expect(tab.locator(".notice.warning")).to_contain_text("/dead (HTTP 404)")
    assert {visit.headers.get("Cookie") for visit in site.visits if visit.path == "/a"} == {"member=1"}


def test_on_a_phone_the_results_are_on_the_first_screen(crawl, tab):
    tab.set_viewport_size({"width": 375, "height": 667})
    tab.goto(PAGE)
    expect(tab.locator("#kept")).to_be_in_viewport()
    assert min(link.bounding_box()["height"] for link in tab.locator("header nav a").all()) >= 44
    tab.goto(f"{PAGE}/search?q=volcano&min_score=0.1")
    expect(tab.locator(".hits h2").first).to_be_in_viewport()
    tab.goto(f"{PAGE}/review")
    press(tab, "n")
    expect(tab.locator("#answered")).to_contain_text("Went out")
    expect(tab.locator("#last")).to_be_in_viewport()


def test_a_shared_link_works_once_the_token_is_given_and_servers_keep_their_own(crawl):
    one, other = (TestClient(create_app(crawl.path.parent, token=name * 16)) for name in "ab")
    asked = one.get(f"{PAGE}/search?q=lava")
    assert (asked.status_code, 'name="q" value="lava"' in asked.text) == (401, True)
    assert one.get(f"{PAGE}/search?q=lava&token={'a' * 16}").url.query == b"q=lava"
    other.get(f"/?token={'b' * 16}")
    assert set(one.cookies).isdisjoint(other.cookies)
    sheet = openpyxl.load_workbook(io.BytesIO(one.get(f"/api{PAGE}/export.xlsx?language=zh").content)).active
    assert sheet["A1"].value == "标题"


def test_learned_words_are_no_fragments():
    holders = {"法律": 0b0111, "律规": 0b1110, "规定": 0b1101, "款更": 0b110000, "更加": 0b110000, "蔚来": 0b11}
    assert set(whole_words(holders, holders)) == {"法律", "规定", "蔚来"}
