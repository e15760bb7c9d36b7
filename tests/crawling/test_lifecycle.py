"""How a run begins, resumes and ends."""

from loopback import Reply, article, page


def test_another_topic_on_the_same_crawl_is_refused(web, offline):
    web.articles("volcano", ["/"])
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    offline.crawl(seed=web.url(), keywords="chess").failed("keywords", "another topic")
    assert offline.kept(web) == {"/"}


def test_a_seed_that_cannot_be_fetched_is_no_success_and_is_tried_again(web, offline):
    web["/"] = [Reply(status=403), article("volcano", "/")]
    offline.crawl(seed=web.url(), keywords="volcano").failed("no seed", "403")
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert offline.kept(web) == {"/"}


def test_when_the_network_drops_the_urls_wait_for_the_next_run(web, offline):
    def last_answer():
        web.down = True
        return page("Home", links=web.articles("volcano", ["/a", "/b", "/c", "/d"]))

    web["/"] = last_answer
    offline.crawl(seed=web.url(), keywords="volcano").failed("every host is failing")
    web.down = False
    offline.crawl().succeeded()
    assert offline.kept(web) == {"/a", "/b", "/c", "/d"}
