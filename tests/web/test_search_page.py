"""The search page's filters, and the marks of a refresh."""

import io

import docx
import pytest
from fastapi.testclient import TestClient
from selectolax.lexbor import LexborHTMLParser

from topiccrawl.job import JobState
from topiccrawl.store.job_state import update_job
from topiccrawl.web.app import create_app
from topiccrawl.web.rendering import TEMPLATES


@pytest.fixture
def get(store):
    store.keep("a.test/", ["Lava flows fast."], "Dated", published="2025-03-01")
    store.keep("b.test/", ["Lava cools slowly."], "Undated")
    client = TestClient(create_app(store.path.parent), base_url="http://127.0.0.1")

    def page(address, status=200, language="en"):
        path = address if address.startswith("/crawls") else f"/crawls/{store.path.stem}{address}"
        response = client.get(path, headers={"Accept-Language": language})
        assert response.status_code == status
        return LexborHTMLParser(response.text)

    return page


def titles(page):
    return {title.text() for title in page.css(".hits h2")}


def test_a_date_filter_counts_the_undated_and_can_include_them_or_be_cleared(get):
    page = get("/search?q=lava&after=2025-01-01")
    assert titles(page) == {"Dated"}
    assert "no date: 1." in page.css_first("#undated").text()
    for link in ("#undated a", "#clear"):
        wider = get(page.css_first(link).attributes["href"])
        assert (titles(wider), wider.css("#undated")) == ({"Dated", "Undated"}, [])
    assert titles(get("/search?before=2024-01-01&undated=1")) == {"Undated"}
    assert "Swap them" in get("/search?after=2025-02-01&before=2025-01-01").css_first("[role=alert]").text()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_bad_filter_is_named_above_the_hits_of_the_good_ones(get, language):
    names = ("after", "before", "since", "min_score", "order", "change", "new", "undated", "any", "page")
    page = get("/search?site=a.test&" + "&".join(f"{name}=2025-02-30" for name in names), 422, language)
    assert titles(page) == {"Dated"}
    assert sum("2025-02-30" in alert.text() for alert in page.css("[role=alert]")) == len(names)


@pytest.mark.parametrize(("typed", "shown"), [("2020-01-02", "T00:00:00"), ("2020-01-02T03:04Z", "T03:04:00+00:00")])
def test_since_is_shown_among_the_filters(get, typed, shown):
    field = get(f"/search?since={typed}").css_first("details[open] input[name=since]")
    assert field.attributes["value"] == f"2020-01-02{shown}"
    assert field.attributes["type"] != "hidden"


def test_the_overview_leads_to_what_a_refresh_changed(get, store):
    store.rows("UPDATE documents SET added_at = '2025-01-01'")
    store.rows("UPDATE history SET at = '2025-01-01'")
    update_job(store.connection, JobState(refreshed="2026-01-01T00:00:00Z", round=""))
    store.keep("a.test/", ["Lava flows fast."], "Dated")
    assert "Nothing is new" in get("").css_first("#changes").text()
    store.keep("b.test/", ["Lava has cooled."], "Undated")
    link = get("").css_first("#changes a")
    page = get(link.attributes["href"])
    assert (link.text(), titles(page), page.css_first(".hits .badge").text()) == ("1 changed", {"Undated"}, "changed")
    assert get(page.css_first(".hits h2 a").attributes["href"]).css_first("article .badge").text() == "changed"


def test_a_mark_leads_back_to_its_hit_or_to_the_one_before(get):
    first, second = get("/search?q=lava").css(".hits li")
    for field, hit in (("back", second), ("results", first)):
        assert second.css_first(f"[name={field}]").attributes["value"].endswith(f"?q=lava#{hit.id}")


def test_the_brief_button_takes_the_filters_and_the_language_or_states_the_limit(get, store, monkeypatch):
    address = get("/search?site=a.test", language="zh").css_first("a[href*='.docx']").attributes["href"]
    response = TestClient(create_app(store.path.parent), base_url="http://127.0.0.1").get(address)
    lines = [paragraph.text for paragraph in docx.Document(io.BytesIO(response.content)).paragraphs]
    assert (lines[0], lines[2], lines[3], lines[-1]) == ("简报：stored", "网站：a.test", "1. Dated", "http://a.test/")
    monkeypatch.setitem(TEMPLATES.globals, "brief_limit", 1)
    assert "filter to 1 or fewer" in get("/search").css_first(".exports").text()
