"""Judges the previews of links as pages are judged, and again whenever the scorer has learned more."""

import asyncio
import heapq
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from topiccrawl.crawling.link_order import LinkOrder
from topiccrawl.ranking.evidence import MOST_EXCERPT_TRUST, PreviewScore
from topiccrawl.records import Extent, Kind, Link, Page, Place, Preview, Verdict
from topiccrawl.relevance.default import Analysis
from topiccrawl.relevance.keywords import log_odds_of
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.relevance.scorers import ScorerError
from topiccrawl.relevance.scoring import Scoring

logger = logging.getLogger(__name__)

MOST_HELD = 10_000  # previews that can be judged again, at about 4 kB each. The others keep their last score
SLICE = 50  # previews between two turns of the event loop
LEAST_CHANGE = 0.2  # in log-odds, for a link to be ranked again
HALF_TRUSTED_BYTES = 200  # of an excerpt
FIRST_ANCHORS, ANCHORS_A_PAGE, MOST_ANCHORS = 1500, 4, 250  # whose meaning is read: at the start, more, of one page
HEADLINE_BYTES, PROMISING = 12, -0.3  # the least size of such an anchor, and its least log odds
FOREIGN_TRUST = 0.6  # of an anchor in another script than the keywords, of which the ranker knows nothing else
_OF_HEADLINES = frozenset(Place) - {Place.NAVIGATION, Place.PAGER, Place.SCRIPT, Place.FEED}
TRUST = {
    Extent.TITLE: 0.3,
    Extent.SNIPPET: 0.4,
    Extent.WORDS: 0.6,
    Extent.EXCERPT: MOST_EXCERPT_TRUST,
    Extent.WHOLE: 0.95,
}


@dataclass(slots=True)
class _Held:
    prepared: Analysis | Verdict
    score: PreviewScore


class Previews:
    """The previews that this process has seen, of URLs that still wait."""

    def __init__(self, scorer: Scoring, order: LinkOrder) -> None:
        self._scorer = scorer
        self._order = order
        self._held: dict[str, _Held] = {}
        self._read_anchors: LRUCache[str, bool] = LRUCache(MOST_HELD)
        self._anchors_left = FIRST_ANCHORS

    @property
    def reads_anchors(self) -> bool:
        return self._scorer.reads_meaning

    async def read(self, previews: Sequence[Preview]) -> int:
        """Takes in those that show more of their page than is known. Returns how many the scorer has learned from."""
        taught, analysed = 0, []
        for count, (url, title, text, extent, tags, _) in enumerate(previews, 1):
            trust, held = _trust(text, extent), self._held.get(url)
            if held and held.score.trust >= trust:
                continue
            page = Page(url, Kind.DOCUMENT, title, text or title, tags=tags)
            teaches = extent in (Extent.EXCERPT, Extent.WHOLE)  # a snippet is chosen for the query's words
            try:
                prepared = self._scorer.prepare(page, observe=teaches)
            except ScorerError as error:
                logger.error("%s", error, exc_info=error.__cause__)
                break
            self._scorer.count(url)
            if extent is Extent.WHOLE and not self._scorer.has_required(page):
                prepared = Verdict(0.0)
            self._held[url] = _Held(prepared, PreviewScore(math.nan, trust))
            taught += teaches
            if self._scorer.reads_meaning and isinstance(prepared, Analysis):  # a snippet has the query's meaning
                analysed.append((page if teaches else replace(page, text=title), prepared, self._held[url]))
            if count % SLICE == 0:
                await asyncio.sleep(0)
        if analysed:
            pages, analyses, records = zip(*analysed, strict=True)
            for record, analysis in zip(records, await self._scorer.with_meanings(pages, analyses), strict=True):
                record.prepared = analysis
        return taught

    async def anchor_scores(self, links: Sequence[Link], lessons: Lessons) -> dict[str, PreviewScore]:
        """The scores of headlines whose meaning promises the subject. Each page pays for a few, so the pace holds."""
        if not self.reads_anchors:
            return {}
        self._anchors_left += ANCHORS_A_PAGE
        new = (link for link in links if not link.preview and link.url not in self._read_anchors)
        headlines = [
            link for link in new if link.place in _OF_HEADLINES and len(link.anchor.encode()) >= HEADLINE_BYTES
        ]
        headlines = headlines[: min(self._anchors_left, MOST_ANCHORS)]
        self._anchors_left -= len(headlines)
        self._read_anchors.update((link.url, True) for link in headlines)
        pages = [Page(link.url, Kind.DOCUMENT, link.anchor, link.anchor) for link in headlines]
        analyses = [each for page in pages if isinstance(each := self._scorer.prepare(page, observe=False), Analysis)]
        scores = {}
        for page, analysis in zip(pages, await self._scorer.with_meanings(pages, analyses), strict=True):
            trust = FOREIGN_TRUST if analysis.sense and analysis.sense.is_foreign else TRUST[Extent.TITLE]
            score = self._score(_Held(analysis, PreviewScore(math.nan, trust)), lessons)
            if score.log_odds > PROMISING and not analysis.mentions.strength:  # the ranker knows of keywords already
                scores[page.url] = score
        return scores

    def scores(self, previews: Sequence[Preview], lessons: Lessons) -> dict[str, PreviewScore]:
        """The scores of previews that were read."""
        scores = {}
        for url in (preview.url for preview in previews if preview.url in self._held):
            scores[url] = self._held[url].score = self._score(self._held[url], lessons)
        if len(self._held) > MOST_HELD:
            self._held = dict(heapq.nlargest(MOST_HELD * 3 // 4, self._held.items(), lambda item: item[1].score))
        return scores

    async def judge_again(self, lessons: Lessons) -> None:
        """Ranks the links whose previews the scorer now judges differently."""
        changed = {}
        for url, held in self._held.items():
            if abs((score := self._score(held, lessons)).log_odds - held.score.log_odds) >= LEAST_CHANGE:
                changed[url] = held.score = score
        for url in await self._order.replace_previews(changed) if changed else ():
            self._held.pop(url, None)

    def _score(self, held: _Held, lessons: Lessons) -> PreviewScore:
        verdict = self._scorer.score_prepared(held.prepared)
        if isinstance(held.prepared, Analysis):
            verdict = lessons.corrected(verdict, held.prepared.hashes)
        return PreviewScore(log_odds_of(verdict.score), held.score.trust)


def _trust(text: str, extent: Extent) -> float:
    if extent is not Extent.EXCERPT:
        return TRUST[extent]
    size = len(text.encode(errors="replace"))
    return max(TRUST[extent] * size / (size + HALF_TRUSTED_BYTES), TRUST[Extent.TITLE])
