import gzip
import json

from files import pdf, word_file
from loopback import XML, Reply, article, page, prose, sitemap

OPEN = {"TOPICCRAWL_ALLOWED_NETWORKS": "127.0.0.0/8"}


def searxng(engine, *pages, query="volcano", unresponsive=()):
    """Answers as SearXNG's documentation says, and with no results after its last page."""
    engine["/robots.txt"] = "User-agent: *\nDisallow: /*?*q=*"
    for number, urls in enumerate([*pages, []], 1):
        results = [{"url": url, "title": "A hit"} for url in urls]
        body = json.dumps({"query": query, "results": results, "unresponsive_engines": unresponsive})
        reply = Reply(body, headers={"Content-Type": "application/json"})
        engine[f"/search?q={query}&format=json&pageno={number}"] = reply
    return engine.url()


def test_pages_known_only_to_sitemaps_and_feeds(site, crawler):
    site.articles("volcano", ["/a", "/b"])
    site["/robots.txt"] = f"Sitemap: {site.url('/index.xml')}"
    site["/index.xml"] = Reply(sitemap([site.url("/1.xml.gz")], "sitemapindex", "sitemap"), headers=XML)
    site["/1.xml.gz"] = Reply(gzip.compress(sitemap([site.url("/a")]).encode()), headers={"Content-Type": "x/gzip"})
    site["/rss"] = Reply("<rss version='2.0'><channel><item><link>/b</link></item></channel></rss>", headers=XML)
    site["/"] = article("chess", "/", head='<link rel="alternate" type="application/rss+xml" href="/rss">')
    crawler.crawl(seed=site.url(), keywords="volcano", tunnel=0).succeeded()
    assert crawler.kept(site) == {"/a", "/b"}
    assert crawler.outcomes(site)["/rss"] == crawler.outcomes(site)["/index.xml"] == "done feed"


def test_a_query_takes_seeds_from_engines_past_robots_and_the_budget(new_site, crawler):
    engine, site, outside = new_site(), new_site(), new_site()
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/a"] = article("volcano", "/a", [*site.articles("volcano", ["/linked"]), outside.url()])
    site.articles("volcano", ["/b", "/private"])
    url = searxng(engine, [site.url("/a"), site.url("/private")], [site.url("/b")])
    given = {"query": "volcano", "search_url": url, "max_pages": 3, "TOPICCRAWL_SEARCH_PAGES": 5}
    crawler.crawl(**given, **OPEN).succeeded()
    assert crawler.kept(site) == {"/a", "/b", "/linked"}
    crawler.crawl(**given, **OPEN).succeeded()
    assert (len(engine.visits), outside.visits) == (3, [])


def test_a_hit_cannot_lead_inward_but_a_sites_own_search_works(new_site, crawler):
    site, other = new_site(), new_site()
    site["/find?k=volcano"] = page("Results", links=site.articles("volcano", ["/a", "/b"]), navigation=["/menu"])
    engines = f"{site.url('/find?k={query}')} {searxng(new_site(), [other.url()])}"
    crawler.crawl(query="volcano", TOPICCRAWL_SEARCH_URL=engines).succeeded()
    assert crawler.kept(site) == {"/a", "/b"}
    assert crawler.outcomes(other) == {"/": "skipped inward-address"}


def test_an_engine_that_fails_is_named_with_advice(new_site, crawler):
    crawler.crawl(query="volcano").failed("search_url", "TOPICCRAWL_SEARCH_URL")
    assert not crawler.db.exists()
    no_json, limited, starved = new_site(), new_site(), new_site()
    for engine, status in ((no_json, 403), (limited, 429)):
        engine["/search?q=volcano&format=json&pageno=1"] = Reply(status=status)
    engines = f"{no_json.url()} {limited.url()} {searxng(starved, unresponsive=[['wiki', 'timeout']])}"
    crawler.crawl(query="volcano", search_url=engines).failed("search.formats", "limiter", "wiki: timeout")
    assert len(limited.visits) == 1
    crawler.crawl(query="volcano", search_url=searxng(starved)).failed("no hits")


def test_rerank_orders_hits_by_their_content(new_site, crawler):
    site = new_site()
    site["/weak"] = page("Notes", prose("volcano", "weak") + prose("chess", "weak"))
    site["/strong"] = site["/copy"] = article("volcano", "strong")
    hits = map(site.url, ["/dead", *site.articles("chess", ["/chess"]), "/weak", "/strong", "/copy"])
    command = ["rerank", "volcano", "--search-url", searxng(new_site(), hits), "-s", "DOWNLOAD_DELAY=0"]
    command += ["-s", "TOPICCRAWL_ALLOWED_NETWORKS=127.0.0.0/8"]
    ranking = json.loads(crawler.command(*command, "--json").succeeded().stdout)
    assert [hit["was"] for hit in ranking["hits"]] == [4, 3]
    assert [hit["dropped"] for hit in ranking["dropped"]] == ["HTTP 404 Not Found", "off-topic", "duplicate"]
    assert crawler.command(*command).succeeded().stdout.split()[:2] == ["Now", "Was"]


def test_attachments_are_judged_stored_and_searched_like_pages(site, crawler):
    generic = {"Content-Type": "application/octet-stream"}
    site["/a.pdf"] = Reply(pdf(prose("volcano", "pdf")), headers={"Content-Type": "application/pdf"})
    site["/get?id=1"] = Reply(word_file([*prose("volcano", "docx"), "Obsidian."]), headers=generic)
    site["/get?id=2"] = Reply(pdf(prose("chess", "pdf")), headers=generic)
    site["/get?id=3"] = Reply(pdf([]), headers=generic)
    site["/get?id=4"] = Reply(b"MZ" + bytes(3_000_000), headers=generic)
    site["/"] = page("Files", links={"/a.pdf": "Yearly report"} | {f"/get?id={n}": f"Form {n}" for n in range(1, 5)})
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    assert list(crawler.outcomes(site).values())[1:] == [
        *("done kept", "done kept", "done off-topic", "done no-text", "done unwanted-type")
    ]
    assert crawler.rows("pages", site)["/a.pdf"]["title"] == "Yearly report"
    assert crawler.found("obsidian") == {site.url("/get?id=1")}


def test_only_a_sitemap_may_be_larger_than_other_bodies(site, crawler):
    site.articles("volcano", ["/a", "/b"])
    padding = " " * 12_000_000
    site["/plain"] = Reply(sitemap([site.url("/a")]) + padding, headers=XML)
    packed = gzip.compress((sitemap([site.url("/b")]) + padding).encode())
    site["/sitemap.php"] = Reply(packed, headers={"Content-Encoding": "gzip"})
    site["/sitemap.html"] = article("volcano", "large") + padding
    seeds = " ".join(map(site.url, ["/plain", "/sitemap.php", "/sitemap.html"]))
    crawler.crawl(seed=seeds, keywords="volcano")
    assert crawler.kept(site) == {"/a", "/b"}
    assert crawler.rows("urls", site)["/sitemap.html"]["reason"] == "too-large"
