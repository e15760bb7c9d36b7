import signal

import pytest
from files import pdf
from loopback import Reply, article, page, prose
from stored import found, run
from warcio.archiveiterator import ArchiveIterator


def archived(crawler):
    with (crawler.folder / "crawl.warc.gz").open("rb") as file:
        return {
            record.rec_headers["WARC-Target-URI"]: (record.http_headers, record.content_stream().read())
            for record in ArchiveIterator(file, check_digests="raise")
            if record.rec_type == "response"
        }


def test_kept_saves_only_kept_pages_and_no_cookie(site, crawler):
    html = article("volcano", "/", site.articles("chess", ["/b"]))
    site["/"] = Reply(html, headers={"Set-Cookie": "login=1", "X-Note": "café"})
    crawler.crawl(seed=site.url(), keywords="volcano", archive="kept").succeeded()
    ((url, (headers, body)),) = archived(crawler).items()
    assert (url, headers["Set-Cookie"], body) == (site.url(), None, html.encode())


def test_the_archive_is_whole_after_a_kill_that_tore_a_record(site, crawler):
    paths = site.tree("volcano", 80)
    process = crawler.start(seed=site.url("/0"), keywords="volcano", archive="all", max_pages=0, CONCURRENT_REQUESTS=2)
    site.wait_for_requests(40)
    process.send_signal(signal.SIGKILL)
    crawler.finish(process)
    warc = crawler.folder / "crawl.warc.gz"
    warc.write_bytes(warc.read_bytes() + warc.read_bytes()[:100])
    crawler.crawl().succeeded()
    assert set(archived(crawler)) == set(map(site.url, paths))


def rescore(crawler, *options):
    return run("rescore", "--db", crawler.db, *options)


def test_rescore_needs_no_request_and_going_back_gives_the_first_result(site, crawler):
    site["/a.pdf"] = Reply(pdf(prose("chess", "pdf")), headers={"Content-Type": "application/pdf"})
    site["/both"] = page("Notes", prose("volcano", "both") + prose("chess", "both"))
    site["/copy"] = article("volcano", "/v")
    links = [*site.articles("volcano", ["/v"]), *site.articles("chess", ["/c"]), "/a.pdf", "/both", "/copy", "/404"]
    site["/"] = page("Home", links=links)
    crawler.crawl(seed=site.url(), keywords="volcano", archive="all", CONCURRENT_REQUESTS=1).succeeded()
    first = crawler.rows("pages", site), crawler.rows("urls", site)
    site.visits.clear()

    rescore(crawler, "--keywords", "chess")
    assert crawler.kept(site) == {"/c", "/a.pdf", "/both"}
    assert found(crawler.db, "lava OR magma OR volcano") == {site.url("/both")}
    assert crawler.outcomes(site)["/v"] == "done off-topic"
    rescore(crawler, "--threshold", "0")
    assert len(crawler.kept(site)) == 5
    rescore(crawler, "--keywords", "volcano", "--threshold", "0.5")
    assert (crawler.rows("pages", site), crawler.rows("urls", site)) == first
    assert not site.visits


def split_article(site, name, subjects, **parts):
    """Serves an article with one subject on each page. Each page links to its neighbours. Returns their paths."""
    paths = [f"/{name}.html", *(f"/{name}_{number}.html" for number in range(2, len(subjects) + 1))]
    for at, (path, subject) in enumerate(zip(paths, subjects, strict=True)):
        pager = {other: str(n + 1) for n, other in enumerate(paths) if abs(n - at) == 1}
        site[path] = page(
            "Notes", prose(subject, path), pager | ({paths[at + 1]: "Next"} if paths[at + 1 :] else {}), **parts
        )
    return paths


def views(crawler):
    return [crawler.query(f"SELECT * FROM {view} ORDER BY url") for view in ("pages", "addresses", "urls")]


@pytest.mark.parametrize("archive", ["none", "all"])
def test_the_further_pages_of_an_article_follow_it_in_a_rescore(site, crawler, archive):
    volcano = split_article(site, "v", ["volcano", "bakery", "bakery"])
    chess = split_article(site, "c", ["chess", "bakery", "bakery"])
    noindex = '<meta name="robots" content="noindex">'
    site["/hidden"] = article("chess", "/hidden", head=noindex)
    unlisted = split_article(site, "u", ["volcano", "bakery"], head=noindex)
    site["/"] = page("Home", links=[volcano[0], chess[0], unlisted[0], "/hidden"])
    crawler.crawl(seed=site.url(), keywords="volcano", archive=archive).succeeded()
    first, whole = views(crawler), ["done kept", "done part", "done part"]
    assert [crawler.outcomes(site)[path] for path in volcano] == whole
    rescore(crawler, "--keywords", "volcano")
    assert views(crawler) == first

    rescore(crawler, "--keywords", "chess")
    outcomes = crawler.outcomes(site)
    assert {outcomes[path] for path in volcano} == {"done off-topic"}
    if archive == "all":
        assert [outcomes[path] for path in (*chess, "/hidden")] == [*whole, "done noindex"]
        assert all(crawler.rows("urls", site)[path]["on_topic"] for path in chess)
    rescore(crawler, "--original")
    assert views(crawler) == first


def test_a_rescore_with_the_same_keywords_keeps_a_document_that_is_gone(site, crawler):
    site.articles("volcano", ["/a"])
    crawler.crawl(seed=site.url("/a"), keywords="volcano").succeeded()
    site["/a"] = page("Page not found", ["That page does not exist."])
    crawler.crawl(refresh=1).succeeded()
    rescore(crawler, "--keywords", "volcano")
    assert crawler.rows("pages", site)["/a"]["gone_at"]


def test_rescore_knows_the_section_for_which_a_page_was_kept(site, crawler):
    html = page("The harbour", [*prose("chess", "/")[:2], "A volcano could be seen from the harbour."])
    site["/"] = html.replace("</title>", " | Volcanoes | The Daily</title>")
    site["/plain"] = html.replace("</title>", " | Games | The Daily</title>")
    crawler.crawl(seed=f"{site.url()},{site.url('/plain')}", keywords="volcano").succeeded()
    assert crawler.outcomes(site) == {"/": "done kept", "/plain": "done off-topic"}
    rescore(crawler, "--exclude", "cookery")
    assert crawler.kept(site) == {"/"}


def test_without_an_archive_rescore_judges_the_documents_and_says_what_it_cannot(site, crawler):
    site["/"] = article("volcano", "/", site.articles("chess", ["/c", "/d"]))
    crawler.crawl(seed=site.url(), max_pages=2, TOPICCRAWL_NEAR_MISSES=0).succeeded()
    first = crawler.rows("pages", site)
    assert "archive=all" in rescore(crawler, "--keywords", "chess")
    assert crawler.kept(site) == set()
    rescore(crawler, "--original")
    assert crawler.rows("pages", site) == first
    rescore(crawler, "--keywords", "chess")
    crawler.crawl(keywords="chess", max_pages=3).succeeded()
    assert crawler.kept(site) == {site.requested[-1]}
