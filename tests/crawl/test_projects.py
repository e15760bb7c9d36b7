"""The crawler inside someone's Scrapy project: their settings and components keep their meaning."""

import json
import textwrap

import pytest
from loopback import Reply, article, least_gap, page, prose, redirect

HEAD = """
import scrapy
from topiccrawl.items import PageItem
from topiccrawl.spiders.topic import TopicSpider

SPIDER_MODULES = ["own"]
COMMANDS_MODULE = "topiccrawl.commands"

class Own(TopicSpider):
    name = "topic"
"""


@pytest.fixture
def project(crawler):
    """Writes a project that does not list the add-on, with these methods in its spider."""

    def write(methods="", module=""):
        source = HEAD + textwrap.indent(textwrap.dedent(methods), "    ") + textwrap.dedent(module)
        (crawler.folder / "own.py").write_text(source, "utf-8")
        crawler.environment["SCRAPY_SETTINGS_MODULE"] = "own"

    return write


def test_the_fields_that_a_subclass_sets_stay_and_the_others_are_filled(site, crawler, project):
    project("""
        def parse(self, response):
            if response.url.endswith("/a"):
                yield PageItem(response.url, text="Only this sentence is about the volcano, and it is ours.")
                return
            for item in super().parse(response):
                item.title, item.author, item.score = "Our title", "The desk", 0.25
                yield item
    """)
    site["/"] = article("volcano", "/", site.articles("volcano", ["/a"]))
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    home, other = (crawler.rows("pages", site)[path] for path in ("/", "/a"))
    assert (home["title"], home["author"], home["score"]) == ("Our title", "The desk", 0.25)
    assert home["text"] == "\n".join(prose("volcano", "/"))
    assert other["summary"] == other["text"] == "Only this sentence is about the volcano, and it is ours."
    assert other["title"].startswith("Notes")
    assert other["score"] > 0.5
    assert other["fetched_at"]


@pytest.mark.parametrize(
    "setting", ['SCHEDULER = "scrapy.core.scheduler.Scheduler"', 'ADDONS = {"topiccrawl.addon.Addon": None}']
)
def test_a_setting_with_which_nothing_would_be_crawled_is_refused(site, crawler, project, setting):
    project(module=setting)
    crawler.crawl(seed=site.url(), keywords="volcano").failed(setting.split()[0])
    assert not crawler.db.exists()


def test_a_login_in_start_ends_first_and_own_requests_keep_the_crawl_delay(site, crawler, project):
    project(
        f"""
        async def start(self):
            yield scrapy.Request("{site.url("/form")}", self.log_in)

        def log_in(self, response):
            yield response.follow("/session", self.ignore)

        def parse(self, response):
            yield from super().parse(response)
            yield from (response.follow(path, self.ignore) for path in ("/1.png", "/2.png", "/2.png"))

        def ignore(self, response):
            pass
        """,
        """
        from scrapy.dupefilters import RFPDupeFilter

        class Filter(RFPDupeFilter):
            def open(self):
                print("the filter is open")

        DUPEFILTER_CLASS = Filter
        """,
    )
    site["/robots.txt"], site["/form"] = "User-agent: *\nCrawl-delay: 0.4", "Who are you?"
    site["/session"] = Reply("Welcome", headers={"Set-Cookie": "member=1"}, delay=0.3)
    site.articles("volcano", ["/"])
    result = crawler.crawl(seed=site.url(), keywords="volcano", COOKIES_ENABLED=True).succeeded()
    assert site.requested[:3] == ["/form", "/session", "/"]
    assert sorted(site.requested[3:]) == ["/1.png", "/2.png"]
    assert {visit.path: visit.headers for visit in site.visits}["/"]["Cookie"] == "member=1"
    assert least_gap(site.arrivals()) > 0.2  # with no delay they would come together
    assert "the filter is open" in result.stdout


def test_the_hook_adjusts_every_request_and_its_error_costs_one_page(new_site, crawler, project):
    site, proxy = new_site(), new_site()
    project(f"""
        def adjust_request(self, request):
            if request.url.endswith("/bad"):
                raise KeyError("no proxy left")
            request.headers["X-Team"] = "ours"
            return request.replace(meta={{"proxy": "{proxy.url()}"}})
    """)
    proxy[site.url()] = article("volcano", "/", ["/bad", "/old"])
    proxy[site.url("/old")], proxy[site.url("/new")] = redirect("/new"), article("volcano", "/new")
    assert crawler.crawl(seed=site.url(), keywords="volcano").status == 0
    assert not site.visits
    assert proxy.requested[0] == site.url("/robots.txt")
    assert {visit.headers["X-Team"] for visit in proxy.visits} == {"ours"}
    outcomes = {"/": "done kept", "/bad": "failed error", "/old": "done redirect", "/new": "done kept"}
    assert crawler.outcomes(site) == outcomes


def test_cache_hits_do_not_wait(site, crawler):
    site["/robots.txt"] = "User-agent: *\nAllow: /"
    paths = site.tree("volcano", 4)
    given = {"seed": site.url("/0"), "keywords": "volcano", "HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": crawler.folder}
    crawler.crawl(**given).succeeded()
    site.visits.clear()
    crawler.db = crawler.folder / "second.db"
    crawler.crawl(**given, DOWNLOAD_DELAY=500).succeeded()
    assert (crawler.kept(site), site.visits) == (set(paths), [])


def test_autothrottle_reaches_its_target_concurrency(site, crawler):
    site["/"] = page("Home", links=site.articles("volcano", (f"/{n}" for n in range(10)), delay=0.4))
    throttle = {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.1, "AUTOTHROTTLE_TARGET_CONCURRENCY": 4}
    crawler.crawl(seed=site.url(), keywords="volcano", **throttle).succeeded()
    assert site.most_open_requests > 1


@pytest.mark.parametrize(
    ("settings", "near", "far"),
    [({}, "/home", None), ({"REFERER_ENABLED": False}, None, None), ({"REFERRER_POLICY": "origin"}, "/", "/")],
)
def test_the_referrer_settings_hold(new_site, crawler, settings, near, far):
    site, other = new_site(), new_site()
    site["/home"] = page("Home", links=["/a", other.url()])
    crawler.crawl(seed=site.url("/home"), keywords="volcano", scope="web", **settings).succeeded()
    sent = [each.visits[-1].headers.get("Referer") for each in (site, other)]
    assert sent == [path and site.url(path) for path in (near, far)]


def test_where_a_handler_has_followed_a_redirect_to_passes_scope_and_robots(new_site, crawler, project):
    site, outside = new_site(), new_site()
    project(
        module="""
        from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler

        class Following(HTTP11DownloadHandler):
            async def download_request(self, request):
                response = await super().download_request(request)
                if location := response.headers.get("Location"):
                    return await super().download_request(request.replace(url=response.urljoin(location.decode())))
                return response

        DOWNLOAD_HANDLERS = {"http": Following}
        """
    )
    site["/robots.txt"], site["/"] = "User-agent: *\nDisallow: /private", page("Home", links=["/1", "/2", "/3"])
    site["/1"], site["/2"], site["/3"] = redirect("/news/a"), redirect("/private"), redirect(outside.url())
    site["/news/a"] = article("volcano", "a", ["b"])
    site.articles("volcano", ["/news/b", "/private"])
    outside.articles("volcano", ["/"])
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    assert (crawler.kept(site), crawler.kept(outside)) == ({"/news/a", "/news/b"}, set())


def test_what_a_pipeline_takes_out_of_the_text_is_gone_from_the_markdown(site, crawler, project):
    project(
        module="""
        import dataclasses
        ITEM_PIPELINES = {"own.Redaction": 300, "own.LateRedaction": 960}

        class Redaction:
            def process_item(self, item):
                text = item.text.replace("555-0100", "[number]")
                if item.url.endswith("/copied"):
                    return dataclasses.replace(item, text=text)
                if item.url.endswith("/changed"):
                    item.text = text
                if item.url.endswith("/late"):
                    item.markdown = "## Own\\n\\n" + item.markdown
                return item

        class LateRedaction:
            def process_item(self, item):
                item.text = item.text.replace("555-0100", "[number]")
                return item
        """
    )
    paths = ["/changed", "/copied", "/late"]
    site["/"] = page("Home", links=paths)
    for path in paths:
        first, *rest = prose("volcano", path)
        site[path] = page(f"Volcano {path}", [first, f"Ask at 555-0100 about the volcano {path}.", *rest]).replace(
            "<p>Ask", "<h2>Contact</h2><p>Ask"
        )
    feed = crawler.folder / "feed.jsonl"
    crawler.crawl(
        seed=site.url(), keywords="volcano", FEEDS=json.dumps({feed.as_uri(): {"format": "jsonl"}})
    ).succeeded()
    rows = crawler.rows("pages", site)
    for path in paths[:2]:
        assert "[number]" in rows[path]["text"]
        assert rows[path]["markdown"] == rows[path]["text"].replace("\n", "\n\n")
    assert rows["/late"]["markdown"].startswith("## Own\n\n")
    items = feed.read_text("utf-8").splitlines()
    assert ["[number]" in json.loads(item)["markdown"] and "555" not in item for item in items] == [True] * 3
