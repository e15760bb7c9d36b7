import gzip
from itertools import repeat

from loopback import Reply, page, prose


def test_each_page_that_is_no_document_gets_its_reason(site, crawler):
    replies = {
        "/missing": (Reply(status=404), "failed http-error"),
        "/soft": (page("Page not found", ["Sorry, this page does not exist."]), "done not-found"),
        "/blank": ("<html><body></body></html>", "done no-text"),
        "/app": ('<div id="app"></div><script src="/app.js"></script>', "done needs-javascript"),
        "/zip": (Reply(bytes(100_000), headers={"Content-Type": "application/zip"}), "done unwanted-type"),
        "/big": (Reply(b" " * 11_000_000), "done too-large"),
        "/bomb": (Reply(gzip.compress(b" " * 50_000_000, 1), headers={"Content-Encoding": "gzip"}), "done too-large"),
        "/deep": ("<div>" * 50_000, "done too-large"),
        "/links": ("".join(f"<a href=/{n}>{n}</a>" for n in range(30_000)), "done too-large"),
        "/long": (page("Volcano", [" ".join(prose("volcano", "long")) * 1500]), "done kept"),
        "/endless": (Reply(repeat(b"<p>" * 20_000)), "done too-large"),
        "/dripping": (Reply(repeat(b"<p>"), delay=0.1), "failed timeout"),
        "/slow": (Reply("late", delay=30), "failed timeout"),
    }
    site["/"] = page("Home", links=[*replies, "/film.mp4", "file:///etc/hostname", f"/{'x' * 3000}"])
    for path, (reply, _) in replies.items():
        site[path] = reply
    crawler.crawl(seed=site.url(), keywords="volcano", DOWNLOAD_TIMEOUT=5, RETRY_TIMES=0).succeeded()
    assert crawler.outcomes(site) == {"/": "done list"} | {path: outcome for path, (_, outcome) in replies.items()}


def test_a_gbk_page_and_its_query_links(site, crawler):
    text = "火山喷发以后，镕岩沿着山坡流了三天。专家说，这座火山还会继续活动，附近的居民已经全部撤离。"
    html = f"<title>火山</title><p>{text}</p><a href='/s?k=火山'>更多</a>"
    site["/"] = Reply(html.encode("gbk"), headers={"Content-Type": "text/html; charset=gb2312"})
    crawler.crawl(seed=site.url(), keywords="火山").succeeded()
    assert crawler.rows("pages", site)["/"]["text"] == text
    assert site.requested == ["/", "/s?k=%BB%F0%C9%BD"]


def test_the_process_pool_extracts_the_same_documents_as_the_thread(site, crawler):
    site["/"] = page("Home", links=site.articles("volcano", (f"/{n}" for n in range(5))))
    (crawler.folder / "behind.py").write_text(
        "from topiccrawl.pipelines import extract\nfrom topiccrawl.settings import *\nextract.QUEUED_SECONDS = -1\n"
    )
    documents = "SELECT url, title, summary, text, language FROM pages ORDER BY url"
    crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    on_the_thread = crawler.query(documents)
    crawler.db, crawler.environment["SCRAPY_SETTINGS_MODULE"] = crawler.folder / "other.db", "behind"
    log = crawler.crawl(seed=site.url(), keywords="volcano", LOG_LEVEL="DEBUG", STATS_DUMP=True).succeeded().log
    assert "'topiccrawl/extracted_in_process_pool': 5" in log
    assert crawler.query(documents) == on_the_thread
