"""What a refresh revisits."""

from loopback import page


def test_on_an_unchanged_site_it_checks_a_share_in_turn_and_leaves_the_backlog(web, offline):
    web["/"] = page("Home", links=web.articles("volcano", (f"/{n}" for n in range(120))))
    offline.crawl(seed=web.url(), keywords="volcano", max_pages=101, refresh=1).succeeded()
    kept, checked = offline.kept(web), set()
    for _ in range(2):
        web.visits.clear()
        offline.crawl(refresh=1).succeeded()
        assert len(web.requested) == 26
        checked |= set(web.requested) - {"/"}
    assert len(checked) == 50
    assert checked < kept == offline.kept(web)
    offline.crawl().succeeded()
    assert len(offline.kept(web)) == 120
