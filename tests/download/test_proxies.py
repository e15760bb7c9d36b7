import asyncio
import socket
from collections import Counter

import pytest
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response

from topiccrawl.download import proxies
from topiccrawl.download.failures import ProxyError
from topiccrawl.middlewares.proxy import ProxyMiddleware


class Stats(Counter):
    get_value = Counter.get

    def inc_value(self, name):
        self[name] += 1


def download(proxy, *results, url="http://a.test/", shared=False):
    """The last of several downloads, each of which gives a status or raises an error."""
    check, results = proxies.ProxyCheck(Stats(), shared=shared), list(results)

    async def attempt():
        if isinstance(result := results.pop(0), Exception):
            raise result
        return Response(url, status=result)

    while results:
        response = asyncio.run(check.around(attempt, Request(url, meta={"proxy": proxy})))
    return response


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(proxies, "PAUSE_SECONDS", 0)


def test_a_dead_proxy_is_named_without_its_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ProxyError, match=r"proxy http://127.0.0.1:\d+ cannot be reached"):
            download(f"http://ann:secret@127.0.0.1:{closed.getsockname()[1]}", DownloadFailedError())


def test_a_failure_behind_a_living_proxy_is_the_sites(site):
    with pytest.raises(DownloadFailedError):
        download(site.url(), DownloadFailedError())
    assert download(site.url(), 502).status == 502


@pytest.mark.parametrize("result", [DownloadFailedError(), 502])
def test_a_worker_blames_no_site_until_one_has_answered(site, result):
    with pytest.raises(ProxyError, match="reached no site"):
        download(site.url(), result, shared=True)
    assert download(site.url(), 200, 502, shared=True).status == 502


def test_a_407_is_the_proxys_unless_it_came_through_a_tunnel(site):
    with pytest.raises(ProxyError, match="login"):
        download(site.url(), 407)
    with pytest.raises(ProxyError, match="login"):
        download(site.url(), TunnelError("[{'status': 407, 'reason': b''}]"), url="https://a.test/")
    assert download(site.url(), 407, url="https://a.test/").status == 407


@pytest.mark.parametrize("proxy", ["socks5://p.test:1", "socks5h://p.test", "https://p.test", "http://p.test:x"])
def test_a_proxy_that_cannot_be_used_is_sent_nothing(proxy):
    with pytest.raises(ProxyError, match="http://HOST:PORT"):
        download(proxy, AssertionError(), url="https://a.test/")


def test_all_proxy_serves_the_schemes_that_have_none_of_their_own(monkeypatch):
    given = {"all": "socks5://p.test:1", "https": "p.test:2"}
    monkeypatch.setattr("topiccrawl.middlewares.proxy.getproxies", lambda: given)
    assert ProxyMiddleware().proxies == {"http": (None, "socks5://p.test:1"), "https": (None, "http://p.test:2")}
