"""Hosts that refuse or are dead, and what a run says of them."""

from contextlib import closing

import pytest
from loopback import Reply, article, page, redirect

from topiccrawl.extensions.report import harvest_in_words
from topiccrawl.judging.why import explain
from topiccrawl.store.database import open_readonly
from topiccrawl.watching.status import read_status

PATHS = [f"/{n}" for n in range(30)]
REFUSALS = [
    (Reply(status=403), "refused"),
    (Reply(status=412), "refused"),
    (Reply(status=401), "login"),
    (Reply(status=500), "server-errors"),
    (page("网站维护中", ["请稍后再来。"]), "maintenance"),
    (page("安全验证", ["请完成下方验证后继续访问。"]), "challenge"),
]


def plant(site):
    site["/"] = page("Home", links=site.articles("volcano", PATHS))


def warnings(crawl):
    with closing(open_readonly(crawl.db)) as connection:
        return [warning.kind for warning in read_status(connection).warnings]


def why(crawl, url):
    with closing(open_readonly(crawl.db)) as connection:
        return explain(connection, url).message


@pytest.mark.parametrize(("refusal", "kind"), REFUSALS)
def test_a_host_that_starts_refusing_is_left_alone_and_loses_no_page(web, offline, refusal, kind):
    plant(web)
    for path in PATHS[3:]:
        web[path] = refusal
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs", CONCURRENT_REQUESTS=1).succeeded()
    assert warnings(offline) == [kind]
    assert len(web.requested) == 1 + 3 + 7
    assert "next run tries it again" in why(offline, web.url("/3"))
    plant(web)
    offline.crawl().succeeded()
    assert (offline.kept(web), warnings(offline)) == (set(PATHS), [])


@pytest.mark.parametrize(
    ("target", "notice", "kind"),
    [
        ("/login?next={}", page("Members", ["Name", "Password"]), "login"),
        ("/sso/start?rd={}", page("Sign in", ["Please log in to continue."]), "login"),
        ("/notice.html", page("Sorry", ["We are down for maintenance."]), "maintenance"),
        ("http://elsewhere.test/login?next={}", "", "login"),
    ],
)
def test_a_host_that_diverts_every_page_is_left_alone_and_loses_no_page(web, offline, target, notice, kind):
    plant(web)
    for path in PATHS[3:]:
        web[path] = redirect(target.format(path))
        if notice:
            web[target.format(path)] = notice
    offline.crawl(seed=web.url(), keywords="volcano", CONCURRENT_REQUESTS=1).succeeded()
    assert warnings(offline) == [kind]
    assert len(web.requested) < 20
    plant(web)
    offline.crawl().succeeded()
    assert offline.kept(web) == set(PATHS)


def test_dead_pages_that_redirect_to_the_front_page_are_no_refusal(web, offline):
    plant(web)
    for path in PATHS[:20]:
        web[path] = redirect("/")
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs").succeeded()
    assert (offline.kept(web), warnings(offline)) == (set(PATHS[20:]), [])


def test_single_sign_on_that_sends_the_crawler_back_is_followed(site, crawler):
    paths = site.articles("volcano", PATHS[:4])
    for path, reply in {"/": page("Home", links=paths), **{path: article("volcano", path) for path in paths}}.items():
        site[path] = [redirect(f"/login?next={path}"), reply]
        site[f"/login?next={path}"] = Reply(status=302, headers={"Location": path, "Set-Cookie": "s=1; Path=/"})
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    assert (crawler.kept(site), warnings(crawler)) == (set(paths), [])


def test_a_host_that_limits_its_rate_with_403_loses_no_page(web, offline):
    plant(web)
    for path in PATHS[::4]:
        web[path] = [Reply(status=403), article("volcano", path)]
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs", DOWNLOAD_DELAY=1).succeeded()
    assert offline.kept(web) == set(PATHS)


def test_on_redis_the_first_refusals_are_tried_again_too(site, crawler, redis):
    paths = site.articles("volcano", PATHS[:4])
    site["/"] = page("Home", links=paths)
    for path in paths:
        site[path] = Reply(status=403)
    given = {"seed": site.url(), "keywords": "volcano", "job": "j", "REDIS_URL": redis.url}
    assert "refused the crawler (HTTP 403)" in crawler.crawl(**given).succeeded().log
    assert "refused the crawler" in crawler.command("status", "--redis", redis.url, "--job", "j").log
    site.articles("volcano", paths)
    crawler.crawl(**given).succeeded()
    assert crawler.kept(site) == set(paths)


def test_scattered_403s_are_plain_errors(web, offline):
    plant(web)
    for path in ("/0", "/9", "/10"):
        web[path] = Reply(status=403)
    for _ in range(2):
        offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs", CONCURRENT_REQUESTS=1).succeeded()
    assert (len(web.requested), offline.outcomes(web)["/10"], warnings(offline)) == (31 + 3, "failed http-error", [])


@pytest.mark.parametrize(("refusal", "kind"), REFUSALS)
def test_a_refresh_that_is_refused_throughout_fails_and_marks_nothing_as_gone(web, offline, refusal, kind):
    plant(web)
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    for path in ("/", *PATHS):
        web[path] = refusal
    offline.crawl(refresh=1).failed("refused")
    assert (warnings(offline), offline.query("SELECT url FROM pages WHERE gone_at")) == ([kind], [])


@pytest.mark.parametrize("broken", [3, 12])
def test_urls_that_always_fail_block_no_run(web, offline, broken):
    plant(web)
    for path in PATHS[:broken]:
        web[path] = Reply(status=502)
    for _ in range(1 + broken // 3):
        offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs").succeeded()
    assert offline.kept(web) == set(PATHS[broken:])


def test_dead_seeds_fail_neither_a_run_nor_its_resume(offline):
    sites = [offline.site() for _ in range(80)]
    for site in sites[:-1]:
        site["/robots.txt"] = Reply(delay=600)
    sites[-1].articles("volcano", ["/"])
    for _ in range(2):
        offline.crawl(seed=" ".join(site.url() for site in sites), keywords="volcano").succeeded()
        assert (offline.kept(sites[-1]), warnings(offline)) == ({"/"}, ["unreachable"])


def test_a_small_budget_asks_few_of_many_hosts_for_robots(offline):
    sites = [offline.site() for _ in range(200)]
    for site in sites:
        site.articles("volcano", ["/"])
    seeds = " ".join(site.url() for site in sites)
    offline.crawl(seed=seeds, keywords="volcano", max_pages=20, DOWNLOAD_DELAY=1).succeeded()
    assert [len(site.visits) for site in sites if site.visits] == [2] * 20


@pytest.mark.parametrize(
    ("head", "reply", "kind"),
    [
        ('<meta name="robots" content="nofollow">', article("volcano", "/a"), "nofollow"),
        ("", redirect("/login"), "login"),
        ("", "<div id=app></div><script src=/app.js></script>", "needs-javascript"),
        ("", page("News", links=["/"]), "only-lists"),
        ("", article("chess", "/a"), "off-topic"),
    ],
)
def test_a_crawl_that_kept_nothing_names_what_stood_in_its_way(web, offline, head, reply, kind):
    web["/"], web["/a"] = page("Home", links=["/a"], head=head), reply
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert warnings(offline) == [kind]


def test_why_admits_links_that_are_not_followed_and_another_page_revives_them(web, offline):
    web["/"] = page("Home", links=["/a", "/data.zip"], head='<meta name="robots" content="nofollow">')
    web["/a"], web["/b"] = article("volcano", "/a"), article("volcano", "/b", ["/a"])
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert "nofollow" in why(offline, web.url("/a"))
    assert "file type" in why(offline, web.url("/data.zip"))
    offline.crawl(seed=web.url("/b")).succeeded()
    assert offline.kept(web) == {"/a", "/b"}


def test_the_harvest_rate_stands_beside_the_number_that_it_comes_from():
    words = harvest_in_words({"fetched": 1, "on_topic": 1, "kept": 0, "reason/duplicate": 1})
    assert words == "Kept 0 of 1 pages fetched. On topic: 1 (harvest rate 1.00). Among those not kept: 1 duplicate"
