"""The topic editor, the Review page and the buttons that mark a page."""

import pytest
from fastapi.testclient import TestClient
from loopback import Reply, article, page
from playwright.sync_api import expect
from redis_server import until

from topiccrawl.web.app import create_app

API, PAGE = "/api/crawls/trial", "/crawls/trial"
VOLCANOES, GAMES = [f"/v{n}" for n in range(8)], [f"/c{n}" for n in range(10)]


@pytest.fixture
def client(crawler, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return TestClient(create_app(crawler.folder), base_url="http://localhost:8000")


def crawl(client, site, **given):
    bakeries = site.articles("bakery", [f"/b{n}" for n in range(10)])
    site["/"] = page("Home", links=[*site.articles("volcano", VOLCANOES), *site.articles("chess", GAMES), *bakeries])
    client.post("/api/crawls", json={"seed": site.url(), "keywords": "volcano", "delay": 0, "job": "trial"} | given)
    finish(client)


def finish(client):
    until(lambda: client.get(API).json()["phase"] == "finished")


def paths(site, pages):
    return sorted("/" + page["url"].removeprefix(site.url()) for page in pages)


def test_edits_say_what_moved_and_going_back_gives_the_earlier_result(site, client):
    crawl(client, site, archive="all")

    def result():
        return client.get(f"{API}/export.jsonl").text, client.get(API).json()["learned"]

    first, typed = result(), client.get(f"{API}/topic").json()
    client.patch(f"{API}/topic", json={"keywords": " volcano^1,", "threshold": "0.50", "scope": "site", "seed": ""})
    assert client.get(f"{API}/topic").json() == typed  # the same meaning is no edit

    client.post(f"{PAGE}/topic/strike", data={"word": "magma"})
    assert "magma" in set(first[1]) - set(result()[1])
    client.post(f"{PAGE}/topic/accept", data={"word": "lava"})
    assert set(client.get(API).json()["keywords"]) == {"volcano", "lava"}
    moved = client.patch(f"{API}/topic", json={"keywords": "chess", "threshold": 0.4, "scope": "host"}).json()
    assert (paths(site, moved["came_in"]), paths(site, moved["went_out"])) == (GAMES, VOLCANOES)

    assert client.post(f"{API}/topic/back?version=3").status_code == 422
    assert paths(site, client.post(f"{API}/topic/back?version=0").json()["came_in"]) == VOLCANOES
    finish(client)
    assert result() == first
    assert client.get(f"{API}/topic").json() | {"earlier": []} == typed


def test_an_inferred_topic_comes_back_as_inferred(site, client):
    site["/v0"] = article("volcano", "/v0")
    crawl(client, site, keywords="", examples=site.url("/v0"))
    before, typed = client.get(API).json(), client.get(f"{API}/topic").json()
    client.patch(f"{API}/topic", json={"keywords": typed["keywords"], "threshold": 0.6})
    assert client.get(API).json()["inferred"]
    client.patch(f"{API}/topic", json={"keywords": "chess"})
    client.post(f"{API}/topic/back?version=0")
    assert client.get(API).json() == before | {"coverage": None}


def test_a_new_seed_resumes_the_crawl_and_an_edit_leaves_it_running(site, client):
    crawl(client, site, concurrency=1)
    site.tree("volcano", 20, delay=0.3)
    client.patch(f"{API}/topic", json={"seed": site.url("/0")})
    until(lambda: "/1" in site.requested)
    client.patch(f"{API}/topic", json={"keywords": "volcano, lava"})
    assert client.get(API).json()["phase"] == "running"
    site.articles("volcano", [f"/{n}" for n in range(7, 20)])
    finish(client)
    assert client.get(API).json()["kept"] == 28


def test_a_refresh_goes_on_after_an_edit_and_rechecks_what_came_in(site, client):
    crawl(client, site, archive="all", concurrency=1)
    site["/c0"], site["/v0"] = article("chess", "gambit"), Reply(article("volcano", "/v0"), delay=1)
    site.visits.clear()
    client.post(f"{API}/refresh")
    until(lambda: "/v0" in site.requested)
    client.patch(f"{API}/topic", json={"keywords": "volcano, chess"})
    finish(client)
    changes = client.get(API).json()["changes"]
    assert (changes["changed"], changes["rechecked"], changes["earlier"]) == (1, 18, 18)


def test_an_edit_stays_within_the_servers_limits_and_names_every_mistake(site, client, crawler):
    crawl(client, site, max_pages=2)
    token = {"Authorization": "Bearer a-long-enough-token"}
    public = TestClient(create_app(crawler.folder, token="a-long-enough-token", allow_private=False), headers=token)
    given = {"seed": site.url("/new"), "scorer": "own.Scorer", "keywords": " ", "threshold": 2, "ignore": "^2"}
    assert public.patch(f"{API}/topic", json=given).json()["problems"].keys() == given.keys()
    assert public.get(f"{API}/topic").json()["earlier"] == []
    marked = client.post(f"{PAGE}/mark", data={"url": site.url("/v0"), "verdict": "clear", "back": "/elsewhere"})
    assert marked.url.path == f"{PAGE}/why"


def test_steering_in_a_browser(site, client, tab):
    crawl(client, site, archive="all")
    tab.goto(PAGE)
    tab.get_by_text("Edit the topic").click()
    tab.get_by_label("Keywords").fill("volcano, chess")
    tab.get_by_label("Threshold").fill("high")
    tab.get_by_role("button", name="Apply").click()
    expect(tab.locator("#threshold-problem")).to_be_visible()
    expect(tab.get_by_label("Keywords")).to_have_value("volcano, chess")
    tab.get_by_label("Threshold").fill("")
    tab.get_by_role("button", name="Apply").click()
    expect(tab.locator("#came_in summary")).to_have_text("Came in: 10")
    tab.get_by_text("Edit the topic").click()
    tab.get_by_role("button", name="Go back").click()
    expect(tab.locator("#went_out summary")).to_have_text("Went out: 10")
    tab.get_by_role("button", name="Strike “magma”").click()
    expect(tab.locator("#ignore")).to_have_value("magma")

    def press(key):
        with tab.expect_navigation():
            tab.keyboard.press(key)
        return tab.locator("#asked a").get_attribute("href")

    tab.set_viewport_size({"width": 375, "height": 667})
    tab.goto(f"{PAGE}/review")
    expect(tab.get_by_role("button", name="Yes")).to_be_in_viewport(ratio=1)
    expect(tab.get_by_role("link", name="Missing a page?")).to_be_in_viewport(ratio=1)
    asked = tab.locator("#asked a").get_attribute("href")
    assert press("s") != asked
    assert press("u") == asked
    assert press("y") != asked
    assert client.get(f"{API}/why", params={"url": asked}).json()["mark"] is True
    assert press("u") == asked
    press("n")
    expect(tab.locator("#marks .badge")).to_have_text(["No"])
    tab.locator("#marks").get_by_role("button", name="Clear").click()
    expect(tab.locator("#marks")).to_have_count(0)

    tab.goto(f"{PAGE}/search?q=v3")
    tab.get_by_role("button", name="No", exact=True).click()
    expect(tab.locator(".hits h2")).to_have_count(0)
    tab.get_by_role("button", name="Undo").click()
    tab.get_by_role("button", name="Yes").click()
    tab.wait_for_url("**#hit-*")
    tab.locator(".hits h2 a").click()
    tab.get_by_role("button", name="No", exact=True).click()
    expect(tab.locator("input[name=q]")).to_have_value("v3")
    tab.get_by_role("button", name="Undo").click()
    expect(tab.locator("#came_in")).to_contain_text("number v3")
