import base64
import gzip
import random
import socket

import pytest
from files import word_file
from loopback import Reply, Site, article, page, prose, redirect, self_signed_certificate
from OpenSSL import SSL
from scrapy.core.downloader.contextfactory import _ScrapyClientContextFactory
from scrapy.settings import Settings

from topiccrawl.addon import DEFAULTS
from topiccrawl.download.tls import TlsPolicy
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options


def test_bundled_and_own_authorities_are_trusted_with_empty_default_paths(new_site, crawler):
    sites, files = {}, {}
    for number, name in enumerate(["bundled", "own", "unknown", "misnamed"], 1):
        (crawler.folder / name).mkdir()
        files[name] = self_signed_certificate(crawler.folder / name, f"127.0.0.{number}")
        sites[name] = new_site("127.0.0.9" if name == "misnamed" else f"127.0.0.{number}", files[name])
        sites[name]["/"] = article("volcano", name)
    bundle, empty = crawler.folder / "bundle.pem", crawler.folder / "empty"
    bundle.write_bytes(files["bundled"].read_bytes() + files["misnamed"].read_bytes())
    (crawler.folder / "certifi.py").write_text(f"def where(): return {str(bundle)!r}")
    crawler.may_fork = False
    empty.mkdir()
    (empty / "none.pem").touch()
    seeds = " ".join(site.url() for site in sites.values())
    for own, trusted in ((empty / "none.pem", {"bundled"}), (files["own"], {"bundled", "own"})):
        crawler.environment |= {"SSL_CERT_FILE": str(own), "SSL_CERT_DIR": str(empty)}
        crawler.crawl(seed=seeds, keywords="volcano").succeeded()
        assert {name for name, site in sites.items() if site.visits} == trusted


def test_all_hosts_share_a_context_that_admits_servers_without_secure_renegotiation():
    policy = TlsPolicy(_ScrapyClientContextFactory(), Settings(DEFAULTS))
    (options,) = {policy.creatorForNetloc(host, 443)._createConnection.__self__ for host in (b"a.test", b"[::1]")}
    assert options.getContext() is options.getContext()
    assert options.getContext().set_options(0) & SSL.OP_LEGACY_SERVER_CONNECT


def test_loose_responses_are_read_and_a_cut_off_one_is_not(site, crawler):
    packed = gzip.compress(page("Volcano", prose("volcano", "cut", 300)).encode())
    padding = random.Random(0).randbytes(20_000).hex()
    replies = {
        "/header": Reply(article("volcano", "header"), headers={"Content-Security-Policy": "a" * 20_000}),
        "/word": Reply(word_file(prose("volcano", "word")), headers={"Content-Type": "application/zip"}),
        "/typed": Reply(f"{article('volcano', 'typed')}<!--{padding}-->", headers={"Content-Type": "image/png"}),
        "/cut": Reply(packed[: len(packed) // 2], headers={"Content-Encoding": "gzip"}),
        "/film": Reply(bytes(100_000), headers={"Content-Type": "video/mp4"}),
    }
    site.routes |= replies | {"/": page("Home", links=list(replies))}
    crawler.crawl(seed=site.url(), keywords="volcano", RETRY_TIMES=0).succeeded()
    assert crawler.kept(site) == {"/header", "/word", "/typed"}
    assert crawler.outcomes(site)["/cut"] == "failed connection"
    assert crawler.outcomes(site)["/film"] == "done unwanted-type"


@pytest.mark.parametrize("shared", [False, True])
def test_a_cookie_lasts_for_its_chain_of_redirects_and_no_longer(site, crawler, shared, request):
    def cookies(path):
        return [visit.headers.get("Cookie") for visit in site.visits if visit.path == path]

    site["/a"] = lambda: article("volcano", "a", ["/b", "/loop"]) if cookies("/a")[-1] else redirect("/gate")
    site["/gate"] = Reply(status=302, headers={"Location": "/back", "Set-Cookie": "seen=1; Path=/"})
    site["/back"], site["/b"] = redirect("/a"), article("volcano", "b")
    site["/loop"], site["/round"] = (
        Reply(status=302, headers={"Location": "/round", "Set-Cookie": "n=1"}),
        redirect("/loop"),
    )
    worker = {"REDIS_URL": request.getfixturevalue("redis").url, "job": "j"} if shared else {}
    crawler.crawl(seed=site.url("/a"), keywords="volcano", max_pages=6, **worker).succeeded()
    assert crawler.kept(site) == {"/a", "/b"}
    assert (cookies("/a"), cookies("/b")) == ([None, "seen=1"], [None])
    assert len(cookies("/loop")) <= 6


def test_a_password_in_a_seed_goes_to_its_origin_alone_and_is_written_nowhere(new_site, crawler):
    private, other = new_site(), new_site()
    private["/"], other["/"] = article("volcano", "/", [other.url()]), article("volcano", "other")
    seed, token = private.url().replace("//", "//ann:s3cret%23word@"), base64.b64encode(b"ann:s3cret#word").decode()
    result = crawler.crawl(seed=seed, keywords="volcano", scope="web", archive="all", LOG_LEVEL="DEBUG").succeeded()
    assert {visit.headers.get("Authorization") for visit in private.visits} == {f"Basic {token}"}
    assert {visit.headers.get("Authorization") for visit in other.visits} == {None}
    written = result.log.encode() + b"".join(path.read_bytes() for path in crawler.folder.glob("crawl.*"))
    assert b"s3cret" not in written
    assert token.encode() not in written


def test_a_password_is_read_from_files_and_hidden_in_errors(tmp_path):
    (tmp_path / "seeds.txt").write_bytes(b"\xef\xbb\xbfhttp://a:b@one.test/ # mail x:y@two.test\r\n\r\n")
    (tmp_path / "topic.toml").write_text('seed = ["https://c:d@Two.test:8443/"]\nseed_file = "seeds.txt"')
    options = Options.parse({"topic_file": tmp_path / "topic.toml"})
    assert options.logins == {"http://one.test": "Basic YTpi", "https://two.test:8443": "Basic Yzpk"}
    for seed in ("ann:s3cret@a.test", "http://ann:s3cret/x@a.test/", "ftp://ann:s3cret@a.test/"):
        with pytest.raises(ArgumentError) as caught:
            Options.parse({"seed": seed})
        assert "s3cret" not in str(caught.value)


def test_a_proxy_that_wants_a_login_costs_no_url_and_no_budget(new_site, crawler):
    site, proxy = new_site(), new_site()
    proxy[site.url()], proxy[site.url("/a")] = article("volcano", "/", ["/a"]), Reply(status=407)
    crawler.environment["all_proxy"] = proxy.url().replace("//", "//ann:s3cret@")
    crawler.crawl(seed=site.url(), keywords="volcano", max_pages=1).succeeded()
    assert proxy.visits[-1].headers["Proxy-Authorization"].startswith("Basic ")
    result = crawler.crawl(max_pages=2, ROBOTSTXT_OBEY=False).failed("proxy", "407")
    assert "s3cret" not in result.log
    assert crawler.outcomes(site) == {"/": "done kept", "/a": "waiting"}
    assert crawler.query("SELECT sum(charged) AS spent FROM frontier") == [{"spent": 1}]
    assert not site.visits


def test_an_ipv6_host_is_crawled_over_tls(crawler):
    class Site6(Site):
        address_family = socket.AF_INET6

    certificate = self_signed_certificate(crawler.folder, "::1")
    site = Site6("::1", certificate)
    site.articles("volcano", ["/"])
    crawler.environment["SSL_CERT_FILE"] = str(certificate)
    try:
        crawler.crawl(seed=site.url(), keywords="volcano").succeeded()
    finally:
        site.close()
    assert crawler.kept(site) == {"/"}
