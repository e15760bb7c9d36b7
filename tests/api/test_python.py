import logging
import os
import re
import signal

import pandas
import pytest
from jupyter_client.manager import start_new_kernel
from loopback import article, page
from project import ROOT
from redis_server import until

import topiccrawl

QUICK = {"DOWNLOAD_DELAY": 0, "TOPICCRAWL_BROWSER": "none"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    yield
    for path in tmp_path.glob("*.db"):  # a crawl outlives the test that started it
        path.with_name(f"{path.name}.pause").touch()


def test_the_readmes_example_runs_with_no_guard_and_loads_no_scrapy(site, crawler):
    site["/"] = article("volcano", "/").replace("volcano", "asyncio")
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    check = "import sys; assert not {'scrapy', 'twisted'} & set(sys.modules)"
    (crawler.folder / "script.py").write_text(re.sub(r"https://[^\"]+", site.url(), example) + check)
    output = crawler.finish(crawler.launch("python", "script.py")).succeeded().stdout
    assert output.strip().endswith(site.url())


def test_a_crawls_whole_life(site, tmp_path, monkeypatch):
    paths = site.tree("volcano", 12, delay=0.2)
    (tmp_path / "own.py").write_text(
        "class Sign:\n def process_item(self, item):\n  print('{');item.source = 'me';return item"
    )
    monkeypatch.syspath_prepend(tmp_path)
    settings = QUICK | {"CONCURRENT_REQUESTS": 1, "ITEM_PIPELINES": {"own.Sign": 300}}
    crawl = topiccrawl.start(site.url("/0"), keywords={"volcano": 2}, db="a.db", max_pages=8, settings=settings)
    assert crawl.status().running
    with pytest.raises(TimeoutError):
        crawl.wait(timeout=0)
    with pytest.raises(topiccrawl.CrawlError, match="being crawled already"):
        topiccrawl.start(db="a.db")
    site.wait_for_requests(1)
    assert crawl.pause().phase == "paused"
    status = crawl.resume(more=1).resume(more=2).wait().status()
    assert (status.phase, status.budget, status.kept) == ("finished", 11, 11)
    assert len(site.requested) == len(set(site.requested) & set(paths))

    again = topiccrawl.Crawl("a.db")
    table = pandas.DataFrame(again.pages())
    with again._reader() as connection:
        assert {*table.columns} == {row[1] for row in connection.execute("PRAGMA table_info(pages)")}
    assert list(table["source"]) == ["me"] * 11
    (hit,) = again.search('"number 0"').hits
    assert (hit.title, again.why(hit.url).reason) == ("Notes on the volcano, number 0", "kept")
    assert again.export("out.jsonl", '"number 0"') == 1
    with pytest.raises(topiccrawl.ArgumentError, match="another topic"):
        topiccrawl.crawl(db="a.db", keywords="chess")
    again.delete()
    assert not list(tmp_path.glob("a.db*"))


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ({"max_pages": "many"}, "max_pages"),
        ({"keyword": "a"}, "keyword"),
        ({"DOWNLOAD_DELAY": 0}, "DOWNLOAD_DELAY"),
        ({"scorer": "no.such"}, "scorer"),
        ({"settings": {"ITEM_PIPELINES": {dict: 1}}}, "settings"),
        ({"settings": {"REDIS_URL": "redis://127.0.0.1:1"}}, "settings"),
        ({"render": "always", "settings": QUICK}, "render"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(site, tmp_path, given, name):
    with pytest.raises(topiccrawl.ArgumentError) as raised:
        topiccrawl.crawl(site.url(), db="a.db", **given)
    assert list(raised.value.problems) == [name]
    assert not list(tmp_path.iterdir())


def test_a_failure_is_raised_and_a_warning_is_logged(site, caplog):
    with pytest.raises(topiccrawl.CrawlError, match="404"):
        topiccrawl.crawl(site.url("/gone"), keywords="volcano", db="a.db", settings=QUICK)
    site["/"] = article("chess", "/")
    with caplog.at_level(logging.WARNING):
        topiccrawl.crawl(site.url(), keywords="volcano", db="a.db", settings=QUICK)
    assert "keywords" in caplog.text
    with pytest.raises(topiccrawl.CrawlError, match="no crawl at"):
        topiccrawl.Crawl("b.db")
    with pytest.raises(topiccrawl.ArgumentError, match="sight: no such filter"):
        topiccrawl.Crawl("a.db").pages(sight="a.test")


def test_a_killed_program_pauses_its_crawl(site, crawler):
    site.tree("volcano", 500, delay=0.3)
    program = crawler.launch("python", "-c", f"import topiccrawl; topiccrawl.crawl({site.url('/0')!r}, db='a.db')")
    site.wait_for_requests(1)
    os.kill(program.pid, signal.SIGKILL)
    until(lambda: topiccrawl.Crawl("a.db").phase == "paused")


def test_a_notebook_shows_progress_and_its_interrupt_pauses(site):
    site.tree("volcano", 500, delay=0.3)
    code = f"import topiccrawl; topiccrawl.crawl({site.url('/0')!r}, keywords='volcano', db='a.db', settings={QUICK})"
    shown = []
    manager, kernel = start_new_kernel()

    def note(message):
        shown.append(message["content"].get("data", {}).get("text/html", ""))
        if re.search(r"kept [1-9]", shown[-1]) and "interrupted" not in shown:
            shown.append("interrupted")
            manager.interrupt_kernel()

    try:
        reply = kernel.execute_interactive(code, output_hook=note, timeout=100)
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    assert any(html.startswith("<progress") for html in shown)
    assert topiccrawl.Crawl("a.db").phase == "paused"


def test_one_page_is_extracted_from_text_or_bytes():
    html = page(
        "电池",
        ["电池每充放一次，容量就损失一点，十年可达10<sup>6</sup>次。" * 3],
        head='<meta name="date" content="2024-03-05">',
    )
    html = html.replace("&lt;", "<").replace("&gt;", ">")
    for given in (html, html.replace("utf-8", "gbk").encode("gbk")):
        read = topiccrawl.extract(given, "https://a.test/")
        assert (read.title, read.published, read.language) == ("电池", "2024-03-05", "zh")
        assert "10⁶次" in read.text
    with pytest.raises(topiccrawl.ArgumentError, match="url"):
        topiccrawl.extract(html, "ftp://a.test/")
    for no_html in (None, b"%PDF-1.5 ..."):
        with pytest.raises(topiccrawl.ArgumentError, match="html"):
            topiccrawl.extract(no_html, "https://a.test/")


def test_an_unknown_argument_is_refused_with_the_nearest_of_the_spiders():
    with pytest.raises(topiccrawl.ArgumentError, match="did you mean max_pages"):
        topiccrawl.crawl("http://a.test/", max_page=3)
