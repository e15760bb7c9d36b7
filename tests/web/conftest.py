import re
import shutil

import pytest


class Server:
    """`topiccrawl serve` in a process of its own."""

    def __init__(self, crawler):
        self.crawler, self.port = crawler, 0
        self.start()

    def start(self):
        self.process = self.crawler.launch("topiccrawl", "serve", "--dir", self.crawler.folder, "--port", self.port)
        self.url, self.port = re.search(r"(http://127.0.0.1:(\d+))/", self.process.stdout.readline()).groups()

    def restart(self):
        self.process.kill()
        self.process.wait()
        self.start()


@pytest.fixture
def server(crawler):
    yield Server(crawler)
    for path in crawler.folder.glob("*.db"):  # crawls outlive their server
        path.with_name(f"{path.name}.pause").touch()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is missing: sudo apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])


@pytest.fixture
def tab(browser, server):
    """A page that fails its test on a script error or a breach of the content security policy."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    context, errors = browser.new_context(base_url=server.url, locale="en-GB"), []
    page = context.new_page()
    page.on("pageerror", errors.append)
    page.on("dialog", errors.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    context.close()
    assert not errors
