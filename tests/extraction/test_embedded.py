import json
import sqlite3
from contextlib import closing
from html import escape

import pytest
from loopback import article, page
from stored import run

from topiccrawl.errors import UnreadableError
from topiccrawl.reading import item_fields, read_html
from topiccrawl.records import HttpResponse, Kind, Place
from topiccrawl.relevance.topic import Topic

ROOT = "https://example.org"
TITLE = "火山再次喷发"
BODY = [
    "火山昨天再次喷发，火山灰升到了三千米的高空，机场因此关闭了一整天，上千名旅客只好改乘火车。",
    "观测站的研究员表示，岩浆仍在上升，未来一周还可能出现更强的喷发，附近的村庄已经全部疏散。",
]
TEXT, HTML = "\n".join(BODY), "".join(f"<p>{paragraph}</p>" for paragraph in BODY)
OTHER = "".join(f"<p>第{n}条，用户应当妥善保管自己的账号，因保管不当造成的损失由用户自行承担。</p>" for n in range(9))
POST = {"title": TITLE, "content": HTML}


def read(html):
    return read_html(HttpResponse(f"{ROOT}/news/a.html", 200, (), b""), f"<title>{TITLE}_示例网</title><body>{html}")


def links(html):
    return {link.url.removeprefix(ROOT): link.anchor for link in read(html).page.links}


def script(code, kind=""):
    return f"<script type='{kind}'>{code}</script>"


def data(value):
    return script(json.dumps(value), "application/json")


def published(html, fetched_at="2024-03-08T20:00:00Z"):
    reading = read(f"<div><h1>{TITLE}</h1>{html}{HTML}</div>")
    return item_fields(reading, Topic({"火山": 1}, {}), {"fetched_at": fetched_at})["published"]


@pytest.mark.parametrize(
    "html",
    [
        script(json.dumps({"@graph": [{"headline": TITLE, "articleBody": TEXT}]}), "application/ld+json"),
        data({"props": {"post": POST, "more": [{"title": "另一篇文章", "content": OTHER}]}}),
        data({"terms": {"content": OTHER}, "post": {"body": HTML}}),
        data({"post": {"title": {"rendered": TITLE}, "content": {"rendered": HTML}}}),
        data({"body": [{"children": [{"text": text[:9]}, {"text": text[9:]}]} for text in BODY]}),
        data({"content_elements": [{"type": "text", "content": text} for text in BODY]}),
        data([{"title": 1, "content": 2}, TITLE, TEXT]),
        data({"state": json.dumps({"post": POST})}),
        data({"content": escape(HTML)}),
        script(f"window.__STATE__ = {json.dumps({'post': POST})};start()"),
        script(f"window.__STATE__ = JSON.parse({json.dumps(json.dumps(POST))})"),
        script(f"window.__NUXT__=(function(a){{return {{id:a,title:'{TITLE}',content:{json.dumps(HTML)}}}}}(1))"),
        script(f"self.__next_f.push([1,{json.dumps('5:T1a0,' + HTML)}])"),
        script(f"var content = '{HTML}';"),
        script(f"document.write('{HTML}')"),
        script(HTML, "text/html"),
        f"<div data-page='{escape(json.dumps(POST))}'></div>",
        f"<textarea style='display:none'>{TEXT}</textarea>",
        f"<form><textarea id=source>{escape(HTML)}</textarea></form>",
        f"<noscript>请启用 JavaScript</noscript><noscript><div>{HTML}</div></noscript>",
        f"<div><h1>{TITLE}</h1><p>{BODY[0][:25]}……</p></div>{data(POST)}",
        "<main><!--$?--><template id='B:1'></template><p>正在加载，请稍候。</p><!--/$--></main>"
        f"<div hidden id='S:1'><p>{BODY[0]}</p><template id='P:2'></template></div>"
        f"<div hidden id='S:2'><p>{BODY[1]}</p></div>" + script('$RS("S:2","P:2");$RC("B:1","S:1")'),
    ],
)
def test_a_body_that_a_script_would_show_is_read(html):
    reading = read(f"<nav><a href=/>首页</a></nav>{html}")
    assert (reading.page.kind, reading.article().title, reading.article().text) == (Kind.DOCUMENT, TITLE, TEXT)


@pytest.mark.parametrize(
    "html",
    [
        data({"posts": [{"title": f"文章{n}", "content": f"<p>第{n}篇。</p>{HTML}"} for n in range(5)]}),
        data({"privacyPolicy": {"content": OTHER}}),
        data({"headline": TITLE, "articleBody": TEXT, "isAccessibleForFree": False}),
        f"<form><textarea name=text>{OTHER}</textarea></form>",
        f"<noscript><p>您的浏览器不支持 JavaScript。{BODY[0]}</p></noscript>",
        script(f"<p>{{{{ name }}}}</p>{HTML}", "text/template"),
        script('{"content":' + "[" * 100_000, "application/json"),
        "<div hidden id=b><template id=a></template></div>" + script('swap("a","b")'),
    ],
    ids=range(8),
)
def test_other_data_is_no_body(html):
    assert read(html).page.text == ""


def test_a_body_that_is_shown_is_not_replaced():
    assert read(f"<div>{HTML}</div>{data(POST | {'content': HTML + '<p>完。</p>'})}").page.text == TEXT


def test_the_first_post_in_data_does_not_replace_a_thread():
    markup = read(f"<div class=comment>{HTML}</div>{data(POST)}").source
    assert [line.text for line in markup.layout.lines] == BODY


def test_a_body_in_data_is_within_the_limits_of_a_page():
    with pytest.raises(UnreadableError, match="nests"):
        read(data(POST | {"content": "<div>" * 20_000 + HTML}))


@pytest.mark.parametrize(
    "html",
    [
        script("<set><record><![CDATA[<li><a href='/b.html'>通知</a></li>]]></record></set>", "text/xml"),
        "<xml><record><![CDATA[<a href='/b.html'>通知</a>]]></record></xml>",
        script(r"""document.writeln("<a href=\"\/b.html\">\u901a知<\/a>");"""),
        script("""var u = '/b', t = "通知"\ndocument.write('<a href="' + u + '.html">' + t + '</a>')"""),
        script("""if (x) { document.write('<a href="/b.html">') } else document.write('<a href="'+y+'">')""") + "通知",
        script("""document.write('<a href="/b.html">' + cut(t, 9) + '通知</a>') // document.write('<a href=c>')"""),
        """<table><tr onClick="location.href='/b.html'"><td>1</td><td>通知</td></tr></table>""",
        """<a href="#" onclick="window.open('/b.html', '_blank'); return false">通知</a>""",
        """<a href="JavaScript:void(window.open('/b.html'))">通知</a>""",
        """<a href="javascript:tz(3, '/b.html')">通知</a>""",
        """<input type=button value=通知 onclick="self.location.assign('/b.html')">""",
        """<a href="javascript:go('b')">通知</a>""" + script("function go(id) { location.href = '/' + id + '.html'; }"),
    ],
)
def test_links_that_scripts_make_are_found(html):
    found = links(html)
    found.pop("/", None)
    assert found == {"/b.html": "通知"}


@pytest.mark.parametrize(
    "code",
    [
        "if (confirm('?')) location.href = '/item/3'",
        "doDelete('/item/3.html')",
        "$.post('/item/3.html')",
        "trackPageview('/out/3.html')",
        "addFavorite('https://example.org/index.html')",
        "window.open('/item?id=' + this.id)",
        "showTab('news')",
        "window.open('https://example.net/post?u=https%3A%2F%2Fexample.org%2Fa')",
        "history.go(-1)",
    ],
)
def test_a_click_that_acts_or_names_no_page_is_no_link(code):
    assert links(f'<a href="javascript:{code}">通知</a><div onclick="{code}">通知</div>') == {}


@pytest.mark.parametrize(
    ("code", "pages"),
    [
        ("createPageHTML('pager', 3, 1, 'list', 'shtml', 50)", "list_2.shtml list_3.shtml"),
        ("createPageHTML('pager', '3', '2', 'list', 'shtml', 50)", "list.shtml list_3.shtml"),
        ('createPageHTML(3, 0, "index", "html", "black", 50)', "index_1.html index_2.html"),
        ('var n = 2; var at = 0; createPageHtml2(n, at, "index", ".htm")', "index_1.htm"),
        ("""var currentPage = 0; var countPage = 2; w("<a href='index"+"_"+next+"."+"htm'>")""", "index_1.htm"),
        ("function createPageHTML(count, at, name, extension) {}", ""),
    ],
)
def test_the_forms_of_a_script_pager(code, pages):
    assert list(links(script(code))) == [f"/news/{name}" for name in pages.split()]


@pytest.mark.parametrize(
    "html",
    [
        "<embed src='/f/1.pdf'>",
        "<object data='../f/1.pdf#page=2'></object>",
        "<object><param name=src value='/f/1.pdf'></object>",
        "<div class=player data-file='/f/1.pdf' title='通知.pdf'></div>",
        "<iframe src='/f/1.pdf'></iframe>",
        "<iframe src='/js/web/viewer.html?file=%2Ff%2F1.pdf'></iframe>",
        f"<iframe src='https://example.net/gview?embedded=true&url={ROOT}/f/1.pdf'></iframe>",
        script(r'show({"url": "\/f\/1.pdf", "fileName": "通知.pdf"}); doc.save("copy.pdf"); get(root + "/2.pdf")'),
    ],
)
def test_an_embedded_file_is_the_content_of_a_short_notice(html):
    (link,) = read(f"<h1>{TITLE}</h1>{html}").page.links
    assert (link.url, link.anchor, link.place) == (f"{ROOT}/f/1.pdf", TITLE, Place.EMBEDDED)


def test_a_link_to_a_viewer_leads_to_its_file_and_a_download_script_stays():
    html = "<a href='/pdf/viewer.html?file=/f/1.pdf'>甲</a><a href='/get.jsp?file=/f/2.pdf'>乙</a>"
    assert links(html) == {"/f/1.pdf": "甲", "/get.jsp?file=/f/2.pdf": "乙"}


@pytest.mark.parametrize(
    ("html", "day"),
    [
        ("<p>示例网 3天前</p>", "2024-03-06"),
        ("<p>半小时前</p>", "2024-03-09"),
        ("<p>发表于 昨天 09:30</p>", "2024-03-08"),
        ("<p>Posted 2 weeks ago</p>", "2024-02-24"),
        ("<p>Updated 2 hours ago</p>", None),
        ("<p>3个月前</p>", None),
        ("<p>请于5日前报名</p>", None),
        ("<meta property='og:release_date' content='2023-11-02 08:00'>", "2023-11-02"),
        ("<meta name='site:publish_time' content='20231102'>", "2023-11-02"),
        ("<meta itemprop=dateUpdate content='2024-01-02'><p>发布时间：12-30 08:10</p>", "2023-12-30"),
        ("<meta itemprop=dateModified content='2024-01-02'>", None),
        (script("var ct = '1698942600';"), "2023-11-03"),
        (script("page = {publishTime: 1698912000000, endDate: '2025-01-31'}"), "2023-11-02"),
        (
            script(f"[{{title: '别的', pubDate: '2020-01-01'}}, {{title: '{TITLE}', pubDate: '2023-11-02'}}]"),
            "2023-11-02",
        ),
        (script("[{pubDate: '2020-01-01'}, {pubDate: '2023-11-02'}]"), None),
        ("<figure><img src=a.jpg><figcaption>The crater on May 3, 2019</figcaption></figure>", None),
        ("<p><img src=a.jpg></p><p>2019年5月3日的火山口 记者 摄</p>", None),
        ("<p><img src=a.jpg></p><p>2019年5月3日拍下的火山口</p>", None),
        ("<div><img src=a.jpg><div class=wp-caption-text>The crater, May 3, 2019</div></div>", None),
        ("<figure><img src=a.jpg><figcaption>2019年5月3日的火山口 来源：示例网</figcaption></figure>", None),
        ("<figure><img src=a.jpg><figcaption>The crater at 2019-05-03 14:20</figcaption></figure>", None),
        ("<figure><img src=a.jpg><figcaption><p>Crater<p>May 3, 2019<p>Jo Doe</figcaption></figure>", None),
        ("<article><img src=a.jpg><p class=caption>Ash, <time datetime=2019-05-03>May</time></p></article>", None),
        ("<p><img src=a.jpg></p><p>火山口（2019年5月3日）</p>", None),
        ("<p><img src=a.jpg></p><p>2019年5月3日新闻发布会现场</p>", None),
        ("<p>图1：火山口 2019年5月3日</p>", None),
        ("<p>The crater, May 3, 2019 (AP Photo/Jo Doe)</p>", None),
        ("<p>Photo taken 3 May 2019</p>", None),
        ("<figure><img src=a.jpg><figcaption>Published: 2 November 2023</figcaption></figure>", "2023-11-02"),
        ("<p><img src=a.jpg>2023-11-02 示例网</p>", "2023-11-02"),
    ],
)
def test_dates_in_scripts_metas_and_ages(html, day):
    assert published(html) == day


def test_the_file_of_an_off_topic_notice_is_fetched_with_no_tunnel(web, offline):
    web["/"] = page("Home", links=[f"/notice/{n}" for n in range(8)])
    for n in range(8):
        file = f"/_upload/{n}.pdf"
        web[f"/notice/{n}"] = page(f"Notice of the {'abcdefgh'[n]} office") + f"<embed src='{file}'>"
        web[file] = article("volcano", file)
    offline.crawl(seed=web.url(), keywords="volcano", tunnel=0).succeeded()
    assert offline.kept(web) == {f"/_upload/{n}.pdf" for n in range(8)}


def test_an_age_counts_from_the_fetch_when_the_page_is_kept_later(web, offline):
    web["/"] = f"<title>{TITLE}</title><meta charset=utf-8><div><h1>{TITLE}</h1><p>3天前</p>{HTML}</div>"
    offline.crawl(seed=web.url(), keywords="chess", archive="all").succeeded()
    with closing(sqlite3.connect(offline.db)) as connection, connection:
        connection.execute("UPDATE outcomes SET fetched_at = '2020-05-04T01:00:00Z'")
    run("rescore", "--db", offline.db, "--keywords", "火山")
    assert offline.rows("pages", web)["/"]["published"] == "2020-05-01"
