from http.client import HTTPConnection
from urllib.parse import urlsplit

from parsel import Selector

from topiccrawl.demo.server import serve_site
from topiccrawl.demo.site import render_site

SITE = render_site()
PAGES = {path: Selector(text) for path, text in SITE.items() if text.startswith("<!doctype")}


def test_links_lead_from_the_front_page_to_every_page_and_nowhere_else():
    reached, waiting = set(), {"/zh/"}
    while waiting:
        reached |= waiting
        waiting = {link for path in waiting for link in PAGES[path].css("a::attr(href)").getall()} - reached
    assert reached == set(PAGES)


def test_every_article_has_a_date_and_text_of_its_own():
    articles = [page.css("article") for page in PAGES.values() if page.css("article")]
    paragraphs = [text for article in articles for text in article.css("p::text").getall()]
    assert len(articles) > 80
    assert all(article.css("h1") and article.css("time") and article.css("p") for article in articles)
    assert len(set(paragraphs)) == len(paragraphs)


def test_every_page_says_that_it_is_fiction():
    notices = {page.css("footer::text").get() for page in PAGES.values()}
    assert all("fictional" in notice or "虚构" in notice for notice in notices)


def test_the_server_gives_each_file_its_type_and_knows_no_others():
    def get(path):
        connection = HTTPConnection(urlsplit(origin).netloc)
        connection.request("GET", path)
        with connection.getresponse() as response:
            return response.status, response.headers.get_content_type(), response.read().decode()

    with serve_site() as origin:
        assert get("/zh/") == (200, "text/html", SITE["/zh/"])
        assert get("/style.css") == (200, "text/css", SITE["/style.css"])
        assert get("/content/zh.toml")[0] == 404
