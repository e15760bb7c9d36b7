import re
import sys

import httpx
from project import copy_of_the_checkout, environment_without_the_package
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from topiccrawl.spiders.topic import TopicSpider


def test_a_wheel_works_outside_the_checkout(crawler, tmp_path):
    python = environment_without_the_package(tmp_path / "environment")
    install = ["--python", python, "install", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    crawler.finish(crawler.launch(sys.executable, "-m", "pip", *install, copy_of_the_checkout(tmp_path))).succeeded()
    program = str(python.with_name("topiccrawl"))
    assert "best-first" in crawler.finish(crawler.launch(program, "demo")).succeeded().stdout
    assert "电池" in crawler.finish(crawler.launch(program, "search", "電池")).succeeded().stdout
    url = re.search(r"http://\S+", crawler.launch(program, "serve", "--port", 0).stdout.readline())[0]
    for path in ("crawls/topiccrawl-demo", "static/style.css"):
        assert httpx.get(url + path, trust_env=False, timeout=60).status_code == 200


def settings_for(spider, **own):
    crawler = Crawler(spider, Settings({"ADDONS": {"topiccrawl.addon.Addon": 100}, **own}))
    crawler.addons.load_settings(crawler.settings)
    return crawler.settings


def test_the_add_on_sets_safe_defaults_that_a_project_can_override_and_leaves_other_spiders_alone():
    settings = settings_for(TopicSpider, DOWNLOAD_DELAY=3)
    assert (settings["DOWNLOAD_DELAY"], settings["ROBOTSTXT_OBEY"], settings["TELNETCONSOLE_ENABLED"]) == (
        3,
        True,
        False,
    )
    assert settings.getwithbase("DOWNLOAD_HANDLERS").get("file") is None
    assert "topiccrawl" not in settings_for(Spider)["SCHEDULER"]
