"""Every lease ends exactly once, whatever a project's own components do with its page."""

from loopback import page

PROJECT = """
from scrapy.exceptions import DropItem, IgnoreRequest
from topiccrawl.spiders.topic import TopicSpider

SPIDER_MODULES = [__name__]
ADDONS = {"topiccrawl.addon.Addon": 100}
ITEM_PIPELINES = {f"{__name__}.Pipeline": 300}
DOWNLOADER_MIDDLEWARES = {f"{__name__}.Middleware": 300}

class Spider(TopicSpider):
    name = "own"
    def parse(self, response):
        if response.url.endswith("spider-error"):
            raise RuntimeError("the spider broke")
        if not response.url.endswith("no-item"):
            yield from super().parse(response)

class Pipeline:
    def process_item(self, item):
        if item.url.endswith("dropped"):
            raise DropItem("not wanted")
        if item.url.endswith("item-error"):
            raise RuntimeError("the pipeline broke")
        if item.url.endswith("unstorable"):
            item.title = object()
        return item

class Middleware:
    def process_request(self, request):
        if request.url.endswith("ignored"):
            raise IgnoreRequest
"""


def test_each_way_to_end_leaves_no_url_active(site, crawler):
    expected = {
        "/kept": "done kept",
        "/dropped": "done dropped",
        "/no-item": "done dropped",
        "/ignored": "done dropped",
        "/item-error": "failed error",
        "/spider-error": "failed error",
        "/unstorable": "failed error",
    }
    site["/"] = page("Home", links=site.articles("volcano", expected))
    (crawler.folder / "own.py").write_text(PROJECT)
    crawler.environment["SCRAPY_SETTINGS_MODULE"] = "own"
    assert crawler.crawl(spider="own", seed=site.url(), keywords="volcano").status == 0
    assert crawler.outcomes(site) == expected | {"/": "done list"}
    assert len(site.requested) == len(set(site.requested))
