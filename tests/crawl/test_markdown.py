"""A page's structure reaches the file on every way that a page can take there."""

from loopback import page, prose
from stored import run

CODE = "if lava:\n    run()"


def manual(name, code=CODE):
    return page("Notes", prose("volcano", name)).replace("</p>", f"</p><h2>What to do</h2><pre>{code}</pre>", 1)


def assert_structure(crawler, code=CODE):
    (row,) = crawler.query("SELECT text, markdown FROM pages")
    assert f"\n\n## What to do\n\n```\n{code}\n```\n\n" in row["markdown"]
    assert f"\nWhat to do\n{code}\n" in row["text"]


def test_through_redis_and_collect(site, crawler, redis):
    site["/"] = manual("/")
    crawler.crawl(seed=site.url(), keywords="volcano", db=None, job="j", REDIS_URL=redis.url).succeeded()
    crawler.command("collect", "--redis", redis.url, "--job", "j", "--db", crawler.db).succeeded()
    assert_structure(crawler)


def test_through_a_rescore_and_a_refresh(site, crawler):
    site["/"] = manual("/")
    crawler.crawl(seed=site.url(), keywords="chess", archive="all").succeeded()
    run("rescore", "--db", crawler.db, "--keywords", "volcano")
    assert_structure(crawler)
    site["/"] = manual("/", "while ash:\n    wait()")
    crawler.crawl(refresh=True).succeeded()
    assert_structure(crawler, "while ash:\n    wait()")
