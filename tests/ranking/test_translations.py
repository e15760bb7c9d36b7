import pytest
from readings import read_page

from topiccrawl.ranking.ranker import Ranker
from topiccrawl.ranking.translations import version_of
from topiccrawl.records import Kind, Link, Page
from topiccrawl.relevance.topic import Topic

SITE = "http://a.test"


def show(ranker, path, *targets):
    links = tuple(Link(SITE + target) for target in targets)
    ranker.observe(Page(SITE + path, Kind.LIST, links=links), 0.0, links, [b""] * len(links))


def late(ranker, *languages):
    """The languages whose pages rank far below a page that names no language."""
    urls = [f"{SITE}/{folder}/other.html" for folder in ("plain", *languages)]
    plain, *ranks = ranker.rank(urls, [b""] * len(urls))
    return [language for language, rank in zip(languages, ranks, strict=True) if rank < plain - 4]


@pytest.mark.parametrize(
    "url",
    [
        "http://a.test/pt-br/guide.html",
        "http://a.test/pt_BR/guide.html",
        "http://pt-br.a.test/guide.html",
        "http://a.test/guide.pt-br.html",
        "http://a.test/guide.html.pt-br",
        "http://a.test/guide.html?lang=pt-BR",
    ],
)
def test_a_language_is_found_wherever_a_url_names_it(url):
    assert version_of(url) == ("a.test", "/guide.html", "pt-br")


@pytest.mark.parametrize(
    ("keyword", "expected"), [("proxy", ["fr", "zh-cn", "zh-tw"]), ("代理", ["en", "fr", "zh-tw"])]
)
def test_of_a_choice_of_languages_only_that_of_the_keywords_comes_early(keyword, expected):
    ranker, languages = Ranker(Topic({keyword: 1}, {})), ("en", "fr", "zh-cn", "zh-tw")
    show(ranker, "/", *(f"/{language}/index.html" for language in languages))
    assert late(ranker, *languages) == expected


def test_the_language_of_the_first_page_stays_early_and_a_translation_stays_late():
    ranker = Ranker(Topic({"mandataire": 1}, {}))
    show(ranker, "/fr/a.html", "/en/a.html", "/de/a.html")
    show(ranker, "/de/a.html", "/en/a.html", "/fr/a.html")
    resumed = Ranker(Topic({"mandataire": 1}, {}))
    resumed.absorb(ranker.drain())
    assert late(ranker, "fr", "en", "de") == late(resumed, "fr", "en", "de") == ["de"]


def test_a_folder_that_only_looks_like_a_language_is_not_late():
    ranker = Ranker(Topic({"proxy": 1}, {}))
    show(ranker, "/", "/it/", "/hr/", "/de/gaulle.html")
    assert late(ranker, "it", "hr", "de") == []


def test_an_alternate_is_a_translation_even_with_another_name():
    ranker = Ranker(Topic({"proxy": 1}, {}))
    page = read_page(f"{SITE}/about", '<link rel=alternate hreflang=fr href="/fr/nous"><a href="/fr/nous">FR</a>')
    ranker.observe(page, 0.0, page.links, [b""])
    assert late(ranker, "fr", "de") == ["fr"]
