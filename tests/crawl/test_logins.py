import gzip

import pytest
from loopback import Reply, article, page, redirect

from topiccrawl.words import warning_in_words

PATHS = [f"/{n}" for n in range(30)]
FORM = '<title>Volcano club</title><form><input name="u"><input name="p" type="password"></form><a href="/">Home</a>'


def cookies_file(folder, host, value="sesame"):
    (path := folder / "cookies.txt").write_text(f"#HttpOnly_{host}\tFALSE\t/\tFALSE\t0\tmember\t{value}\n")
    return path


def cookies_sent(site):
    return {visit.path: visit.headers.get("Cookie") for visit in site.visits}


def test_cookies_and_their_renewals_go_to_their_host_and_are_written_nowhere(new_site, crawler, tmp_path_factory):
    site, other = new_site(), new_site()
    site["/"] = Reply(article("volcano", "/", ["/away", "/in"]), headers={"Set-Cookie": "member=sesame2; Path=/"})
    site["/away"], site["/in"] = redirect(other.url("/a")), redirect("/b")
    site["/b"], other["/a"] = article("volcano", "b"), article("volcano", "a")
    settings = {"LOG_LEVEL": "DEBUG", "COOKIES_ENABLED": True, "COOKIES_DEBUG": True, "JOBDIR": "job"}
    settings |= {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": crawler.folder / "cache"}
    file = cookies_file(tmp_path_factory.mktemp("secret"), site.host)
    result = crawler.crawl(
        seed=site.url(), keywords="volcano", scope="web", archive="all", cookies_file=file, **settings
    )
    assert "sesame" not in result.succeeded().log
    assert (cookies_sent(site)["/"], cookies_sent(site)["/b"]) == ("member=sesame", "member=sesame2")
    assert cookies_sent(other) == {"/robots.txt": None, "/a": None}
    written = [path for path in crawler.folder.rglob("*") if path.is_file()]
    assert {"request_headers", "crawl.warc.gz"} <= {path.name for path in written}
    for path in written:
        assert b"sesame" not in (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())


def test_a_worker_reads_the_jobs_file_and_redis_holds_no_value(site, crawler, redis):
    site["/"] = article("volcano", "/", site.articles("volcano", ["/a"]))
    shared = ("--job=j", f"--set=REDIS_URL={redis.url}", "--set=DOWNLOAD_DELAY=0")
    cookies_file(crawler.folder, site.host)
    crawler.command("crawl", site.url(), "--keywords=volcano", "--max-pages=1", "--cookies-file=cookies.txt", *shared)
    cookies_file(crawler.folder, site.host, "sesame2")
    crawler.command("crawl", "--max-pages=2", *shared).succeeded()
    assert (cookies_sent(site)["/"], cookies_sent(site)["/a"]) == ("member=sesame", "member=sesame2")
    redis.client.config_set("rdbcompression", "no")
    stored = b"".join(map(redis.client.dump, redis.client.keys()))
    assert b"cookies.txt" in stored
    assert b"sesame" not in stored


@pytest.mark.parametrize("refusal", [Reply(status=401), Reply(status=403), redirect("/login"), redirect("/door"), FORM])
def test_a_lapsed_login_stops_its_host_and_fresh_cookies_lose_no_page(web, offline, refusal):
    web["/"] = page("Home", links=web.articles("volcano", PATHS))
    web["/login"] = web["/door"] = FORM
    for path in PATHS[3:]:
        web[path] = refusal
    file = cookies_file(offline.folder, web.host)
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs", cookies_file=file, CONCURRENT_REQUESTS=1)
    assert "login" not in [warning.kind for warning in offline.run.warnings]
    assert f"{web.host} refused pages in spite of the cookies" in warning_in_words(offline.run.warnings[0])
    assert len(web.requested) <= 16
    web.articles("volcano", PATHS)
    offline.crawl().succeeded()
    assert (offline.kept(web), offline.run.warnings) == (set(PATHS), [])


@pytest.mark.parametrize("refusal", [Reply(status=401), redirect("/login"), FORM])
def test_private_pages_among_public_ones_are_tried_again_with_fresh_cookies(web, offline, refusal):
    web["/"], web["/login"] = page("Home", links=web.articles("volcano", PATHS[:9])), FORM
    web["/2"] = web["/5"] = refusal
    file = cookies_file(offline.folder, web.host)
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs", cookies_file=file, CONCURRENT_REQUESTS=1)
    assert [warning.kind for warning in offline.run.warnings] == ["login-lapsed"]
    web.articles("volcano", PATHS[:9])
    offline.crawl().succeeded()
    assert offline.kept(web) == set(PATHS[:9])


def test_an_article_with_a_hidden_login_form_is_no_refusal(web, offline):
    web["/"] = article("volcano", "/").replace("</body>", '<form hidden><input type="password"></form></body>')
    offline.crawl(seed=web.url(), keywords="volcano", cookies_file=cookies_file(offline.folder, web.host))
    assert (offline.kept(web), offline.run.warnings) == ({"/"}, [])


def test_a_resumed_crawl_whose_file_is_gone_says_so(web, offline):
    web["/"], file = article("volcano", "/"), cookies_file(offline.folder, web.host)
    offline.crawl(seed=web.url(), keywords="volcano", cookies_file=file).succeeded()
    file.unlink()
    offline.crawl().failed("cookies_file", "cannot read")
    offline.crawl(cookies_file="").succeeded()
