import resource
import signal
from functools import partial

import pytest
from loopback import Reply, article

WIDE = {"keywords": "volcano", "max_pages": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 4}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_the_same_command_resumes_with_no_page_lost(site, crawler, stop):
    paths = site.tree("volcano", 200)
    for requests in (20, 110):
        process = crawler.start(seed=site.url("/0"), **WIDE)
        site.wait_for_requests(requests)
        process.send_signal(stop)
        crawler.finish(process)
    crawler.crawl(seed=site.url("/0"), **WIDE).succeeded()
    assert crawler.kept(site) == set(paths)
    assert len(site.requested) - len(paths) <= (2 * 64 if stop is signal.SIGKILL else 0)


def test_a_second_process_on_the_file_is_refused(site, crawler):
    site["/"] = Reply(article("volcano", "/"), delay=60)
    crawler.start(seed=site.url(), keywords="volcano")
    site.wait_for_requests(1)
    crawler.crawl(seed=site.url(), keywords="volcano").failed("in use")


def test_a_full_disk_stops_the_crawl_and_leaves_the_file_usable(site, crawler):
    paths = site.tree("volcano", 200)
    small_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (600_000, 600_000))
    crawler.crawl(seed=site.url("/0"), popen={"preexec_fn": small_disk}, **WIDE).failed("disk", "crawl.db")
    assert crawler.query("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    crawler.crawl(seed=site.url("/0"), **WIDE).succeeded()
    assert crawler.kept(site) == set(paths)


def test_a_path_that_cannot_be_written_is_named(site, crawler):
    (crawler.folder / "file").touch()
    crawler.crawl(seed=site.url(), db=crawler.folder / "file" / "crawl.db").failed("file/crawl.db")


def test_the_budget_is_exact_across_a_kill(site, crawler):
    site.tree("volcano", 200, delay=0.05)
    process = crawler.start(seed=site.url("/0"), keywords="volcano", max_pages=30)
    site.wait_for_requests(20)
    process.kill()
    crawler.finish(process)
    crawler.crawl(strategy="dfs").succeeded()
    assert len(set(site.requested)) == len(crawler.kept(site)) == 30
