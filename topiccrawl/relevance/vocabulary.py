"""Selects the text and the words that show the subject of a page."""

from functools import cache
from importlib.resources import files

from topiccrawl.records import TITLE_ANCHOR_BYTES, Kind, Page, Place
from topiccrawl.text.tokens import stem
from topiccrawl.text.words import segment

MOST_CHARACTERS = 50_000  # per page: more text takes longer and does not change the subject
FEWEST_LINKS = 8  # a list with fewer links outside its menus is mostly menu; a script may load its rows
FEWEST_HEADLINES = 3  # but if this many of those links are as long as titles, they are the list's rows


def judged_text(page: Page) -> str:
    """Returns the text to score: a document's main text, or a list's anchors.

    A list's navigation anchors are included only if it has no rows.
    """
    if page.kind is not Kind.LIST:
        return page.text[:MOST_CHARACTERS]
    links = [link for link in page.links if link.place is not Place.NAVIGATION]
    headlines = (len(link.anchor.encode(errors="replace")) >= TITLE_ANCHOR_BYTES for link in links)
    if len(links) < FEWEST_LINKS and sum(headlines) < FEWEST_HEADLINES:
        links = list(page.links)
    return "\n".join([link.anchor for link in links])[:MOST_CHARACTERS]


def content_words(normalized: str) -> list[str]:
    """Returns the words of a text, without single characters, numbers and stop words."""
    common = _common_stems()
    return [word for word in segment(normalized) if len(word) > 1 and not word.isdigit() and stem(word) not in common]


def common_words() -> list[str]:
    """Returns the words that say nothing of a page's subject."""
    lines = files(__package__).joinpath("common_words.txt").read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


@cache
def _common_stems() -> frozenset[str]:
    return frozenset(map(stem, common_words()))
