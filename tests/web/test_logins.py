import stat

import pytest
from fastapi.testclient import TestClient
from loopback import Reply, article
from redis_server import until

from topiccrawl.web.app import create_app


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return TestClient(create_app(tmp_path), base_url="http://localhost:8000")


def upload(site, value):
    return {"cookies_file": ("cookies.txt", f"{site.host}\tFALSE\t/\tFALSE\t0\tmember\t{value}\r\n")}


def test_an_uploaded_login_is_private_can_be_renewed_and_goes_with_its_crawl(site, client, tmp_path):
    site["/"] = article("volcano", "/", ["/a"])
    site["/a"] = lambda: article("volcano", "a") if "fresh" in site.visits[-1].headers["Cookie"] else Reply(status=401)
    typed = {"start": site.url(), "keywords": "volcano", "delay": "0", "job": "club"}
    client.post("/", data=typed, files=upload(site, "sesame"))
    until(lambda: client.get("/api/crawls/club").json()["phase"] == "finished")
    assert f"{site.host} refused pages in spite of the cookies" in client.get("/crawls/club").text
    assert "登录可能已失效" in client.get("/crawls/club", headers={"Accept-Language": "zh"}).text
    assert [path.name for path in tmp_path.iterdir() if b"sesame" in path.read_bytes()] == ["club.db.cookies"]
    assert client.post("/crawls/club/cookies", files={"cookies_file": ("c.json", "[]")}).status_code == 422
    client.post("/crawls/club/cookies", files=upload(site, "fresh"))
    until(lambda: client.get("/api/crawls/club").json()["phase"] == "finished")
    assert client.get("/api/crawls/club").json()["kept"] == 2
    assert "may have lapsed" not in client.get("/crawls/club").text
    assert stat.S_IMODE((tmp_path / "club.db.cookies").stat().st_mode) == 0o600
    client.post("/crawls/club/delete")
    assert not list(tmp_path.iterdir())


def test_neither_a_path_nor_another_kind_of_file_starts_a_crawl(site, client, tmp_path):
    answer = client.post("/api/crawls", json={"seed": site.url(), "cookies_file": str(tmp_path / "cookies.txt")})
    assert answer.json()["problems"] == {"cookies_file": "it cannot be given here"}
    assert "cannot be given here" in client.post("/", data={"start": site.url(), "cookies_file": "cookies.txt"}).text
    assert "not as JSON" in client.post("/", data={"start": site.url()}, files={"cookies_file": ("c.json", "[]")}).text
    assert not list(tmp_path.iterdir())
