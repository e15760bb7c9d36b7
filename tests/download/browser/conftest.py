"""A real browser whose requests are answered from a dictionary."""

import asyncio
from contextlib import aclosing

import pytest

from topiccrawl.download.browser.finding import missing_browser
from topiccrawl.download.browser.process import Browser
from topiccrawl.records import HttpResponse

ROOT = "http://site.test"
TYPES = {"js": "text/javascript", "css": "text/css"}


class Pages:
    """`answers` maps a path or a URL to a text, to a response, or to an async function of the request."""

    def __init__(self, runner, browser):
        self.runner, self.browser = runner, browser
        self.answers, self.asked = {}, []

    @property
    def paths(self):
        return [request.url.removeprefix(ROOT) for request in self.asked]

    def render(self, html, **given):
        return self.runner.run(self.snapshots(html, **given))[0]

    def render_all(self, html, most=99):
        return self.runner.run(self.snapshots(html, most=most))

    async def snapshots(self, html, *, url=f"{ROOT}/", encoding="utf-8", headers=(), most=1):
        taken = []
        response = HttpResponse(url, 200, headers, html.encode(encoding), encoding)
        async with aclosing(self.browser.render(response, self.fetch, rest=0)) as snapshots:
            async for snapshot in snapshots:
                taken.append(snapshot)
                if len(taken) == most:
                    break
        return taken

    async def fetch(self, request):
        self.asked.append(request)
        answer = self.answers.get(request.url.removeprefix(ROOT).partition("?")[0])
        answer = await answer(request) if callable(answer) else answer
        if not isinstance(answer, str):
            return answer
        content_type = TYPES.get(request.url.rpartition(".")[2], "text/plain")
        return HttpResponse(request.url, 200, (("Content-Type", f"{content_type}; charset=utf-8"),), answer.encode())


@pytest.fixture(scope="session")
def running_browser():
    if cause := missing_browser(""):
        pytest.skip(cause)
    browser = Browser("", user_agent="tester/1.0")
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    yield runner, browser
    runner.run(browser.close())
    runner.close()


@pytest.fixture
def pages(running_browser):
    return Pages(*running_browser)
