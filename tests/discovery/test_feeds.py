import gzip
from datetime import date

import pytest

from topiccrawl.discovery.feeds import MAX_BYTES, MAX_URLS, read_feed, read_sitemap
from topiccrawl.errors import UnreadableError
from topiccrawl.records import Link, Place

URL = "https://a.test/map.xml"
END = ("\n", "\r\n", "\r")
NEWS = """\ufeff
<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="http://www.google.com/schemas/sitemap-news/0.9">
<url><loc> https://a.test/1?a=1&amp;b=2 </loc>
<n:news><n:title>火山醒了</n:title><n:publication_date>2024-03-31T08:00:00+08:00</n:publication_date></n:news></url>
<url><loc>https://a.test/2</loc><lastmod>2024-03-01</lastmod></url>
<url><loc>file:///etc/hostname</loc></url><url><loc>https://a.test/a.jpg</loc><lastmod>soon</lastmod></url>
</urlset>""".encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda body: body[:-30]])
def test_a_sitemap_gives_titles_and_freshness_even_if_gzipped_or_truncated(pack):
    assert tuple(link._replace(modified="") for link in read_sitemap(URL, pack(NEWS)).links) == (
        Link("https://a.test/1?a=1&b=2", "火山醒了", fresh=1.0),
        Link("https://a.test/2", fresh=0.5),
    )


def test_an_index_leads_to_sitemaps():
    body = b"<sitemapindex><sitemap><loc>https://a.test/1.xml.gz</loc></sitemap></sitemapindex>"
    assert read_sitemap(URL, body).links == (Link("https://a.test/1.xml.gz", place=Place.FEED),)


def test_entities_read_no_file(tmp_path):
    (tmp_path / "secret").write_text("opensesame")
    doctype = f'<!DOCTYPE urlset [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    body = f"{doctype}<urlset><url><loc>https://a.test/&x;</loc></url></urlset>"
    assert [link.url for link in read_sitemap(URL, body.encode()).links] == ["https://a.test/&x;"]


def test_the_limits_of_a_sitemap():
    lines = "".join(f"https://a.test/{n}{END[n % 3]}" for n in range(MAX_URLS + 5))
    assert len(read_sitemap(URL, lines.encode()).links) == MAX_URLS
    with pytest.raises(UnreadableError, match="unpacks to more"):
        read_sitemap(URL, gzip.compress(b"<" * (MAX_BYTES + 1), 1))


def test_rss_in_gbk_and_atom_with_a_base():
    rss = """<?xml version="1.0" encoding="gb2312"?><rss version="2.0"><channel><title>新闻</title><item>
    <title>火山</title><link>/1</link><description>&lt;b&gt;岩浆&lt;/b&gt;</description>
    <pubDate>Tue, 05 Mar 2024 09:30:00 GMT</pubDate></item><item><title>No link</title></item></channel></rss>"""
    assert read_feed(URL, rss.encode("gbk")).links == (
        Link("https://a.test/1", anchor="火山", context="岩浆", fresh=1.0),
    )
    atom = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><entry><title>Ash</title>
    <link rel="enclosure" href="a.mp3"/><link href="ash"/></entry></feed>"""
    assert read_feed(URL, atom.encode()).links == (Link("https://a.test/blog/ash", "Ash"),)


FAULTS = [
    b"a & b",
    b"a < b",
    b"&nbsp;&nothing;",
    b"&#0;&#xD800;&#99999999999;&#" + b"9" * 5000 + b";",
    b"\x08\xff\xe4",
    b"<b>",
    b"</b></title>",
]


def urls(page):
    return [link.url for link in page.links]


@pytest.mark.parametrize("fault", [*FAULTS, b"<![CDATA[", b"<!--", b"</urlset>"], ids=lambda fault: repr(fault[:20]))
def test_a_fault_in_one_entry_of_a_sitemap_costs_no_other(fault):
    body = b"""<urlset><url><loc>https://a.test/?a=1&copy=2</loc><n:news><n:title>%s</n:title></n:news></url>
    <url><loc>https://a.test/?b=1&amp;c=&#50;</loc></url><url><loc><![CDATA[https://a.test/?d=1&e=2]]></loc></url>"""
    expected = ["https://a.test/?a=1&copy=2", "https://a.test/?b=1&c=2", "https://a.test/?d=1&e=2"]
    assert urls(read_sitemap(URL, body % fault)) == expected


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: repr(fault[:20]))
def test_a_fault_in_one_entry_of_a_feed_costs_no_other(fault):
    body = b"""<rss><channel><item><link>https://a.test/?a=1&copy=2</link><title>%s</title></item>
    <item><link>https://a.test/?b=1&amp;c=&#50;</link></item>
    <item><link><![CDATA[https://a.test/?d=1&e=2]]></link></item></channel></rss>"""
    expected = ["https://a.test/?a=1&copy=2", "https://a.test/?b=1&c=2", "https://a.test/?d=1&e=2"]
    assert urls(read_feed(URL, body % fault)) == expected


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_only_an_entrys_own_elements_count(encoding):
    body = f"""<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?><s:urlset xmlns:s="s">
    <!-- <s:url><s:loc>/old</s:loc></s:url> -->
    <s:url><i:image><i:loc>/picture</i:loc><i:title>图</i:title></i:image><s:loc>/1</s:loc>
    <n:news><n:title>火山</n:title></n:news></s:url><s:url><s:loc>/cut-of"""
    assert read_sitemap(URL, body.encode(encoding)).links == (Link("https://a.test/1", "火山"),)


@pytest.mark.parametrize(
    ("stamp", "fresh"),
    [
        *((stamp, 0.5) for stamp in ("2024", "2024-01", "2024-01-01T23:59Z", " 2024-01-01T08:00:00.5+08:00")),
        *((stamp, 0.5) for stamp in ("2024/1/1 8:00", "20240101")),
        *((stamp, 0.0) for stamp in ("2024-06-01", "9999-12-31", "0000-00-00", "2024-13-45", "1704067200", "")),
    ],
)
def test_the_dates_of_a_sitemap(stamp, fresh):
    entries = (f"<url><loc>/{n}</loc><lastmod>{day}</lastmod></url>" for n, day in enumerate(["2024-01-31", stamp]))
    page = read_sitemap(URL, f"<urlset>{''.join(entries)}</urlset>".encode(), today=date(2024, 3, 1))
    assert [link.fresh for link in page.links] == [1.0, fresh]


@pytest.mark.parametrize("stamp", ["0000-00-00 00:00:00", "Mon, 30 Nov -0001 00:00:00 +0000", "2999-01-01", "soon"])
def test_a_bad_date_in_a_feed_counts_as_none(stamp):
    items = (f"<item><link>/{n}</link><pubDate>{day}</pubDate></item>" for n, day in enumerate([stamp, "2024-01-31"]))
    page = read_feed(URL, f"<rss><channel>{''.join(items)}</channel></rss>".encode())
    assert [link.fresh for link in page.links] == [pytest.approx(0), 1.0]
