from loopback import page

from topiccrawl import Crawl
from topiccrawl.judging import marking


def test_one_no_moves_no_unrelated_page_and_reads_only_those_within_reach(web, offline, monkeypatch):
    links = [*web.articles("volcano", [f"/v{n}" for n in range(20)]), *web.articles("chess", ["/c"])]
    web["/"] = page("Home", links=links)
    offline.crawl(seed=web.url(), keywords="volcano, chess", scorer="default")
    crawl, reached = Crawl(offline.db), []
    crawl.rescore(threshold=round(min(each.score for each in crawl.pages()) - 0.005, 3))
    assert [each.url for each in crawl.mark(web.url("/c"), False).went_out] == [web.url("/c")]
    monkeypatch.setattr(marking, "WITHIN_REACH", 2)
    monkeypatch.setattr(marking, "rejudge", lambda _, urls: reached.extend(urls))
    crawl.mark(web.url("/v7"), False)
    assert web.url("/v7") in reached
    assert len(reached) <= 6
