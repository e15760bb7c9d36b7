from loopback import article, redirect

from topiccrawl.crawling.enqueueing import merged
from topiccrawl.records import Entry, Reason, Role


def test_a_url_met_again_keeps_the_best_of_both_paths():
    deep = Entry("http://a.test/", Reason.TOO_DEEP, Role.PART, depth=5, tunnel=0, parent_url="deep", evidence=b"old")
    near = Entry("http://a.test/", depth=1, tunnel=2, parent_url="near", anchor="owls", evidence=b"new")
    assert merged(deep, near) == near._replace(role=Role.PART, tunnel=0)
    assert merged(near, deep).parent_url == "near"


def test_a_raised_tunnel_revives_what_it_had_skipped(web, offline):
    web["/"], web["/1"], web["/2"] = (article("chess", str(n), [f"/{n + 1}"]) for n in range(3))
    web.articles("volcano", ["/3"])
    offline.crawl(seed=web.url(), keywords="volcano", tunnel=1).succeeded()
    assert offline.outcomes(web)["/3"] == "skipped tunnel"
    offline.crawl(tunnel=2).succeeded()
    assert offline.kept(web) == {"/3"}


def test_a_seeds_redirect_widens_the_scope_and_a_links_does_not(offline):
    old, new, other = offline.site(), offline.site(), offline.site()
    old["/"] = redirect(new.url())
    new["/"], new["/away"] = article("volcano", "/", ["/away", "/loop0"]), redirect(other.url())
    for number in range(15):
        new[f"/loop{number}"] = redirect(f"/loop{number + 1}")
    offline.crawl(seed=old.url(), keywords="volcano").succeeded()
    assert offline.kept(new) == {"/"}
    assert not other.visits
    assert offline.outcomes(new)["/loop11"] == "skipped too-many-redirects"


def test_depth_limit_holds_beside_max_depth_and_only_while_it_is_set(web, offline):
    web.tree("volcano", 20)
    offline.crawl(seed=web.url("/0"), keywords="volcano", max_depth=2, DEPTH_LIMIT=1).succeeded()
    assert len(offline.kept(web)) == 4
    offline.crawl().succeeded()
    assert len(offline.kept(web)) == 13
