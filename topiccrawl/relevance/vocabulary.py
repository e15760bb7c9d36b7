"""The words of a page that can tell its subject."""

from functools import cache
from importlib.resources import files

from topiccrawl.records import TITLE_ANCHOR_BYTES, Kind, Page, Place
from topiccrawl.text.tokens import stem
from topiccrawl.text.words import segment

MOST_CHARACTERS = 50_000  # of one page: more costs time and does not change what it is about
FEWEST_LINKS = 8  # a list with fewer outside its menus is mostly menu: its rows may come by script
FEWEST_HEADLINES = 3  # unless so many of them are as long as titles: then they are its rows


def judged_text(page: Page) -> str:
    """A document's main text, or a list's anchors: those outside its navigation, unless it has no rows."""
    if page.kind is not Kind.LIST:
        return page.text[:MOST_CHARACTERS]
    links = [link for link in page.links if link.place is not Place.NAVIGATION]
    headlines = (len(link.anchor.encode(errors="replace")) >= TITLE_ANCHOR_BYTES for link in links)
    if len(links) < FEWEST_LINKS and sum(headlines) < FEWEST_HEADLINES:
        links = list(page.links)
    return "\n".join([link.anchor for link in links])[:MOST_CHARACTERS]


def content_words(normalized: str) -> list[str]:
    """The words of a text, without single characters, numbers and words that any page might hold."""
    common = _common_stems()
    return [word for word in segment(normalized) if len(word) > 1 and not word.isdigit() and stem(word) not in common]


@cache
def _common_stems() -> frozenset[str]:
    lines = files(__package__).joinpath("common_words.txt").read_text("utf-8").splitlines()
    return frozenset(stem(word) for line in lines if not line.startswith("#") for word in line.split())
