import json

import pytest
from loopback import Reply, article

from topiccrawl import ArgumentError
from topiccrawl.credentials import without_keys
from topiccrawl.options import Options


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("/?api_key=abc&language=zh", "/?api_key=***&language=zh"),
        ("/s?q={query}&k=9f8e7d6c5b4a39&p={page}", "/s?q={query}&k=***&p={page}"),
        ("/v1/9f8e7d6c5b4a3928/search?keyword={query}", "/v1/***/search?keyword={query}"),
        ("/searxng/search?engines=duckduckgo,bing", "/searxng/search?engines=duckduckgo,bing"),
    ],
)
def test_a_search_url_is_stored_without_its_key(typed, stored):
    assert without_keys(f"https://search2024engine.test{typed}") == f"https://search2024engine.test{stored}"


def test_a_key_is_sent_but_is_in_no_file_or_log_and_a_refresh_finds_it_in_the_variable(site, crawler):
    engine, search = site.url("/?api_key=K3y77secret"), "/search?api_key=K3y77secret&q=volcano&format=json&pageno=1"
    site[search] = Reply(
        json.dumps({"results": [{"url": site.url("/a")}]}), headers={"Content-Type": "application/json"}
    )
    site["/a"] = article("volcano", "a")
    first = crawler.crawl(query="volcano", search_url=engine, LOG_LEVEL="DEBUG", HTTPCACHE_ENABLED=True).succeeded()
    assert crawler.kept(site) == {"/a"}
    assert "K3y77" not in first.log
    assert not [path for path in crawler.folder.rglob("*") if path.is_file() and b"K3y77" in path.read_bytes()]
    assert "give search_url again" in crawler.crawl(refresh=1).succeeded().log
    crawler.environment["TOPICCRAWL_SEARCH_URL"] = engine
    crawler.crawl(refresh=1).succeeded()
    assert site.requested.count(search) == 2


def test_a_password_can_be_given_outside_the_arguments(site, crawler):
    site["/"] = article("volcano", "/", site.articles("volcano", ["/ash/remove"]))
    crawler.environment["TOPICCRAWL_LOGINS"] = site.url().replace("://", "://ann:sesame@")
    log = crawler.crawl(seed=site.url(), keywords="volcano", LOG_LEVEL="DEBUG").succeeded().log
    assert site.visits[-1].headers["Authorization"] == "Basic YW5uOnNlc2FtZQ=="
    assert ("sesame" in log, site.requested) == (False, ["/"])


@pytest.mark.parametrize(
    "line",
    [
        "https://a.test/ Battery news",
        "Node.js news\thttps://a.test/",
        "a.test Battery news",
        "https://a.test/, Node.js",
        "https://a.test/，电池新闻",
        'title,url\n"Battery, news","https://a.test/"',
        "电池：https://a.test/",
        "[Battery](https://a.test/)",
        "Battery <https://a.test/>",
    ],
)
def test_a_title_beside_a_seed_is_left_out(tmp_path, line):
    (tmp_path / "seeds.txt").write_text(f"{line}\n")
    assert Options.parse({"seed_file": tmp_path / "seeds.txt"}).seed == ("https://a.test/",)


def test_words_that_cannot_be_told_from_a_seed_are_refused(tmp_path):
    (tmp_path / "seeds.txt").write_text("https://a.test/,Battery news\n")
    with pytest.raises(ArgumentError, match="line 1: it is not clear where its URL ends"):
        Options.parse({"seed_file": tmp_path / "seeds.txt"})
    with pytest.raises(ArgumentError, match="'Battery' is not"):
        Options.parse({"seed": "https://a.test/ Battery news"})


def test_seeds_that_differ_in_their_route_name_different_jobs():
    assert len({Options.parse({"seed": f"https://a.test/#/{route}"}).name for route in ("sports", "finance")}) == 2
