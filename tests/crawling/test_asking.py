"""What a crawl asks a seed's site, and what it keeps to itself."""

import json
import re
from pathlib import Path
from urllib.parse import quote

import pytest
from loopback import Reply, article, page, prose, redirect
from stored import run

from topiccrawl import Crawl

JSON = {"Content-Type": "application/json"}
FORM = '<form action="/find"><input type="hidden" name="in" value="news"><input name="q"><button>Search</button></form>'
NOFOLLOW = '<meta name="robots" content="noindex,nofollow">'


def home(extra="", head=""):
    return page("Home", links={"/chess": "The tournament"}, head=head).replace("<nav>", f"{extra}<nav>")


def searchable(site, count=4, form=FORM):
    """Articles that only the search lists, two a page."""
    paths = site.articles("volcano", (f"/old/{n}" for n in range(count)))
    site["/"] = home(form)
    site.articles("chess", ["/chess"])
    for number, start in enumerate(range(0, count, 2), 1):
        hits = {path: f"Volcano report {path[5:]}" for path in paths[start : start + 2]}
        more = {f"/find?in=news&q=volcano&p={number + 1}": "Next"} if start + 2 < count else {}
        site["/find?in=news&q=volcano" + f"&p={number}" * (number > 1)] = page("Hits", links=hits | more, head=NOFOLLOW)
    return set(paths)


def searches(site):
    return [path for path in site.requested if path.startswith("/find")]


def test_a_form_is_sent_with_its_hidden_fields_and_its_hits_are_candidates(web, offline):
    wanted = searchable(web)
    offline.crawl(seed=web.url(), keywords="volcano", exclude="geyser").succeeded()
    assert offline.kept(web) == wanted
    assert "geyser" not in "".join(web.requested)
    assert offline.outcomes(web)["/find?in=news&q=volcano"] == "done source"
    assert "/find?" in run("why", "--db", offline.db, web.url("/old/0"))
    assert f"Asked the search form of {web.host} for volcano" in run("status", "--db", offline.db)


def test_a_refresh_asks_again(web, offline):
    searchable(web, 1)
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    wanted = searchable(web, 2)
    offline.crawl(refresh=1).succeeded()
    assert offline.kept(web) == wanted


def test_a_query_is_in_the_charset_of_the_form_s_page(web, offline):
    web["/"] = Reply(home(FORM).encode(), headers={"Content-Type": "text/html; charset=gbk"})
    offline.crawl(seed=web.url(), keywords="火山")
    assert searches(web) == [f"/find?in=news&q={quote('火山', encoding='gbk')}"]


@pytest.mark.parametrize(
    ("form", "given"),
    [
        (FORM, {"site_search": "never"}),
        (FORM.replace("<form", "<form method=post"), {}),
        (FORM.replace("<button", "<input type=password name=p><button"), {}),
        (FORM.replace("/find", "http://other.test/find"), {"scope": "web"}),
    ],
)
def test_no_words_are_sent(web, offline, form, given):
    other = offline.site("other.test")
    searchable(web, form=form)
    offline.crawl(seed=web.url(), keywords="volcano", **given)
    assert searches(web) + other.requested == []


def test_neither_a_redirect_nor_a_linked_site_gets_the_words(web, offline):
    other = offline.site("other.test")
    other["/"] = home(FORM)
    web["/"] = home(f'{FORM}<a href="{other.url()}">Volcano news</a>')
    web["/find?in=news&q=volcano"] = redirect(other.url("/find?q=volcano"))
    offline.crawl(seed=web.url(), keywords="volcano", scope="web")
    assert "/" in other.requested
    assert searches(other) == []


def test_robots_txt_binds_a_search(web, offline):
    searchable(web)
    web["/robots.txt"] = "User-agent: *\nDisallow: /find"
    offline.crawl(seed=web.url(), keywords="volcano")
    assert searches(web) == []


def test_a_search_that_ignores_its_query_is_dropped(web, offline):
    web["/"], words = home(FORM), ["volcano", "lava", "magma", "crater"]
    for word in words:
        web[f"/find?in=news&q={word}"] = page("Hits", links={"/chess": "The tournament of the year"})
    offline.crawl(seed=web.url(), keywords=",".join(words))
    assert len(searches(web)) == 2


def test_an_opensearch_description_names_the_search(web, offline):
    wanted = searchable(web)
    web["/"] = home(head='<link rel="search" type="application/opensearchdescription+xml" href="/open.xml">')
    web["/open.xml"] = '<OpenSearchDescription><Url type="text/html" template="/find?in=news&amp;q={searchTerms}"/>'
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert offline.kept(web) == wanted


def mkdocs(site, texts):
    docs = [{"location": path[1:], "title": "Notes", "text": text} for path, text in texts.items()]
    site["/search/search_index.json"] = Reply(json.dumps({"docs": docs}), headers=JSON)
    return '<script src="search/main.js"></script>'


def sphinx(site, texts):
    terms = {}
    for number, text in enumerate(texts.values()):
        for word in set(re.findall(r"\w+", text)):
            terms.setdefault(word, []).append(number)
    index = {"docnames": [p[1:-5] for p in texts], "titles": ["Notes"] * len(texts), "terms": terms, "titleterms": {}}
    site["/searchindex.js"] = f"Search.setIndex({json.dumps(index)})"
    return '<link rel="search" href="search.html"><script src="doctools.js"></script>'


def wordpress(site, texts):
    posts = [
        {"link": site.url(path), "title": {"rendered": "Notes"}, "content": {"rendered": f"<p>{text}</p>"}}
        for path, text in texts.items()
    ]
    fields = "per_page=100&_fields=link,title,content,modified_gmt,_links.wp:term,_embedded&_embed=wp:term"
    site[f"/wp-json/wp/v2/posts?{fields}"] = Reply(json.dumps(posts), headers=JSON)
    return '<link rel="https://api.w.org/" href="/wp-json/">'


def mediawiki(site, texts):
    pages = [
        {"fullurl": site.url(path), "title": "Notes", "revisions": [{"slots": {"main": {"content": text}}}]}
        for path, text in texts.items()
    ]
    asked = (
        "action=query&format=json&formatversion=2&prop=revisions%7Cinfo&inprop=url&rvprop=content&rvslots=main"
        "&generator=allpages&gapfilterredir=nonredirects&gaplimit=50&meta=siteinfo&siprop=statistics"
    )
    site[f"/api.php?{asked}"] = Reply(json.dumps({"query": {"pages": pages}}), headers=JSON)
    return '<link rel="EditURI" href="/api.php?action=rsd">'


def llms(site, texts):
    site["/llms.txt"] = "\ufeff" + "".join(f"- [Notes]({path}): {text}\r\n" for path, text in texts.items())
    return '<link rel="alternate" href="/llms.txt">'


def catalogue(site, texts):
    rows = [{"url": path, "title": "Notes", "text": text} for path, text in texts.items()]
    site["/catalogue.json"] = Reply(json.dumps(rows), headers=JSON)
    return '<meta name="generator" content="Catalogue">'


@pytest.mark.parametrize("publish", [mkdocs, sphinx, wordpress, mediawiki, llms, catalogue])
def test_an_index_leads_a_small_budget_to_the_subject_with_no_words(web, offline, publish, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/discovery.md").read_text("utf-8")
    (offline.folder / "own_source.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    monkeypatch.syspath_prepend(offline.folder)
    subjects = {f"/{n}.html": "chess" if n % 12 else "volcano" for n in range(1, 61)}
    for path, subject in subjects.items():
        web[path] = article(subject, path)
    web["/"] = home(head=publish(web, {path: " ".join(prose(subject, path)) for path, subject in subjects.items()}))
    given = {"site_search": "never", "TOPICCRAWL_SOURCES": "own_source.Catalogue"}
    offline.crawl(seed=web.url(), keywords="volcano", max_pages=12, **given).succeeded()
    assert offline.kept(web) == {path for path, subject in subjects.items() if subject == "volcano"}
    assert [asked.words for asked in Crawl(offline.db).status().asked] == [[]]


@pytest.mark.parametrize("body", ["", "[" * 100_000, '{"docs": [1]}', b"\xff\xfe\x00"], ids=len)
def test_a_broken_index_costs_one_request_and_the_form_takes_over(web, offline, body):
    wanted = searchable(web)
    web["/"] = home(FORM, mkdocs(web, {}))
    web["/search/search_index.json"] = Reply(body, headers=JSON)
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    assert (web.requested.count("/search/search_index.json"), offline.kept(web)) == (1, wanted)


def test_workers_ask_each_query_once(site, crawler, redis):
    wanted, shared = searchable(site, 8), {"job": "j", "REDIS_URL": redis.url, "keywords": "volcano"}
    workers = [crawler.start(seed=site.url(), db=None, **shared) for _ in range(2)]
    for worker in workers:
        crawler.finish(worker).succeeded()
    crawler.command("collect", "--redis", redis.url, "--job", "j", "--db", crawler.db).succeeded()
    assert crawler.kept(site) == wanted
    assert len(searches(site)) == len(set(searches(site)))
