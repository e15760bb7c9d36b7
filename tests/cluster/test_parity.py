"""The same steps give the same results on SQLite and on Redis."""

import re
from dataclasses import asdict

from loopback import Reply, article, page

from topiccrawl import Crawl

COMPARED = ("phase", "keywords", "fetched", "on_topic", "kept", "marks", "states", "reasons", "warnings", "stopped")


def test_a_failure_a_crawl_a_rescore_a_mark_and_a_refresh(site, crawler, redis):
    def steps(db, **settings):
        def crawl(**arguments):
            result = crawler.crawl(db=db, job="j", CONCURRENT_REQUESTS=1, strategy="bfs", **arguments, **settings)
            status = asdict(Crawl(db).status())
            seen.append({name: status[name] for name in COMPARED})
            seen.append([result.status, *re.findall(r"Kept \d.*|Refresh: [^.]*", result.log)])
            seen.append(sorted((each.url, each.text) for each in Crawl(db).pages()))

        seen = []
        site["/"] = Reply("", status=404)
        crawl(seed=site.url(), keywords="volcano")
        site["/"] = page("Home", links=[*site.articles("volcano", ["/a", "/b"]), "/copy"])
        site["/copy"] = article("volcano", "/a")
        crawl()
        Crawl(db).rescore(keywords="chess")
        Crawl(db).mark(site.url("/a"), True)
        site["/"] = page("Home", links=["/a", "/b", *site.articles("volcano", ["/c"]), *site.articles("chess", ["/d"])])
        site["/a"] = article("volcano", "rewritten")
        crawl(refresh=1)
        return seen

    alone = steps(crawler.folder / "alone.db")
    assert steps(crawler.folder / "shared.db", REDIS_URL=redis.url) == alone
    assert alone[0]["phase"] == "failed"
    assert alone[4][1].startswith("Kept 2 of 4")
    assert alone[7][2] == "Refresh: 1 added, 1 changed, 0 gone"
    assert [url for url, _ in alone[8]] == [site.url("/a"), site.url("/d")]


def test_pages_that_workers_judged_before_a_rescore_reached_them_are_judged_again(site, crawler, redis):
    site["/"] = page("Home", links=[*site.articles("volcano", ["/a"]), *site.articles("chess", ["/b"])])
    shared = {"job": "j", "REDIS_URL": redis.url}
    crawler.crawl(seed=site.url(), keywords="volcano", max_pages=1, archive="all", **shared).succeeded()
    Crawl(crawler.db).rescore(keywords="chess")
    crawler.crawl(db=None, max_pages=3, **shared).succeeded()
    crawler.command("collect", "--redis", redis.url, "--job", "j", "--db", crawler.db).succeeded()
    assert crawler.kept(site) == {"/b"}
