import re

import openpyxl
from loopback import article, page, prose
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)> volcano <script>alert(2)</script>"


def start(tab, first_box, keywords="", **folded):
    tab.goto("/")
    tab.get_by_label("Start URLs").fill(first_box)
    tab.get_by_label("Keywords").fill(keywords)
    tab.get_by_text("More options").click()
    for name, value in ({"delay": 0, "job": "trial"} | folded).items():
        tab.locator(f"#{name}").fill(str(value))
    tab.get_by_role("button", name="Start crawling").click()


def phase(tab):
    return tab.locator("h1 .badge")


def test_start_watch_pause_restart_resume_search_read_and_export(site, server, tab, tmp_path):
    site.tree("volcano", 40, delay=0.3)
    site["/0"] = page(MARKUP, [*prose("volcano", "0"), "Obsidian is volcanic glass."], ["/1", "/2", "/3"])
    start(tab, site.url("/0"), "volcano", concurrency=1, max_pages=30)
    expect(tab.locator("#kept")).to_have_text(re.compile("[1-9]"))
    server.restart()
    tab.get_by_role("button", name="Pause").click()
    expect(phase(tab)).to_have_text("Paused")
    assert int(tab.locator("#fetched").inner_text()) == len(site.requested) < 30

    site.articles("volcano", (f"/{n}" for n in range(13, 40)))
    tab.get_by_role("button", name="Resume").click()
    expect(tab.get_by_text("The budget is spent")).to_be_visible()
    tab.get_by_role("button", name="Add budget").click()
    expect(tab.locator("#kept")).to_have_text("40")
    expect(tab.locator("svg polyline")).to_be_attached()

    tab.get_by_role("searchbox").fill("volcanoes")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="Next").click()
    expect(tab.locator(".hits li")).to_have_count(10)
    tab.get_by_role("searchbox").fill("obsidian")
    tab.keyboard.press("Enter")
    expect(tab.locator(".hits mark")).to_have_text("Obsidian")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Excel").click()
    download.value.save_as(tmp_path / "out.xlsx")
    assert [row[0] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.values] == ["title", MARKUP]

    tab.get_by_role("link", name=MARKUP).click()
    expect(tab.locator("h1")).to_have_text(MARKUP)
    expect(tab.locator("aside")).to_contain_text("volcano ×")
    assert tab.locator("main img, main script").count() == 0


def test_mistakes_show_beside_their_field_and_nothing_typed_is_lost(tab):
    start(tab, "ftp://a.test/", "volcano", max_pages="many")
    expect(tab.locator("#start-problem")).to_contain_text("is not a web address")
    expect(tab.locator("#max_pages-problem")).to_be_visible()
    expect(tab.get_by_label("Keywords")).to_have_value("volcano")
    start(tab, "volcano news")
    expect(tab.locator("#search_url-problem")).to_contain_text("needs a search engine")


def test_a_dead_address_leads_back_to_the_form_which_survives_a_switch_of_language(site, tab):
    start(tab, site.url("/typo"), "volcano")
    expect(tab.locator("#start-problem")).to_contain_text("HTTP 404")
    site.articles("volcano", ["/"])
    tab.locator("#start").fill(site.url())
    tab.locator("#job").fill("second")
    tab.get_by_role("button", name="中文").click()
    expect(tab.get_by_label("关键词", exact=True)).to_have_value("volcano")
    front = tab.context.new_page()
    front.goto("/")
    tab.locator("#job").press("Enter")
    tab.locator("[name=more]").fill("77")
    expect(phase(tab)).to_have_text("已完成")
    expect(tab.locator("[name=more]")).to_have_value("77")
    expect(front.locator("#crawls li")).to_have_text([re.compile("second.*已完成", re.DOTALL)])
    tab.get_by_role("link", name="English").click()
    expect(phase(tab)).to_have_text("Finished")
    expect(tab.locator("[name=more]")).to_have_value("77")


def test_words_start_a_crawl_and_a_refresh_marks_what_is_new(site, tab):
    site["/s?q=volcano"] = page("Results", links=["/news"])
    site["/news"] = page("News", links=site.articles("volcano", ["/old"]))
    start(tab, "volcano", search_url=site.url("/s?q={query}"))
    expect(phase(tab)).to_have_text("Finished")
    site["/news"] = page("News", links=site.articles("volcano", ["/fresh"]))
    tab.get_by_role("button", name="Look for what is new").click()
    expect(tab.locator("#newest li:has(.new)")).to_contain_text("number fresh")


def test_a_crawl_that_kept_nothing_says_why_in_chinese_on_a_phone_and_can_be_deleted(site, server, tab):
    site["/"] = article("chess", "/")
    tab.set_viewport_size({"width": 360, "height": 700})
    start(tab, site.url(), "volcano")
    expect(tab.locator("#progress .notice")).to_contain_text("No page was on topic")
    tab.get_by_role("link", name="中文").click()
    expect(tab.locator("#progress .notice")).to_contain_text("没有页面符合主题")
    tab.locator("#progress").get_by_role("link", name="修改关键词").click()
    expect(tab.locator("#keywords")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.get_by_role("link", name="删除").click()
    assert (server.crawler.folder / "trial.db").exists()
    tab.get_by_role("button", name="永久删除").click()
    expect(tab.locator("h1")).to_have_text("新建采集任务")
    assert not list(server.crawler.folder.glob("trial*"))
