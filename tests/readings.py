"""Reads a test's HTML as a crawl does."""

from topiccrawl.extraction.html import article, page
from topiccrawl.extraction.html.markup import parse


def read_page(url, html, **headers):
    return page.read_page(url, parse(html), **headers)


def read_article(read, html):
    return article.read_article(read, parse(html))
