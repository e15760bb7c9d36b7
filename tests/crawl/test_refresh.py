import json
import signal

from loopback import Reply, article, page

from topiccrawl.crawling.leases import COMMIT_PAGES

ONE_AT_A_TIME = {"CONCURRENT_REQUESTS": 1}


def test_a_refresh_adds_updates_and_marks_what_is_gone(site, crawler):
    site["/"] = Reply(page("Home", links=["/list", "/dull"]), headers={"ETag": '"1"'})
    site["/list"] = page("News", links=site.articles("volcano", ["/same", "/changed", "/gone"]))
    stamp = "Tue, 05 Mar 2024 09:30:00 GMT"
    site["/same"] = Reply(article("volcano", "same"), headers={"Last-Modified": stamp})
    site.articles("chess", ["/dull"])
    crawler.crawl(seed=site.url(), keywords="volcano", max_pages=6).succeeded()
    before = crawler.rows("pages", site)
    site.visits.clear()
    site["/"] = site["/same"] = Reply(status=304)
    site["/list"] = page("News", links=site.articles("volcano", ["/new"]))
    site["/changed"], site["/gone"] = article("volcano", "obsidian"), Reply(status=410)

    refresh = crawler.crawl(refresh=1, **ONE_AT_A_TIME)
    refresh.succeeded()
    said = refresh.stderr
    assert "1 added, 1 changed, 1 gone." in said
    assert "rechecked: 3 of 3" in said
    assert site.requested[:2] == ["/", "/list"]
    assert set(site.requested[2:]) == {"/same", "/changed", "/gone", "/new"}
    headers = {visit.path: visit.headers for visit in site.visits}
    assert (headers["/"]["If-None-Match"], headers["/same"]["If-Modified-Since"]) == ('"1"', stamp)
    after = crawler.rows("pages", site)
    assert after["/same"] == before["/same"]
    assert {path for path, row in after.items() if row["gone_at"]} == {"/gone"}
    assert (crawler.outcomes(site)["/same"], crawler.outcomes(site)["/"]) == ("done kept", "done list")
    assert crawler.found("obsidian") == {site.url("/changed")}
    assert crawler.found("--new") == crawler.found("--since", after["/new"]["added_at"]) == {site.url("/new")}
    assert "gone since" in crawler.command("why", "--db", crawler.db, site.url("/gone")).stdout
    crawler.command("export", "--db", crawler.db, "--new", "new.jsonl").succeeded()
    assert json.loads((crawler.folder / "new.jsonl").read_text())["url"] == site.url("/new")


def test_a_killed_refresh_is_joined_and_not_begun_again(site, crawler):
    old = site.articles("volcano", ["/old"])
    site["/"] = page("Home", links=old)
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    new = site.articles("volcano", (f"/{n}" for n in range(50)), delay=0.02)
    site["/"] = page("Home", links=old + new)
    process = crawler.start(refresh=1, **ONE_AT_A_TIME)
    site.wait_for_requests(COMMIT_PAGES + 10)
    process.send_signal(signal.SIGKILL)
    crawler.finish(process)
    crawler.crawl(refresh=1).succeeded()
    assert site.requested.count("/") == 2
    assert json.loads(crawler.command("search", "--db", crawler.db, "--new", "--json").stdout)["total"] == 50
