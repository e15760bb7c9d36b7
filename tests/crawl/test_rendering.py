import json

from loopback import Reply, anchors, article, page
from scripted import MENU, add_shell, data, story

BROWSER = {"TOPICCRAWL_BROWSER": " "}  # blank: one is looked for
ROWS = """<script>let n = 0;
async function more() { rows.insertAdjacentHTML("beforeend", await (await fetch("/rows/" + n++)).json()); }
more()</script>"""


def test_only_pages_that_need_it_are_rendered_and_they_are_treated_like_others(site, crawler):
    beacon = "<script>fetch('/seen')</script>"
    site["/"] = page("Contents", links=["/plain", "/shell", "/manual/", "/list", "/empty", "/failing", "/paged"])
    site["/plain"] = article("volcano", "plain", head=beacon)
    add_shell(site, "/shell", story("shell"), MENU)
    add_shell(site, "/manual/", f"<ul>{anchors(['#/one', '#/two', '#/logout'])}</ul>")
    add_shell(site, "/manual/#/one", story("one", ["#top"]))
    add_shell(site, "/manual/#/two", story("two", subject="chess"))
    add_shell(site, "/empty", "")
    add_shell(site, "/failing", [data("", 503), data(story("failing"))])
    site["/list"] = f"{MENU}<ul id=rows></ul><button onclick='more()'>Load more</button>{ROWS}"
    for n, path in enumerate(site.articles("volcano", ["/s/0", "/s/1", "/s/2"])):
        site[f"/rows/{n}"] = data(anchors({path: f"What the volcano did on day {n}"}))
    site["/rows/3"] = data("")
    turn = "<button id=turn>Next page</button><script>turn.onclick = () => location = '?p=' + 2</script>"
    site["/paged"] = f"<ul>{anchors({f'/s/{n}': f'What the volcano did on day {n}' for n in range(3)})}</ul>{turn}"
    site["/paged?p=2"] = page("Page 2", links=["/plain"])

    log = crawler.crawl(seed=site.url(), keywords="volcano", archive="all", **BROWSER).succeeded().log
    assert crawler.kept(site) == {"/plain", "/shell", "/manual/#/one", "/failing", "/s/0", "/s/1", "/s/2"}
    outcomes = crawler.outcomes(site)
    assert (outcomes["/empty"], outcomes["/manual/#/logout"]) == ("done no-text", "skipped action")
    assert outcomes["/paged?p=2"] == "done list"
    rendered = {path for path, row in crawler.rows("urls", site).items() if row["rendered"]}
    assert rendered == {"/shell", "/manual/", "/manual/#/one", "/manual/#/two", "/list", "/empty", "/failing", "/paged"}
    assert "/seen" not in site.requested
    assert [site.requested.count(path) for path in ("/app.js", "/shell", "/rows/4")] == [1, 1, 0]
    assert "rendered in a browser: 8" in log
    assert "rendered in a browser" in crawler.command("why", "--db", crawler.db, site.url("/manual/#/one")).stdout
    status = json.loads(crawler.command("status", "--db", crawler.db, "--json").stdout)
    assert (status["rendered"], status["spent"]) == (8, len([o for o in outcomes.values() if "skipped" not in o]))

    site["/api/shell"] = data(story("changed"))
    crawler.crawl(refresh=1, TOPICCRAWL_REFRESH_SHARE=1, **BROWSER).succeeded()
    assert crawler.rows("pages", site)["/shell"]["title"] == "The volcano at changed"

    crawler.command("rescore", "--db", crawler.db, "--keywords", "chess").succeeded()
    assert crawler.kept(site) == {"/manual/#/two"}


def test_without_a_browser_it_says_so_and_a_worker_with_one_takes_the_pages_up(site, crawler, redis):
    site["/"] = article("volcano", "home", ["/shell"])
    add_shell(site, "/shell", story("shell", ["/deeper"]), MENU)
    site.articles("volcano", ["/deeper"])
    job = {"seed": site.url(), "keywords": "volcano", "job": "j", "REDIS_URL": redis.url}
    log = crawler.crawl(**job).succeeded().log
    assert "had no browser: 1" in log
    assert "topiccrawl[browser]" in log
    assert crawler.outcomes(site)["/shell"] == "done needs-javascript"
    crawler.crawl(**job, **BROWSER).succeeded()
    assert crawler.kept(site) == {"/", "/shell", "/deeper"}
    assert crawler.rows("urls", site)["/shell"]["rendered"]


def test_rendering_stops_for_a_pattern_where_it_adds_nothing(site, crawler):
    paths = [f"/list/{n}" for n in range(12)]
    site["/"] = page("Contents", links=paths)
    for path in paths:
        site[path] = Reply(f"{MENU}<a href='{path}/a'>A</a><ul id=rows></ul><script>fetch('/seen')</script>")
    crawler.crawl(seed=site.url(), keywords="volcano", DOWNLOAD_DELAY=0.01, **BROWSER).succeeded()
    assert (
        5 <= site.requested.count("/seen") < len(paths)
    )  # five in a row, and those that are probed by their URL's hash
    assert "/seen failed" in crawler.rows("urls", site)[paths[0]]["detail"]
    assert crawler.outcomes(site)[paths[0] + "/a"] == "failed http-error"


def test_always_is_refused_without_a_browser(web, offline):
    offline.crawl(seed=web.url(), render="always").failed("needs a browser")
