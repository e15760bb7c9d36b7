import json

from loopback import article, least_gap, page, redirect, self_signed_certificate


def test_robots_is_followed_through_redirects_with_its_delay(site, crawler):
    site["/robots.txt"] = redirect("/rules.txt", 301)
    site["/rules.txt"] = "User-agent: *\nDisallow: /private\nCrawl-delay: 0.3\n"
    site["/"] = page("Home", links=[*site.articles("volcano", ["/a", "/b", "/private"]), "/side"])
    site["/side"] = redirect("/private/x")
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    outcomes = crawler.outcomes(site)
    assert outcomes["/private"] == outcomes["/private/x"] == "skipped robots"
    assert not any("private" in path for path in site.requested)
    assert least_gap(site.arrivals()[1:]) >= 0.3


def test_the_defaults_are_polite_and_honest(site, crawler):
    site["/"] = page("Home", links=site.articles("volcano", ["/a"]))
    crawler.crawl(seed=site.url(), keywords="火山, volcano", DOWNLOAD_DELAY=None).succeeded()
    assert least_gap([visit.arrived for visit in site.visits]) >= 1
    assert site.visits[-1].headers["User-Agent"].startswith("topiccrawl/")
    assert site.visits[-1].headers["Accept-Language"].startswith("zh")


def test_an_untrusted_certificate_is_refused_unless_its_host_is_named(new_site, crawler):
    site = new_site("127.0.0.1", self_signed_certificate(crawler.folder, "127.0.0.1"))
    site.articles("volcano", ["/"])
    crawler.crawl(seed=site.url(), keywords="volcano").failed("certificate", "TOPICCRAWL_LEGACY_TLS_HOSTS")
    crawler.crawl(TOPICCRAWL_LEGACY_TLS_HOSTS="other.test").failed("certificate")
    crawler.crawl(TOPICCRAWL_LEGACY_TLS_HOSTS=site.host).succeeded()
    assert crawler.kept(site) == {"/"}


def test_login_headers_reach_their_host_alone_and_are_never_written(new_site, crawler):
    private, other = new_site(), new_site()
    private["/"], private["/away"] = article("volcano", "/", ["/away"]), redirect(other.url())
    other.articles("volcano", ["/"])
    headers = json.dumps({private.host: {"Cookie": "login=opensesame"}})
    given = {"scope": "web", "TOPICCRAWL_HOST_HEADERS": headers, "LOG_LEVEL": "DEBUG"}
    result = crawler.crawl(seed=private.url(), keywords="volcano", **given).succeeded()
    assert private.visits[-1].headers["Cookie"] == "login=opensesame"
    assert other.requested == ["/"]
    assert not any("Cookie" in visit.headers for visit in other.visits)
    assert "opensesame" not in result.log
    assert not any(b"opensesame" in path.read_bytes() for path in crawler.folder.glob("crawl.db*"))


def test_an_inward_address_needs_a_seed_of_its_class_or_the_setting(site, crawler):
    site.articles("volcano", ["/"])
    crawler.crawl(seed=site.url(), keywords="volcano", TOPICCRAWL_INWARD_SEEDS=False).failed("loopback")
    assert not site.visits
    crawler.crawl(TOPICCRAWL_INWARD_SEEDS=False, TOPICCRAWL_ALLOWED_NETWORKS="127.0.0.0/8").succeeded()
    assert crawler.kept(site) == {"/"}
