"""Whatever a page or a person sends, the parsers that we wrote answer, or refuse with a cause."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from stored import stored_again

from topiccrawl.cookies import cookie_set_by, cookies_in
from topiccrawl.discovery.engines import keywords_of, searxng_hits
from topiccrawl.errors import ArgumentError, UnreadableError
from topiccrawl.extraction.formats import Format
from topiccrawl.extraction.html.limits import PageRefused
from topiccrawl.extraction.html.markup import parse
from topiccrawl.extraction.html.scripts import pager_pages, redirect_targets, refresh_target
from topiccrawl.extraction.written_dates import parse_date
from topiccrawl.options import Options
from topiccrawl.policy import traps
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.reading import item_fields, read_file, read_html
from topiccrawl.records import HttpResponse
from topiccrawl.relevance.scorers import load_scorer
from topiccrawl.relevance.topic import Topic
from topiccrawl.search.query import parse_query
from topiccrawl.store.bodies import Body
from topiccrawl.text.keywords import parse_keywords
from topiccrawl.web.reader import body_html

URL = "https://a.test/news/1.html"
TOPIC = Topic({"火山": 1, "lava flow": 2}, {"game": 1})


def texts(pieces, size=30):
    return st.lists(st.sampled_from(pieces.split("|")) | st.text(max_size=3), max_size=size).map("".join)


MARKUP = texts(
    "<div>|</div>|<p>|<h1>|</h1>|<a href=|<a href='a_2.html'>下一页|</a>|>|<title>|</title>"
    "|<li>|<table><tr><td>|<br>|<pre>"
    "|<nav>|<script>|</script>|<base href=|<frameset><frame src=|<meta http-equiv=refresh content='0;url=|'|\"|</html>"
    "|<div class=post-content>|<link rel=canonical href=|<link type=application/rss+xml href=|http://|[|%|&#xD800;|\x00"
    '|document.write(\'|<![CDATA[|]]>|<noscript>|<textarea>|<tr onclick="open(\'/a\')">|<embed src=/a.pdf>|{"body":"'
    "|location.href='|createPageHTML(9,1,'a','b')|2024年3月5日|来源：|lava flow| |"
    "火山昨天再次喷发，附近的村庄已经全部疏散。",
    60,
)
XML = texts(
    "<urlset>|<url>|</url>|<loc>|</loc>|<lastmod>|</lastmod>|<rss><channel>|<item>|</item>|<link>|</link>|<pubDate>"
    "|</pubDate>|<feed>|<entry>|<title>|http://a.test/|0000-00-00|9999-12-31|&#xD800;|&#99999999999;|<![CDATA[|&"
)
TYPED = texts('^|^2|^1e999|,|，| |"|-|OR|C++|.|site:|火山|http://|[|:|\\|{query}|İ|ß|\n', 10)

PROSE = "The lava flow reached the road on Monday, and the village below it was cleared before dark. " * 5
STRUCTURE = texts(
    "<h2>|<p>|<ol start=-9>|<ol start=99999999999>|<ol start=²>|<ul>|<li>|<blockquote>|<table><tr>|<td colspan=99999>"
    "|<td rowspan=0>|<td colspan=²>|<tr>|<pre>|<code class=language-`>|</code>|<math><mfrac><mi>|<sup>|<br>|</a>"
    "|<a href=/a)>|<a href=javascript:x>|<img src=/a.png alt=]>|<img srcset=', 1e999w'>|&lt;script&gt;|`|$|\\|](|\n"
    f"|{PROSE}"
)
MARKDOWN = texts(
    '[|]|](|)|![|<|>|`|```|$|$$|\\|*|# |- |1. |\n|\n\n|    |[a]: |[a]|"|&#xD800;|&#0;|<script>|lava|javascript:x'
    '|http://a.test/|http://[|http://xn--|mailto:|[a](http://a.test/"onclick=x)|![a](http://a.test/)'
)
KEYS = ["@type", "@graph", "articleBody", "headline", "author", "name", "datePublished", "content", "url", "children"]
VALUES = st.recursive(
    st.sampled_from([None, True, -1, 10**30, float("inf"), "\ud800", "Article", "2024-03-05", URL, "http://["])
    | st.sampled_from([PROSE, f"<p>{PROSE}\ud800</p>" * 2, f"{PROSE}\ud800\x00"])
    | STRUCTURE,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)
SCRIPTS = [
    '<script type="application/ld+json">{}</script>',
    '<script id="__NEXT_DATA__" type="application/json">{}</script>',
    "<script>window.__INITIAL_STATE__ = {};</script>",
    "<script>self.__next_f.push([1, {}])</script>",
    "<script>document.write({})</script>",
]
JAVASCRIPT = texts(
    "document.write(|var a=|JSON.parse(|unescape(|a|+|'|\"|`|${|(|)|[|]|{|}|;|,|/*|//|\n|\\|\\ud800|\\u{110000}|\\x"
    f"|%uD800|<a href=/a>|'<a href=/a>lava</a>'|content:|{PROSE}"
)
COOKIE_LINES = st.tuples(
    st.sampled_from(["a.test", "#HttpOnly_.a.test", "::1", "火山.test"]) | texts(".|a|[|]|:|@|/|%|xn--", 4),
    st.sampled_from(["TRUE", "false"]),
    texts("/|a", 2),
    st.sampled_from(["TRUE", "false"]),
    st.sampled_from(["", "0", "-1", "1.", "9" * 20]),
    texts("a|b|=| ", 2),
    texts('a|;|\r|\t|"|火', 3),
).map("\t".join)


def assert_inert(markdown):
    """The reader shows it with nothing that runs or loads."""
    html = body_html(Body("", markdown), parse_query("lava").phrases, "Picture")
    for element in LexborHTMLParser(html.encode()).css("body *"):
        assert element.tag not in {"script", "img", "iframe", "style"}
        assert set(element.attributes) <= {"href", "rel", "class", "tabindex", "start"}
        assert element.attributes.get("href", "http:").lower().startswith(("http:", "https:", "mailto:"))


def assert_storable(html):
    reading = read_html(HttpResponse(URL, 200, (), b"", "utf-8"), html)
    fields = item_fields(reading, TOPIC)
    assert json.dumps([fields, [link.url for link in reading.page.links]], ensure_ascii=False, default=str).encode()
    assert_inert(fields["markdown"])


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(STRUCTURE)
def test_any_structure_is_written_as_markdown_that_the_reader_shows(html):
    assert_storable(f"<title>Lava</title><article><p>{PROSE}</p>{html}<p>{PROSE}</p></article>")


@given(MARKDOWN)
def test_any_markdown_is_inert_in_the_reader(markdown):
    assert_inert(markdown)


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(st.sampled_from(SCRIPTS), VALUES, JAVASCRIPT)
def test_any_embedded_data_gives_fields_that_can_be_stored(script, value, code):
    article = {"@type": "Article", "headline": "Lava", "author": value, "articleBody": value, "content": value}
    for data in (json.dumps(value), json.dumps(article), code):
        assert_storable(f"<title>Lava</title><div id=app></div>{script.format(data)}")


@given(st.lists(COOKIE_LINES, max_size=2).map("\r\n".join))
def test_any_cookies_file_gives_sendable_cookies_or_a_cause(text):
    try:
        cookies = cookies_in(text, now=1000)
    except ValueError as error:
        cookies, cause = [], str(error)
    assert cookies or cause.endswith("(cookies.txt)")
    assert all(cookie.is_sendable for cookie in cookies)


@given(texts("=|;|; Domain=|a.test|.|; Path=|; Max-Age=|; Expires=|1 Jan |99999999999|2030| 25:61| GMT|-|٣|\r\n", 10))
def test_any_set_cookie_header_gives_a_cookie_of_its_host_or_none(rest):
    cookie = cookie_set_by(f"a=b{rest}", URL, now=1000)
    assert cookie is None or (cookie.domain == "a.test" and "\n" not in cookie.value)


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(MARKUP, st.sampled_from(["utf-8", "gb18030", "utf-16-le"]))
def test_any_page_is_read_judged_and_ranked(html, encoding):
    reading = read_html(HttpResponse(URL, 200, (), b"", encoding), html)
    page, ranker = reading.page, Ranker(TOPIC)
    score = load_scorer("default", TOPIC).score(page).score
    ranker.learn(URL, b"", page, score)
    urls = [link.url for link in page.links]
    assert all(
        abs(rank) < 100 for rank in ranker.rank(urls, ranker.observe(page, score, page.links, [b""] * len(urls)))
    )
    assert all(map(traps.pattern_of, urls))
    fields = item_fields(reading, TOPIC)
    assert len(fields["summary"]) <= 300
    assert f"{fields['title']}{fields['text']}".encode().decode() == fields["title"] + fields["text"]


@given(XML, st.sampled_from([Format.SITEMAP, Format.FEED]), st.sampled_from([bytes, gzip.compress]))
def test_any_feed_gives_web_links_or_a_reason(xml, found, pack):
    with suppress(UnreadableError):
        links = read_file(HttpResponse(URL, 200, (), pack(xml.encode())), found, "").page.links
        assert all(link.url.startswith("http") and 0 <= link.fresh <= 1 for link in links)


@given(texts("2024|0|13|٣|年|月|日|-|/|.| |Sept|ſep|of|th|,|:", 12))
def test_a_date_is_a_real_day_or_none(text):
    assert (day := parse_date(text)) is None or len(day) == 10


@given(texts("location|.href|.replace(|=|'|\"|\\/|+|createPageHTML(|999999|0|٣|,|index|)|;|url=| "))
def test_script_links_are_bounded(script):
    assert len(pager_pages(script)[0]) <= 2001
    assert all(
        target.replace("/", "") in script.replace("\\/", "").replace("/", "") for target in redirect_targets(script)
    )
    assert (refresh_target(script) or "") in script


@given(st.sampled_from(["seed", "keywords", "scope", "query", "search_url", "deny", "job"]), TYPED)
def test_a_typed_argument_is_taken_or_named(name, typed):
    try:
        options = Options.parse({"seed": URL, name: typed})
    except ArgumentError as error:
        named = set(error.problems)
    else:
        named = {name}
        assert (
            Options.parse({"job": options.name}).resuming(stored_again(options=options).options).stored()
            == options.stored()
        )
        keywords = parse_keywords(options.keywords) if options.keywords else keywords_of(options.query)
        assert not keywords or Topic(keywords, {}).weigh(typed) >= 0
    assert named == {name}


@given(st.recursive(st.sampled_from(["1", "null", '"http://a.test"']), lambda inner: (
    inner.map("[{}]".format) | st.tuples(st.sampled_from(["results", "url", "unresponsive_engines"]), inner).map(
        lambda pair: '{{"{}": {}}}'.format(*pair)
    )
)))  # fmt: skip
def test_any_json_gives_hits_or_a_cause(body):
    with suppress(ValueError):
        assert all(hit.url == "http://a.test/" for hit in searxng_hits(body.encode()))


@pytest.mark.parametrize("offset", [0, 1, 1998, 1999, 2000, 2001, 3999])
def test_a_tag_with_too_many_attributes_is_refused_wherever_it_starts(offset):
    with pytest.raises(PageRefused, match="attributes"):
        parse(f"{'x' * offset}<p{' a' * 1001}><b>text</b>")
