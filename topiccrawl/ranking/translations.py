"""Finds the languages that a site is offered in, so that a crawl reads it in one and leaves the others for last."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from topiccrawl.ranking.hashed_statistics import Floats, HashedStatistics, Slots
from topiccrawl.ranking.link_statistics import hashes_of
from topiccrawl.records import Page

CHOICES = 3  # a page that links to another in so many languages is a choice of languages

# ISO 639-1 codes, and the countries' codes that sites use in their place.
_CODES = (
    "ar|bg|bn|ca|cn|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|jp|ko|kr|lt|lv|ms|nb|nl|no|pl|pt|ro|ru|sk|sl|sr"
    "|sv|th|tr|tw|uk|vi|zh"
)
_COUNTRIES = {"cn": "zh-cn", "tw": "zh-tw", "jp": "ja", "kr": "ko"}
_ALSO_WORDS = frozenset(
    {"ar", "ca", "cs", "hi", "hr", "id", "it", "ms", "no", "pl", "uk"}
)  # alone, `/it/` is a subject
_TAG = rf"(?:{_CODES})(?:[-_](?:han[st]|[a-z]{{2}}))?"
_IN_HOST = re.compile(rf"({_TAG})\.(?=[^.]+\.)")
_IN_TARGET = re.compile(
    rf"/({_TAG})(?=[/?]|$)"  # /fr/guide
    rf"|[._-]({_TAG})(?=\.[a-z]{{3,5}}(?:\?|$))"  # guide.fr.html
    rf"|(?<=html)\.({_TAG})(?=\?|$)"  # guide.html.fr
    rf"|(?<=[?&])(?:hl|lang|language|locale)=({_TAG})(?:&|$)"
)
_INDEX_FILE = re.compile(r"index\.\w{3,5}$")
_SCRIPTS = (
    ("ja", re.compile("[\u3040-\u30ff]")),
    ("ko", re.compile("[\uac00-\ud7af]")),
    ("zh", re.compile("[\u4e00-\u9fff]")),
    ("ru", re.compile("[\u0400-\u04ff]")),
    ("en", re.compile("^[ -~]+$")),
)
_USUAL_VARIANTS = ("en", "en-us", "zh", "zh-cn", "zh-hans")


class Version(NamedTuple):
    """A URL, split into its language and the rest."""

    site: str  # the host, without a language
    target: str  # the path and query, without a language
    language: str  # such as `pt-br`, or "" if the URL names none


@lru_cache(maxsize=8192)  # menus repeat, and a link is ranked just after it is observed
def version_of(url: str) -> Version:
    host, _, target = url.lower().partition("//")[2].partition("/")
    target, tag = f"/{target}", ""
    if found := _IN_HOST.match(host):
        host, tag = host[found.end() :], found[1]
    elif found := _IN_TARGET.search(target):
        target, tag = target[: found.start()] + target[found.end() :], "".join(found.groups(""))
    language = _COUNTRIES.get(tag, tag.replace("_", "-"))
    return Version(host.removeprefix("www."), _INDEX_FILE.sub("", target).rstrip("/?&"), language)


class Translations:
    """Decides once for each language of a site whether it comes late.

    The languages of the keywords do not, nor does the one that the crawl was already reading, which may be theirs.
    """

    def __init__(self, keywords: Iterable[str], table: HashedStatistics) -> None:
        self._table = table
        self._wanted = {next((code for code, script in _SCRIPTS if script.search(word)), "") for word in keywords}

    def observe(self, page: Page) -> None:
        """Takes in the languages that the page offers for itself, or for another page."""
        own = version_of(page.url)
        offers: dict[tuple[str, str], set[str]] = defaultdict(set)
        for link in page.links:
            site, target, language = version_of(link.url)
            if language:
                offers[(site, own.target if link.translation else target)].add(language)
        for (site, target), offered in offers.items():
            reading = {own.language} - {""} if site == own.site else set()
            is_own = (site, target) == (own.site, own.target)
            if (is_own or len(offered) >= CHOICES) and (offered | reading) - _ALSO_WORDS:
                self._decide(site, offered, reading)

    def are_late(self, urls: Sequence[str]) -> Floats:
        """For each URL, 1 if it is in a language that comes late, or else 0."""
        if not self._table.count:
            return np.zeros(len(urls), np.float32)
        versions = [version_of(url) for url in urls]
        counts, late = self._table.totals(self._slots([(each.site, each.language) for each in versions]))
        return np.asarray((2 * late > counts) * [bool(each.language) for each in versions], np.float32)

    def _decide(self, site: str, offered: set[str], reading: set[str]) -> None:
        languages = [*reading, *sorted(offered - reading, key=lambda tag: (tag not in _USUAL_VARIANTS, tag))]
        first_variants = {tag[:2]: tag for tag in reversed(languages)}
        spared = reading | {tag for code, tag in first_variants.items() if code in self._wanted}
        slots = self._slots([(site, tag) for tag in languages])
        new = self._table.counts(slots) == 0
        self._table.add_each(slots[new], np.array([tag not in spared for tag in languages], np.float32)[new])

    def _slots(self, keys: Sequence[tuple[str, str]]) -> Slots:
        return self._table.slots(hashes_of([f"{site} {language}" for site, language in keys]))
