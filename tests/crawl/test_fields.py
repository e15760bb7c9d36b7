import json

from loopback import Reply, article, page, prose
from scripted import add_shell, story

from topiccrawl.extraction.html.limits import LARGE_BYTES

FIELDS = "price=.price; sku=[name=sku]::attr(content)"
PIPELINE = """
class Own:
    def process_item(self, item):
        item.fields |= {"sku": [item.fields["price"]], "bad": {1}}
        return item
"""


def priced(html, price):
    return f"{html}<footer><b class=price>{price}</b></footer>"


def stored(crawler, site):
    return {path: row["fields"] and json.loads(row["fields"]) for path, row in crawler.rows("pages", site).items()}


def test_fields_come_from_every_kind_of_page_and_follow_a_refresh_and_a_rescore(site, crawler):
    site["/"] = page("Contents", links=["/plain", "/none", "/large", "/shell", "/a.html", "/chess", "/notes.txt"])
    site["/plain"], site["/none"] = priced(article("volcano", "plain"), 1), article("volcano", "none")
    site["/large"] = priced(article("volcano", "large", head=f"<!--{' ' * LARGE_BYTES}-->"), 2)
    add_shell(site, "/shell", priced(story("shell"), 3))
    pager = '<div class="pages"><a href="/a.html">1</a> <a href="/a_2.html">2</a></div>'
    site["/a.html"] = priced(article("volcano", "first") + pager, 4)
    site["/a_2.html"] = priced(
        page("Continued", prose("volcano", "second"), head="<meta name=sku content=S>") + pager, 5
    )
    site["/chess"] = priced(article("chess", "chess"), 6)
    site["/notes.txt"] = Reply(priced("\n".join(prose("volcano", "notes")), 7), headers={"Content-Type": "text/plain"})
    crawler.crawl(seed=site.url(), keywords="volcano", fields=FIELDS, archive="all", TOPICCRAWL_BROWSER=" ").succeeded()
    expected = {"/plain": {"price": "1"}, "/large": {"price": "2"}, "/shell": {"price": "3"}, "/none": None}
    expected |= {"/a.html": {"price": "4", "sku": "S"}, "/notes.txt": None}
    assert stored(crawler, site) == expected

    site["/plain"] = priced(article("volcano", "plain"), 8)
    crawler.crawl(refresh=1, TOPICCRAWL_REFRESH_SHARE=1).succeeded()
    assert stored(crawler, site) == expected | {"/plain": {"price": "8"}}

    crawler.command("rescore", "--db", crawler.db, "--keywords", "chess").succeeded()
    assert stored(crawler, site) == {"/chess": {"price": "6"}}


def test_a_replayed_near_miss_has_its_fields(site, crawler):
    site["/"] = priced(page("Notes", [*prose("chess", "a"), "One volcano was seen from the hall, far away."]), 1)
    arguments = {"seed": site.url(), "keywords": "volcano", "scorer": "keywords", "fields": FIELDS}
    crawler.crawl(threshold=0.6, **arguments).succeeded()
    assert stored(crawler, site) == {}
    crawler.crawl(threshold=0.01, **arguments).succeeded()
    assert (stored(crawler, site), site.requested) == ({"/": {"price": "1"}}, ["/"])


def test_a_pipelines_fields_win_and_pass_through_redis(site, crawler, redis):
    site["/"] = priced(article("volcano", "a", head="<meta name=sku content=S>"), "12 元")
    (crawler.folder / "own.py").write_text(PIPELINE)
    shared = {"db": None, "job": "j", "REDIS_URL": redis.url, "ITEM_PIPELINES": '{"own.Own": 300}'}
    log = crawler.crawl(seed=site.url(), keywords="volcano", fields=FIELDS, **shared).log
    assert "item.fields: 'bad' is not a JSON value" in log
    crawler.command("collect", "--redis", redis.url, "--job", "j", "--db", crawler.db).succeeded()
    assert stored(crawler, site) == {"/": {"price": "12 元", "sku": ["12 元"]}}
