import pytest

from topiccrawl.policy.traps import DEAD_COUNT, fingerprints_of, is_cut_off, pattern_of
from topiccrawl.records import Kind, Page


def prints(text):
    return set(fingerprints_of(Page("http://a.test/", Kind.DOCUMENT, text=text)))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/cal/2024/03", "/cal/2031/11", True),
        ("/shop?colour=red&make=a", "/shop?size=9&colour=blue", True),
        ("/shop?x=1&y=2&z=3", "/shop?w=0&x=1&y=2&z=3", True),
        ("/doku.php?id=owl", "/doku.php?id=oak", True),
        ("/doku.php?id=owl", "/doku.php?id=owl&do=login", False),
        ("/doku.php?id=owl", "/doku.php?id=owl&tab=files", False),
        ("/forum.php?mod=viewthread&id=1", "/forum.php?mod=space&id=1", False),
        ("/?p=1", "/?m=202401", False),
        ("/a/b/a/b/a/b/", "/a/b/a/b/a/b/a/b/", True),
        ("/wiki/Owl", "/wiki/Oak", False),
        ("/news/1.html", "/events/1.html", False),
    ],
)
def test_urls_fall_into_patterns(one, other, same):
    assert (pattern_of(f"http://a.test{one}") == pattern_of(f"http://a.test{other}")) is same


def test_dates_do_not_make_a_page_new_but_figures_do():
    assert prints("No events on Monday 3 March 2025") == prints("No events on Friday 14 June 2031") != set()
    assert prints("收盘价为3021.55点") != prints("收盘价为3030.17点")


def test_a_dead_pattern_is_still_probed_now_and_then():
    urls = [f"http://a.test/?n={n}" for n in range(400)]
    assert not any(is_cut_off(url, DEAD_COUNT - 1) for url in urls)
    assert 10 < sum(not is_cut_off(url, DEAD_COUNT) for url in urls) < 50
