"""Which URL is fetched next."""

import sqlite3
from contextlib import closing

from loopback import XML, Reply, article, page, sitemap

from topiccrawl.job import JobState, Outdated
from topiccrawl.store.job_state import update_job


def test_the_best_link_goes_first_and_the_budget_holds_over_runs(web, offline):
    dull = web.articles("chess", (f"/{n}" for n in range(20)))
    web["/"] = page("Home", links=dict.fromkeys(dull, "Results") | {"/x": "The volcano wakes"})
    web.articles("volcano", ["/x"])
    given = {"seed": web.url(), "keywords": "volcano", "CONCURRENT_REQUESTS": 1}
    offline.crawl(max_pages=2, **given).succeeded()
    assert web.requested == ["/", "/x"]
    assert "a higher max_pages" in offline.crawl(**given).succeeded().log
    offline.crawl(max_pages=7, seed=web.url()).succeeded()
    assert len(web.requested) == len(set(web.requested)) == 7


def archive(web, pages, wanted):
    """Lists of twenty stories, each of which links to the next list. Those in `wanted` have one on the topic."""
    for number in range(pages):
        stories = web.articles("chess", (f"/story/{10_000 + 100 * number + n}.html" for n in range(20)))
        links = {path: f"Chess club plays its match number {path[7:12]}" for path in stories}
        if number in wanted:
            links[web.articles("volcano", [f"/story/{10_099 + 100 * number}.html"])[0]] = "The volcano wakes again"
        web[f"/page{number}.html"] = page("Archive", links=links | {f"/page{number + 1}.html": "Older"})


def test_an_archive_is_paged_through_past_the_tunnel_before_its_unrelated_stories_are_read(web, offline):
    archive(web, pages=15, wanted={6, 9, 14})
    offline.crawl(seed=web.url("/page0.html"), keywords="volcano", max_pages=30, tunnel=2).succeeded()
    assert len(offline.kept(web)) == 3


def test_a_second_index_is_opened_before_the_unrelated_articles_beside_it(web, offline):
    guides = web.articles("chess", (f"/howto/opening-guide-{n}.html" for n in range(40)))
    links = {path: f"How to play chess opening number {n}" for n, path in enumerate(guides)}
    web["/"] = page("Manual", links=links | {"/reference/index.html": "Reference"})
    web["/reference/index.html"] = page("Reference", links={"/reference/v.html": "Volcano"})
    web.articles("volcano", ["/reference/v.html"])
    offline.crawl(seed=web.url(), keywords="volcano", max_pages=4).succeeded()
    assert len(offline.kept(web)) == 1


def test_links_with_outdated_evidence_are_ranked_again_by_their_anchors(web, offline):
    dull = web.articles("chess", (f"/{n}" for n in range(20)))
    web["/"] = page("Home", links=dict.fromkeys(dull, "Results") | {"/x": "The volcano wakes"})
    web.articles("volcano", ["/x"])
    offline.crawl(seed=web.url(), keywords="volcano", max_pages=1).succeeded()
    with closing(sqlite3.connect(offline.db)) as file, file:
        file.execute("UPDATE frontier SET evidence = zeroblob(64), priority = -id WHERE state = 'waiting'")
        update_job(file, JobState(outdated={Outdated.EVIDENCE}))
    offline.crawl(max_pages=2).succeeded()
    assert web.requested == ["/", "/x"]


def test_blind_orders(web, offline):
    for path in ("/", "/a", "/b"):
        web[path] = article("volcano", path, [f"{path}a", f"{path}b"])
    for strategy, lengths in (("bfs", [1, 2, 2, 3, 3, 3, 3]), ("dfs", [1, 2, 3, 3, 2, 3, 3])):
        web.visits.clear()
        given = {"strategy": strategy, "db": offline.folder / f"{strategy}.db", "CONCURRENT_REQUESTS": 1}
        offline.crawl(seed=web.url(), keywords="volcano", **given).succeeded()
        assert [len(path) for path in web.requested] == lengths


def test_a_huge_sitemap_and_a_long_index_do_not_eat_the_budget(web, offline):
    hidden = web.articles("volcano", (f"/volcano-{n}" for n in range(5)))
    dull = [web.url(f"/item/{n}") for n in range(49_995)]
    web["/robots.txt"] = f"Sitemap: {web.url('/all.xml')}\nSitemap: {web.url('/index.xml')}"
    web["/all.xml"] = Reply(sitemap(dull + [web.url(path) for path in hidden]), headers=XML)
    maps = [f"/map{n}.xml" for n in range(5000)]
    web["/index.xml"] = Reply(sitemap(map(web.url, maps), "sitemapindex", "sitemap"))
    for n, path in enumerate(maps):
        web[path] = Reply(sitemap([web.url(f"/old/{n}")]), headers=XML)
    web.tree("volcano", 25, delay=0)
    offline.crawl(seed=web.url("/0"), keywords="volcano", max_pages=38, CONCURRENT_REQUESTS=1).succeeded()
    assert len(offline.kept(web)) == 30
