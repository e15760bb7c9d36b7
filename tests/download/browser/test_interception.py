"""What a page in a real browser can ask for, and what it gets."""

import json
import select
import socket

import pytest
from selectolax.lexbor import LexborHTMLParser

from topiccrawl.download.browser.exchange import Resource
from topiccrawl.records import HttpResponse

TEXT = f"<p>{'Enough words for a page that has its content. ' * 6}</p>"


def result_of(pages, expression, **given):
    """The value of an expression in a page."""
    script = f"<script type=module>out.append(JSON.stringify(await ({expression})))</script>"
    html = pages.render(f"{TEXT}<p id=out></p>{script}", **given).html
    return json.loads(LexborHTMLParser(html).css_first("#out").text())


def reply(url, body, *headers, status=200):
    return HttpResponse(url, status, headers, body.encode())


def test_only_scripts_styles_and_data_are_asked_for_and_nothing_reaches_the_network(pages):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        there = f"127.0.0.1:{tcp.getsockname()[1]}"
        pages.answers["/a.css"] = (
            "@font-face {font-family: f; src: url(/f.woff)} p {font: 9px f; background: url(/b.png)}"
        )
        html = f"""<link rel=stylesheet href=/a.css><link rel=preconnect href=http://{there}><link rel=icon href=/i.ico>
        <link rel=prefetch href=/next>{TEXT}<img src=/p.jpg onerror="fetch('/error')"><video src=/v autoplay></video>
        <script type=speculationrules>{{"prefetch": [{{"urls": ["/a"]}}], "prerender": [{{"urls": ["/b"]}}]}}</script>
        <iframe src=/frame></iframe><object data=/object></object><form action=/form></form><a download href=/file></a>
        <script>document.domain = "127.0.0.1"; alert(1); confirm(2); open("/window"); document.forms[0].submit();
        document.links[0].click(); navigator.sendBeacon("/beacon"); new EventSource("/events"); history.back();
        new WebSocket("ws://{there}/"); navigator.serviceWorker?.register("/service.js");
        const frame = document.body.appendChild(document.createElement("iframe"));
        for (const Peer of [window.RTCPeerConnection, frame.contentWindow.RTCPeerConnection].filter(Boolean)) {{
          const peer = new Peer({{iceServers: [{{urls: "stun:{there}"}}]}});
          peer.createDataChannel(""); peer.setLocalDescription();
        }}
        fetch("/data")</script>"""
        snapshot = pages.runner.run(pages.snapshots(html, url=f"http://{there}/"))[0]
        assert select.select([tcp, udp], [], [], 0)[0] == []
    assert {request.url.partition(there)[2]: request.resource for request in pages.asked} == {
        "/a.css": Resource.STYLE,
        "/data": Resource.DATA,
    }
    assert snapshot.leaves_for is None


def test_a_request_has_its_method_body_and_cookies_and_the_next_page_has_none_of_them(pages):
    pages.answers["/api"] = reply("http://site.test/api", "no", ("X-Total", "7"), status=419)
    send = """(document.cookie = "own=1", localStorage.seen = 1,
      fetch("/api", {method: "POST", body: new Uint8Array([0, 255]), headers: {"X-Page": 2}})
      .then(async answer => [answer.status, answer.headers.get("x-total"), await answer.text()]))"""
    assert result_of(pages, send, headers=(("Set-Cookie", "token=abc"),)) == [419, "7", "no"]
    [request] = pages.asked
    headers = {name.lower(): value for name, value in request.headers}
    assert (request.method, request.body) == ("POST", b"\x00\xff")
    assert (headers["x-page"], headers["cookie"], headers["user-agent"]) == ("2", "token=abc; own=1", "tester/1.0")
    assert result_of(pages, "[document.cookie, localStorage.length]") == ["", 0]


def test_another_origin_is_read_only_if_it_allows_that_also_after_a_redirect(pages):
    allow = ("Access-Control-Allow-Origin", "*")
    pages.answers = {
        "http://other.test/closed": "secret",
        "http://other.test/open": reply("http://other.test/open", "public", allow),
        "/to-closed": reply("http://other.test/closed", "secret"),
        "/to-open": reply("http://other.test/open", "public", allow),
        "/to-own": reply("http://site.test/own", "own"),
    }
    read = f"Promise.all({[*pages.answers]}.map(url => fetch(url).then(answer => answer.text(), () => null)))"
    assert result_of(pages, read) == [None, "public", None, "public", "own"]
    assert sorted(pages.paths) == sorted(pages.answers)


def test_another_origin_is_asked_before_it_gets_json(pages):
    async def answer(request):
        allowed = [("Access-Control-Allow-Origin", "*"), ("Access-Control-Allow-Headers", "content-type")]
        return reply(request.url, "rows", *allowed)

    pages.answers["http://api.test/open"] = answer
    post = """Promise.all(["open", "closed"].map(path => fetch("http://api.test/" + path,
      {method: "POST", body: "{}", headers: {"Content-Type": "application/json"}}).then(r => r.text(), () => null)))"""
    assert result_of(pages, post) == ["rows", None]
    assert [request.url for request in pages.asked if request.method == "POST"] == ["http://api.test/open"]


def test_a_redirected_module_imports_from_where_it_is(pages):
    source = "export {default} from './part.js'"
    pages.answers["/lib.js"] = reply("http://site.test/v2/lib.js", source, ("Content-Type", "text/javascript"))
    pages.answers["/v2/part.js"] = "export default 5"
    assert result_of(pages, "import('/lib.js').then(module => module.default)") == 5


@pytest.mark.parametrize(("encoding", "of_script"), [("gb18030", "gb18030"), ("utf-16", "utf-8")])
def test_a_page_is_read_in_its_encoding_whatever_it_declares(pages, encoding, of_script):
    pages.answers["/a.js"] = HttpResponse("http://site.test/a.js", 200, (), "out.append('回收')".encode(of_script))
    html = f"<meta charset=big5>{TEXT}<p id=out>电池</p><script src=/a.js></script>"
    assert "电池回收" in pages.render(html, encoding=encoding).html
