"""Fixtures for real crawls, repeatable property tests, and the rule that CI skips nothing."""

import os
import shutil

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("crawler", "loopback")

from crawler import Crawler  # noqa: E402
from loopback import Site  # noqa: E402
from offline import Offline  # noqa: E402
from redis_server import RedisServer  # noqa: E402
from stored import Store  # noqa: E402

from topiccrawl.store.database import open_for_writing  # noqa: E402

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture
def new_site():
    """Starts sites, each on a loopback address of its own."""
    sites = []

    def start(host=None, certificate=None):
        sites.append(Site(host or f"127.0.0.{len(sites) + 1}", certificate))
        return sites[-1]

    yield start
    for started in sites:
        started.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def crawler(tmp_path):
    running = Crawler(tmp_path)
    yield running
    running.close()


@pytest.fixture
def offline(tmp_path, caplog):
    return Offline(tmp_path, caplog)


@pytest.fixture
def web(offline):
    """A site for `offline` crawls."""
    return offline.site()


@pytest.fixture
def store(tmp_path):
    with open_for_writing(tmp_path / "stored.db") as connection:
        stored = Store(tmp_path / "stored.db", connection)
        yield stored
        stored.reader.close()


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is missing: sudo apt-get install redis-server")
    server = RedisServer(tmp_path)
    yield server
    server.kill()


def fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))
