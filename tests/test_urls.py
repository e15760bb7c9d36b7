import pytest
from hypothesis import given
from hypothesis import strategies as st

from topiccrawl.urls import MAX_URL_LENGTH, host_of, is_media, resolve, site_of

BASE = "https://example.org/a/b.html"
PIECES = st.sampled_from(
    ["/", "//", "..", ".", "?", "&", "=", "#", "%", "%2e", "%41", ";", "http:", "@", ":", "[", " "]
)
HREFS = st.lists(PIECES | st.text(max_size=4) | st.just("utm_x=1") | st.just(";jsessionid=1"), max_size=10).map("".join)


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("c#top", "https://example.org/a/c"),
        (" ../c\n", "https://example.org/c"),
        ("HTTP://EXAMPLE.org:80", "http://example.org/"),
        ("/%7eann/%e4%b8%ad", "https://example.org/~ann/%E4%B8%AD"),
        ("/c;jsessionid=AB12?utm_source=x&id=3&PHPSESSID=9", "https://example.org/c?id=3"),
        ("/c?sid=12", "https://example.org/c?sid=12"),
        (f"/c?sid={'a1' * 16}", "https://example.org/c"),
        ("//例子.test/", "https://xn--fsqu00a.test/"),
        ("https://ann:secret@example.org/", "https://example.org/"),
        ("mailto:a@example.org", None),
        ("file:///x", None),
        ("http://[bad", None),
        ("/" + "x" * MAX_URL_LENGTH, None),
    ],
)
def test_a_url_has_one_normal_form(href, url):
    assert resolve(href, BASE) == url


def test_the_query_is_in_the_pages_charset_and_the_path_in_utf8():
    assert resolve("/车?k=车", BASE, "gb18030") == "https://example.org/%E8%BD%A6?k=%B3%B5"


@given(HREFS, st.sampled_from(["utf-8", "gb18030", "cp1252"]))
def test_resolving_is_idempotent_and_gives_only_web_urls(href, encoding):
    if url := resolve(href, BASE, encoding):
        assert url.isascii()
        assert url.startswith(("http://", "https://"))
        assert resolve(url) == url


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://news.example.com.cn/", "example.com.cn"),
        ("https://a.github.io/", "a.github.io"),
        ("http://127.0.0.1:8/", "127.0.0.1"),
        ("http://[::1]:8/", "::1"),
        ("http://localhost/", "localhost"),
    ],
)
def test_a_site_is_a_registrable_domain(url, site):
    assert site_of(host_of(url)) == site


def test_media_is_recognised_by_the_paths_extension():
    assert is_media("https://example.org/a.MP4?x=1")
    assert not is_media("https://example.org/view?file=a.mp4")
    assert not is_media("https://example.zip/")
