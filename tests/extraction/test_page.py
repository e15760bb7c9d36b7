import pytest
from loopback import article, page, prose
from readings import read_page

from topiccrawl.extraction.html.limits import MAX_ATTRIBUTES, MAX_LINKS, MAX_NESTING, MAX_TAGS, PageRefused, may_be_slow
from topiccrawl.records import Kind, Place

ROOT = "https://example.org"
URL = f"{ROOT}/news/index.html"
NOTICE = "各区：火山观测站的开放时间延长至六月三十日，请提前预约，逾期不再受理。"
TEXT = "".join(f"<p>{paragraph}</p>" for paragraph in prose("volcano", "text"))


def paths(html, **headers):
    return {link.url.removeprefix(ROOT): link.place for link in read_page(URL, html, **headers).links}


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (article("volcano", "a", ["/x"]), Kind.DOCUMENT),
        (f"<a href=/>首页</a></body></html><p>{NOTICE}</p>", Kind.DOCUMENT),
        (page("News", links={f"/{n}": f"Another story about the volcano {n}" for n in range(20)}), Kind.LIST),
        (
            "".join(f"<h2><a href=/{n}>The story of the volcano {n}</a></h2><p>{NOTICE}</p>" for n in range(9)),
            Kind.LIST,
        ),
        ("<title>提示</title><p>很抱歉，您访问的页面不存在或已被删除。</p><a href=/>首页</a>", Kind.NOT_FOUND),
        (page("Page not found: a history of the 404", prose("chess", "a")), Kind.DOCUMENT),
        ('<meta http-equiv="Refresh" content="0; URL=/moved">', Kind.REDIRECT),
        ("<script>window.location.href = '/moved';</script>", Kind.REDIRECT),
        (f"{TEXT}<script>if (phone) location.href = '/m';</script>", Kind.DOCUMENT),
        ("<noscript>Please enable JavaScript.</noscript><script src=/a.js></script>", Kind.NEEDS_JAVASCRIPT),
        ("", Kind.NO_TEXT),
    ],
)
def test_kinds_of_page(html, kind):
    assert read_page(URL, html).kind is kind


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>观察｜Model-3降价_汽车_示例网</title><h1>观察｜Model-3降价</h1>", "观察｜Model-3降价"),
        ("<title>示例网</title><h1>火山灰去了哪里</h1>", "火山灰去了哪里"),
        ("<title>火山为何醒来 - 示例网</title><h1><a href=/>示例网</a></h1><h2>火山为何醒来</h2>", "火山为何醒来"),
        ("<title>Why the volcano woke | World | Daily</title>", "Why the volcano woke"),
        ('<title>Lava — Volcano 3.1 manual</title><h1>Lava<a class=headerlink href="#lava">¶</a></h1>', "Lava"),
        ('<title>Manual</title><h1><a href="#ash"> # </a> Where the ash went</h1>', "Where the ash went"),
        ('<title>Programming in C</title><h1>Programming in <a href="#c">C</a></h1>', "Programming in C"),
        ('<title>ash — Dust — The volcano manual</title><h1><a href="#ash">ash</a> — Dust</h1>', "ash — Dust"),
    ],
)
def test_the_title_is_the_headline(html, title):
    assert read_page(URL, f"{html}<p>{NOTICE}</p>").title == title


@pytest.mark.parametrize("title", ["Watching a lava flow", "LAVA"])
def test_the_first_of_many_h1_is_a_section_and_not_the_headline(title):
    sections = "".join(f"<h1>{number}. Overview</h1>{TEXT}" for number in (1, 2, 3, 4))
    assert read_page(URL, f"<title>{title}</title>{sections}").title == title


def test_a_table_of_contents_may_separate_the_headline_from_its_text():
    contents = "".join(f"<p>Question {number}</p>" for number in range(20))
    html = f"<title>Lava FAQ — The volcano watcher's manual</title><main><h1>Lava FAQ</h1>{contents}{TEXT}</main>"
    assert read_page(URL, html).title == "Lava FAQ"


def test_navigation_and_sidebars_are_not_main_text():
    html = f"<nav>Chess and more chess.</nav><div>{TEXT}</div><div class=sidebar><p>All the chess that fits.</p></div>"
    assert read_page(URL, html).text == "\n".join(prose("volcano", "text"))


def test_links_of_every_kind_are_found():
    html = f"""<style>{" " * 5000}</style><base href="/b/"><nav><a href="menu">Menu</a></nav>
        <p>In the middle of a long sentence stands <a href="text">a link</a>, and then the sentence goes on.</p>
        <map><area href="area"></map><iframe src="frame"></iframe><a href="a.jpg">Picture</a>
        <script>location.replace("script")</script>"""
    assert paths(html, refresh="5; url=header") == {
        "/b/menu": Place.NAVIGATION,
        "/b/text": Place.TEXT,
        "/b/area": Place.LIST,
        "/b/frame": Place.FRAME,
        "/b/script": Place.SCRIPT,
        "/b/header": Place.SCRIPT,
    }


def test_a_script_pager_names_its_pages():
    html = '<script>createPageHTML(3, 0, "index", "html");</script>'
    assert paths(html) == {"/news/index_1.html": Place.PAGER, "/news/index_2.html": Place.PAGER}


@pytest.mark.parametrize(
    ("headers", "noindex", "nofollow"),
    [("none", True, True), ("otherbot: noindex, nofollow", False, False), ("TopicCrawl: nofollow", False, True)],
)
def test_robots_headers_apply_to_their_agent(headers, noindex, nofollow):
    read = read_page(URL, TEXT, robots=headers)
    assert (read.noindex, read.nofollow) == (noindex, nofollow)


@pytest.mark.parametrize(
    ("make", "limit", "words"),
    [
        (lambda n: "<div>" * (n - 1), MAX_NESTING, "deep"),
        (lambda n: "<br>" * n, MAX_TAGS, "tags"),
        (lambda n: "".join(f"<a href=/{i}>x</a>" for i in range(n)), MAX_LINKS, "links"),
        (lambda n: f"<p {' '.join(f'a{i}' for i in range(n - 1))}>", MAX_ATTRIBUTES, "attributes"),
    ],
)
def test_a_page_at_a_limit_is_read_and_one_past_it_is_refused(make, limit, words):
    assert read_page(URL, make(limit)).url == URL
    with pytest.raises(PageRefused, match=words):
        read_page(URL, make(limit + 1))


def test_unclosed_formatting_is_refused_only_where_the_parser_would_multiply_it():
    assert read_page(URL, "<p><font size=2>Text." * 1500).url == URL
    with pytest.raises(PageRefused, match="formatting"):
        read_page(URL, "".join(f"<p><b class=c{n}>Text." for n in range(1500)))


@pytest.mark.parametrize("attribute", ["a{} ", "a{}/", "a{}='>'", "><body a{}"])
def test_a_page_with_very_many_attributes_goes_to_the_process_pool_in_any_syntax(attribute):
    assert may_be_slow(f"<body {''.join(map(attribute.format, range(35_000)))}>".encode())
    assert not may_be_slow(b"<p class=plain>The volcano woke in the night.</p>" * 10_000)


@pytest.mark.parametrize(
    ("title", "section"),
    [
        ("主队在雨中赢下决赛_足球_体育频道_晨报", "足球 | 体育频道"),
        ("晨报 - 足球 - 主队在雨中赢下决赛", "足球"),
        ("主队在雨中赢下决赛_足球报", ""),
        ("主队在雨中赢下决赛", ""),
        ("", ""),
    ],
)
def test_the_section_is_what_a_title_has_between_the_headline_and_the_site(title, section):
    text = "<p>昨天晚上，两支队伍在雨中踢满了九十分钟，观众一直没有离开。</p>" * 3
    html = f"<title>{title}</title><h1>主队在雨中赢下决赛</h1>{text}"
    assert read_page("http://a.test/final", html).section == section


@pytest.mark.parametrize(("entries", "kind"), [(0, Kind.DOCUMENT), (15, Kind.LIST)])
def test_a_page_that_is_mostly_code_is_a_document_unless_it_has_many_links(entries, kind):
    code = "\n".join(f"station {n} | depth {n * 7} | calm" for n in range(40))
    contents = "".join(f"<li><a href=/{n}>Readings of station {n}</a></li>" for n in range(entries))
    text = "<p>This example shows how the readings of each station are printed.</p>"
    html = f"<a href=/up>Up</a><div><h2>Example</h2>{text}<pre>{code}</pre>{text}<ul>{contents}</ul></div>"
    assert read_page(URL, html).kind is kind
