"""The web app with real TLS on both sides: behind nginx, set up as the manual says, and crawling an https site."""

import html
import os
import re
import shutil
import socket
import ssl
from pathlib import Path

import httpx
import pytest
from loopback import article, self_signed_certificate
from redis_server import until

TOKEN = "a-long-enough-token"
MANUAL = Path(__file__).parents[2] / "docs" / "web.md"
NGINX = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {certificate}; ssl_certificate_key {certificate};
        {location}
    }}
}}
"""


@pytest.fixture
def certificate(crawler):
    """One that the server's crawls trust."""
    path = self_signed_certificate(crawler.folder, "127.0.0.1")
    crawler.environment["SSL_CERT_FILE"] = str(path)
    return path


@pytest.fixture
def proxied(crawler, certificate):
    """A client of `topiccrawl serve`, through nginx."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        pytest.skip("nginx is missing: sudo apt-get install nginx")
    folder = crawler.folder
    server = crawler.launch("topiccrawl", "serve", "--dir", folder, "--port", 0, "--token", TOKEN, "--allow-private")
    upstream = re.search(r"127.0.0.1:\d+", server.stdout.readline())[0]
    location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    text = NGINX.format(port=port, certificate=certificate, location=location.replace("127.0.0.1:8000", upstream))
    (folder / "nginx.conf").write_text(text)
    crawler.launch(program, "-p", folder, "-c", "nginx.conf", "-e", "stderr", stderr=None)
    until((folder / "nginx.pid").exists)  # it is written once nginx listens
    trust = ssl.create_default_context(cafile=certificate)
    with httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, trust_env=False, timeout=60) as client:
        yield client
    for path in folder.glob("*.db"):  # crawls outlive their server
        path.with_name(f"{path.name}.pause").touch()


def test_a_tls_site_is_crawled_and_followed_through_a_tls_proxy(new_site, certificate, proxied):
    site, origin = new_site("127.0.0.1", certificate), str(proxied.base_url).rstrip("/")
    site["/"] = article("volcano", "/", site.articles("volcano", ["/a"]))
    assert proxied.get("/").status_code == 401
    login = proxied.get(f"/?token={TOKEN}")
    assert login.next_request.url == f"{origin}/"
    assert {"Secure", "HttpOnly"} <= set(login.headers["set-cookie"].split("; "))

    form = {"start": site.url(), "keywords": "volcano", "delay": 0, "job": "火山"}
    assert proxied.post("/", data=form, headers={"Origin": site.origin}).status_code == 403
    started = proxied.post("/", data=form, headers={"Origin": origin, "Sec-Fetch-Site": "same-origin"})
    assert started.next_request.url == f"{origin}/crawls/火山"
    assert proxied.get("/crawls/火山/").next_request.url == f"{origin}/crawls/火山"
    until(lambda: proxied.get("/api/crawls/火山").json()["phase"] == "finished")

    def feed_link(path):
        return html.unescape(re.search(r'href="([^"]*feed\.atom[^"]*)"', proxied.get(path).text)[1])

    address = feed_link("/crawls/火山/search")
    proxied.cookies.clear()
    assert feed_link(address) == origin + address
    head, feed = proxied.head(address), proxied.get(address)
    assert (head.status_code, int(head.headers["content-length"])) == (200, len(feed.content))
    assert set(re.findall(r'<link href="([^"]*)"', feed.text)) == {site.url(), site.url("/a")}
