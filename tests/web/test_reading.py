"""The ways into and out of the reader."""

import io
import zipfile

from fastapi.testclient import TestClient
from loopback import page, prose
from playwright.sync_api import expect

from topiccrawl.web.app import create_app


def test_all_saved_pages_of_a_split_article_are_offered(site, crawler):
    paths = ["/a.html", "/a_2.html", "/a_3.html"]
    for number, (path, subject) in enumerate(zip(paths, ["volcano", "volcano", "chess"], strict=True)):
        pager = "".join(f'<div><a href="{target}">Next page</a></div>' for target in paths[number + 1 : number + 2])
        site[path] = page("Notes", prose(subject, number)).replace("</body>", f"{pager}</body>")
    crawler.crawl(seed=site.url(paths[0]), keywords="volcano", archive="kept").succeeded()
    client = TestClient(create_app(crawler.db.parent), base_url="http://localhost")
    reader = f"/crawls/{crawler.db.stem}/documents/1"
    assert f'href="/api{reader}/originals.zip">Download the saved originals (3 pages' in client.get(reader).text
    with zipfile.ZipFile(io.BytesIO(client.get(f"/api{reader}/originals.zip").content)) as file:
        saved = {name: file.read(name).decode() for name in file.namelist()}
    assert saved == {f"page-0{number}.html": site.routes[path] for number, path in enumerate(paths, 1)}
    assert client.get(f"/api{reader}/original").text == site.routes[paths[0]]


def test_on_a_phone_the_reasons_and_the_hits_are_one_tap_from_anywhere_in_a_document(store, tab):
    for number in range(12):
        store.keep(f"a.test/{number}", prose("volcano", number, 60))
    hits = "/crawls/stored/search?site=a.test&order=added&q=volcano&page=2"
    tab.set_viewport_size({"width": 375, "height": 667})
    tab.goto(hits)
    first = tab.locator(".hits").inner_text()
    tab.locator(".hits h2 a").first.click()
    tab.locator(".body p").nth(10).scroll_into_view_if_needed()
    expect(tab.locator(".jumps")).to_be_in_viewport()
    tab.get_by_role("link", name="Why it was kept").click()
    expect(tab.get_by_role("heading", name="Why it was kept")).to_be_in_viewport()
    tab.get_by_role("link", name="Back to the results").click()
    expect(tab.locator(".hits")).to_have_text(first, use_inner_text=True)
    assert hits in tab.url
