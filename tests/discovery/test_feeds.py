import gzip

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
    assert read_sitemap(URL, pack(NEWS)).links == (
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
    assert [link.url for link in read_sitemap(URL, body.encode()).links] == ["https://a.test/"]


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
