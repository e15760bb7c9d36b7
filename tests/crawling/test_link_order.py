"""Which URL is fetched next."""

from loopback import XML, Reply, article, page, sitemap


def test_the_best_link_goes_first_and_the_budget_holds_over_runs(web, offline):
    dull = web.articles("chess", (f"/{n}" for n in range(20)))
    web["/"] = page("Home", links=dict.fromkeys(dull, "Results") | {"/x": "The volcano wakes"})
    web.articles("volcano", ["/x"])
    given = {"seed": web.url(), "keywords": "volcano", "CONCURRENT_REQUESTS": 1}
    offline.crawl(max_pages=2, **given).succeeded()
    assert web.requested == ["/", "/x"]
    assert "max_pages=4" in offline.crawl(**given).succeeded().log
    offline.crawl(max_pages=7, seed=web.url()).succeeded()
    assert len(web.requested) == len(set(web.requested)) == 7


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
    offline.crawl(seed=web.url("/0"), keywords="volcano", max_pages=36, CONCURRENT_REQUESTS=1).succeeded()
    assert len(offline.kept(web)) == 30
