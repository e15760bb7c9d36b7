"""A replayed near miss takes the whole way of a response through Scrapy, on both back ends, and survives a kill."""

import json
import os
from pathlib import Path

import pytest
from files import pdf
from learning import SCORER, add_pages
from loopback import Reply, article, page, prose

PROJECT = """
import os, signal
from learning import REVISION, LessonScorer
from topiccrawl.crawling.judging import Judge
from topiccrawl.spiders.topic import TopicSpider

Judge.revision = REVISION
LessonScorer.taught = os.path.exists("killed")

class Own(TopicSpider):
    name = "own"
    custom_settings = {"SPIDER_MIDDLEWARES": {"own.Mark": 500}, "ITEM_PIPELINES": {"own.KillOnce": 500}}

    def parse(self, response):
        yield from super().parse(response)
        yield {"heading": response.css("h1::text").get(), "flags": response.flags, "marked": response.meta["marked"]}

class Mark:
    def process_spider_input(self, response):
        response.meta["marked"] = True

class KillOnce:
    async def process_item(self, item):
        if "chess" in getattr(item, "title", "") and not os.path.exists("killed"):
            open("killed", "w").close()
            await self.run.leases.commit()
            os.kill(os.getpid(), signal.SIGKILL)
        return item

    @classmethod
    def from_crawler(cls, crawler):
        pipeline = cls()
        pipeline.run = crawler.spider.run
        return pipeline
"""


def use_the_project(crawler):
    (crawler.folder / "own.py").write_text(PROJECT)
    (crawler.folder / "settings.py").write_text("from topiccrawl.settings import *\nSPIDER_MODULES += ['own']")
    crawler.environment["PYTHONPATH"] += f"{os.pathsep}{Path(__file__).parents[1]}"
    crawler.environment["SCRAPY_SETTINGS_MODULE"] = "settings"


def test_an_attachment_is_replayed(site, crawler):
    add_pages(site)
    site["/"] = article("volcano", "/", ["/rules.pdf", "/lesson"])
    site["/rules.pdf"] = Reply(pdf(prose("chess", "rules"), "On chess"), headers={"Content-Type": "application/pdf"})
    use_the_project(crawler)
    given = {"seed": site.url(), "keywords": "volcano", "scorer": SCORER, "strategy": "bfs", "CONCURRENT_REQUESTS": 1}
    assert "replayed, with no request: 1" in crawler.crawl(**given).succeeded().log
    assert site.requested == ["/", "/rules.pdf", "/lesson"]
    assert crawler.rows("pages", site)["/rules.pdf"]["title"] == "On chess"


@pytest.mark.parametrize("backend", ["sqlite", "redis"])
def test_a_replay_that_is_killed_is_made_again_through_parse_and_the_feeds(site, crawler, request, backend):
    add_pages(site)
    body = page("On chess 棋", prose("chess", "near"), ["/dull"]).replace('<meta charset="utf-8">', "").encode("gbk")
    site["/near.html"] = Reply(body, headers={"Content-Type": "text/html; charset=gbk"})
    use_the_project(crawler)
    given = {"spider": "own", "seed": site.url(), "keywords": "volcano", "scorer": SCORER, "max_pages": 4}
    redis = request.getfixturevalue("redis") if backend == "redis" else None
    if redis:
        given |= {"REDIS_URL": redis.url, "job": "j", "db": None}
    assert crawler.crawl(**given).status < 0
    if redis:  # as when the dead worker's heartbeat has lapsed
        redis.client.delete("topiccrawl:{j}:workers")
    crawler.crawl("-O", "out.jsonl", **given | {"db": crawler.db}).succeeded()
    assert site.requested == ["/", "/near.html", "/dull", "/lesson"]
    assert crawler.kept(site) == {"/", "/near.html", "/lesson"}
    assert not crawler.query("SELECT * FROM near_miss_pages")
    item, own = map(json.loads, (crawler.folder / "out.jsonl").read_text("utf-8").splitlines())
    assert (item["title"], item["score"]) == ("On chess 棋", 0.9)
    assert own == {"heading": "On chess 棋", "flags": ["replayed"], "marked": True}
