"""Article extraction: the clean body and the metadata of a page. Only kept pages need it."""

import re

from topiccrawl.extraction.ages import find_age
from topiccrawl.extraction.anchors import anchors_of
from topiccrawl.extraction.blocks import to_markdown, to_text
from topiccrawl.extraction.dates import byline, find_date
from topiccrawl.extraction.html.attached import with_file_lines
from topiccrawl.extraction.html.body import main_lines
from topiccrawl.extraction.html.boilerplate import without_boilerplate
from topiccrawl.extraction.html.contexts import STRUCK
from topiccrawl.extraction.html.facts import fact_lines
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.extraction.html.markup import Markup, base_url
from topiccrawl.extraction.html.pictures import picture_source
from topiccrawl.extraction.html.structure import read_blocks
from topiccrawl.extraction.html.threads import thread_lines
from topiccrawl.extraction.language import language_of
from topiccrawl.records import Article, Kind, Page

_AUTHOR = re.compile(
    r"作者 ?[:：|｜] ?([^\s:：|｜)）]{2,20})(?![^\s|｜)）])|^[Bb][Yy]:? ((?:[A-Z][\w.'’-]{0,20} ?){2,4})"
)
_SOURCE = re.compile(r"(?<!图片)(?:[来來]源 ?[:：|｜] ?([^\s:：|｜)）]{2,30})(?![^\s|｜)）])|^Source: (.{2,40})$)")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?![a-z])")


def read_article(page: Page, markup: Markup, encoding: str = "utf-8") -> Article:
    """Extracts the body, date, language, author and source of a page that `read_page` has parsed."""
    is_list = page.kind is Kind.LIST
    lines = thread_lines(markup) or main_lines(markup.layout, markup.span, page.title)
    if not markup.layout.fields:  # an API reference has no bylines, and what it repeats is no caption
        lines = without_boilerplate(lines)
    if not is_list:
        lines = with_file_lines(markup, lines)
    if not lines:
        lines = [line for line in markup.layout.lines if not line.boilerplate] or markup.layout.lines
    base, own = base_url(page.url, markup.tree, encoding), set(map(id, lines))
    facts = [] if is_list else [line for line in fact_lines(markup) if id(line) not in own]
    blocks = [block for run in (facts, lines) if run for block in read_blocks(markup.layout, run, base, encoding)]
    text = to_text(blocks)
    ending = markup.layout.lines[max(0, markup.span.stop - 3) : markup.span.stop + 2]
    bylines = [] if is_list else [*byline(markup), *(line.text for line in ending if len(line.text) < 60)]
    source = _credit(_SOURCE, bylines) or _meta_value(markup, "contentsource", "source")
    author = _credit(_AUTHOR, bylines) or _meta_value(markup, "author", "article:author")
    published = None if is_list else find_date(markup)
    return Article(
        title=page.title,
        text=text,
        published=published,
        age=None if is_list or published else find_age(markup),
        language=_language(markup, text),
        author=None if author == source else author,
        source=source,
        markdown=to_markdown(blocks),
        anchors=anchors_of(blocks),
    )


def body_addresses(markup: Markup) -> list[str]:
    """The addresses of the links and pictures in and beside the main text, and the text that is struck."""
    layout, near = markup.layout, range(max(markup.span.start - 2, 0), markup.span.stop + 3)
    shown = {number for number in near if number >= len(layout.lines) or not layout.lines[number].boilerplate}
    pictures = [node for number, node in layout.pictures if number in near]
    pictures += (node for line in layout.lines[near.start : near.stop] for node in line.nodes if node.tag == "img")
    links = [anchor.href for anchor in layout.anchors if anchor.line in shown]
    struck = [node.text() for node in markup.tree.css(STRUCK)]
    return links + [picture_source(picture.attributes) for picture in pictures] + list(filter(None, struck))


def _credit(pattern: re.Pattern[str], lines: list[str]) -> str | None:
    return next(((match[1] or match[2]).strip() for line in lines if (match := pattern.search(line))), None)


def _meta_value(markup: Markup, *names: str) -> str | None:
    values = (tidy(markup.meta.get(name, "")) for name in names)
    return next((value for value in values if 1 < len(value) <= 80 and "//" not in value and not value.isdigit()), None)


def _language(markup: Markup, text: str) -> str | None:
    """Prefers the language detected in the text, because site templates often declare the wrong one."""
    if language := language_of(text):
        return language
    declared = (markup.tree.root and markup.tree.root.attributes.get("lang")) or markup.meta.get("content-language", "")
    match = _LANGUAGE_TAG.match(declared.strip().lower())
    return match[0] if match else None
