"""Whatever a page or a person sends, the parsers that we wrote answer, or refuse with a cause."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from topiccrawl.crawling.reading import item_fields, read_file, read_html
from topiccrawl.discovery.engines import keywords_of, searxng_hits
from topiccrawl.errors import ArgumentError, UnreadableError
from topiccrawl.extraction.dates import parse_date
from topiccrawl.extraction.formats import Format
from topiccrawl.extraction.html.limits import PageRefused
from topiccrawl.extraction.html.markup import parse
from topiccrawl.extraction.html.scripts import pager_pages, redirect_targets, refresh_target
from topiccrawl.options import Options
from topiccrawl.policy import traps
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.records import HttpResponse
from topiccrawl.relevance.scorers import load_scorer
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.keywords import parse_keywords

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
            Options.parse({"job": options.name}).resuming(Options.from_json(options.to_json())).to_json()
            == options.to_json()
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
