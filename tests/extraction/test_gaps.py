import pytest
from loopback import anchors, article
from scripted import MENU, shell, story

from topiccrawl.extraction.html.gaps import find_gap
from topiccrawl.extraction.html.markup import parse
from topiccrawl.reading import read_html
from topiccrawl.records import RENDERED, Gap, HttpResponse

URL = "http://site.test/manual/"
SCRIPT = "<script src=/a.js></script>"
ROWS = f"<ul>{anchors({f'/s/{n}': f'What the volcano did on day number {n}' for n in range(12)})}</ul>"


def read(html, url=URL, *, rendered=False):
    headers = (("Content-Type", "text/html"), *([(RENDERED, "topiccrawl")] * rendered))
    return read_html(HttpResponse(url=url, status=200, headers=headers, body=html.encode(), encoding="utf-8")).page


@pytest.mark.parametrize(
    ("html", "gap"),
    [
        (shell(), Gap.SHELL),
        (shell(MENU), Gap.SHELL),
        (f"{MENU}<div id=root>Loading…</div><footer>© 2024 The Observatory</footer>{SCRIPT}", Gap.SHELL),
        (f"{MENU}<div class=news-list>正在加载，请稍候</div>{SCRIPT}", Gap.SHELL),
        (f"{MENU}<div><h1>{{{{ story.title }}}}</h1><p>{{{{ story.text }}}}</p></div>{SCRIPT}", Gap.SHELL),
        (f"{ROWS}<button>加载更多</button>{SCRIPT}", Gap.ROWS),
        (f"{ROWS}<a href='javascript:turn(2)'>Next page »</a>{SCRIPT}", Gap.ROWS),
        (f"{ROWS}<div class=infinite-scroll></div>{SCRIPT}", Gap.ROWS),
        (f"{ROWS}<div hx-get=/more hx-trigger=revealed></div>{SCRIPT}", Gap.ROWS),
        (f"{ROWS}<div class=news-list></div>{SCRIPT}", Gap.POSSIBLE),
        ("<ul id=rows></ul><script>get().fail(() => { location.href = '/login' })</script>", Gap.SHELL),
        (f"{ROWS}<a class=more href=/more>Load more</a>{SCRIPT}", None),
        (f"{ROWS}<button class=carousel-next>Next</button>{SCRIPT}", None),
        (f"{ROWS}<button>Load more</button><script type=application/ld+json>{{}}</script>", None),
        (f"{ROWS}<div id=comment-list></div>{SCRIPT}", None),
        (article("volcano", "a", head=SCRIPT), None),
    ],
)
def test_the_signs_that_a_script_has_more_to_show(html, gap):
    page = read(html)
    assert find_gap(parse(html), page.kind, page.text, page.links, faint=True) is gap
    assert page.gap is gap or gap is Gap.POSSIBLE


def test_routes_are_links_only_on_a_rendered_page():
    html = f"<ul>{anchors(['#/guide', '#!faq', '#/', '#notes', '/other#/a/b?x=1'])}</ul>"
    assert [link.url for link in read(html).links] == ["http://site.test/other"]
    routes = [f"{URL}#/guide", f"{URL}#!faq", "http://site.test/other#/a/b?x=1"]
    assert [link.url for link in read(html, rendered=True).links] == routes


def test_a_parameter_that_names_a_heading_makes_no_further_page():
    links = anchors(["#/guide?id=install", "#/faq?id=why", "#/list?page=2"])
    html = f"{story('guide')}<h2 id=install>Install</h2><ul>{links}</ul>"
    page = read(html, f"{URL}#/guide", rendered=True)
    assert [link.url for link in page.links] == [f"{URL}#/faq", f"{URL}#/list?page=2"]
