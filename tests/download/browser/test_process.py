"""Starting, replacing and ending a real browser."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from topiccrawl.download.browser import chromium
from topiccrawl.download.browser.exchange import NoBrowserError, RenderError
from topiccrawl.download.browser.process import Browser

TEXT = f"<p>{'Enough words for a page that has its content. ' * 6}</p>"
STUCK_CRAWL = """
import asyncio
from topiccrawl.download.browser.process import Browser
from topiccrawl.records import HttpResponse

async def fetch(request):
    print("running", flush=True)

page = HttpResponse("http://site.test/", 200, (), b"<script>fetch('/'); setTimeout(() => { for (;;); })</script>")
async def main():
    await anext(Browser("", user_agent="tester").render(page, fetch, rest=0))
asyncio.run(main())
"""


def parents():
    """The parent of each living process."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, parent, *_ = (folder / "stat").read_text().rpartition(")")[2].split()
        except (OSError, ValueError):
            continue
        if state != "Z":
            found[int(folder.name)] = int(parent)
    return found


def descendants(process, known=None):
    known = known or parents()
    children = {child for child, parent in known.items() if parent == process}
    return children.union(*(descendants(child, known) for child in children))


def have_ended(processes):
    deadline = time.monotonic() + 60
    while processes & parents().keys() and time.monotonic() < deadline:
        time.sleep(0.05)
    return not processes & parents().keys()


def test_a_browser_is_replaced_when_it_dies_or_grows_and_ends_when_closed(pages, monkeypatch):
    others = descendants(os.getpid())
    pages.browser = Browser("", user_agent="tester")

    def own():
        known = parents()
        drivers = {child for child, parent in known.items() if parent == os.getpid()} - others
        return drivers, {child for child, parent in known.items() if parent in drivers}

    async def kill(request):
        del pages.answers["/kill"]
        for program in own()[1]:
            os.kill(program, signal.SIGKILL)

    pages.answers["/kill"] = kill
    try:
        assert "Enough" in pages.render(f"{TEXT}<script src=/kill></script>").html
        assert pages.paths == ["/kill", "/kill"]
        before = set.union(*own())
        monkeypatch.setattr(chromium, "MOST_MEMORY", 1)
        assert "Enough" in pages.render(TEXT).html
        assert have_ended(before)
        last = set.union(*own())
    finally:
        pages.runner.run(pages.browser.close())
    assert last
    assert have_ended(last)
    with pytest.raises(RenderError, match="closed"):
        pages.render(TEXT)


def test_more_pages_than_tabs_take_turns(pages):
    async def render_many():
        return await asyncio.gather(*(pages.snapshots(f"{TEXT}<h1>{number}</h1>") for number in range(4)))

    assert all(f"<h1>{number}</h1>" in first.html for number, [first] in enumerate(pages.runner.run(render_many())))


@pytest.mark.usefixtures("running_browser")
def test_nothing_outlives_a_killed_crawl():
    with subprocess.Popen([sys.executable, "-c", STUCK_CRAWL], stdout=subprocess.PIPE, text=True) as crawl:
        assert crawl.stdout.readline() == "running\n"
        started = descendants(crawl.pid)
        crawl.kill()
    assert len(started) > 2
    assert have_ended(started)


def test_a_program_that_is_no_browser_is_named(pages):
    pages.browser = Browser("false", user_agent="tester")
    with pytest.raises(NoBrowserError, match=r"false did not start .* set TOPICCRAWL_BROWSER"):
        pages.render(TEXT)
    pages.runner.run(pages.browser.close())
