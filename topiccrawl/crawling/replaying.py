"""Scores the near misses again when the scorer has changed, and replays those that now pass, with no request."""

import logging
from itertools import islice

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.judging import Judge
from topiccrawl.crawling.leases import Leases
from topiccrawl.crawling.visit import FetchResult, Stage, Visit
from topiccrawl.frontier.protocol import Lease
from topiccrawl.judging.fate import decide_fate
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.reading import Reading
from topiccrawl.records import Page, Place, Role, Verdict
from topiccrawl.relevance.scorers import ScorerError
from topiccrawl.store.near_misses import page_in
from topiccrawl.urls import host_of

logger = logging.getLogger(__name__)

SLICE = 16  # near misses scored in one step of the run, which takes some milliseconds
# The pages fetched must grow by this factor and this number from one scan to the next. So all scans together score
# each page a few times, however long the crawl is.
GROWTH, LEAST_PAGES = 1.5, 20


class Replayer:
    """A scan scores all near misses, a slice at each step. Each that passes becomes a visit with its response."""

    def __init__(self, context: Context, *, leases: Leases, judge: Judge) -> None:
        self._context = context
        self._store = context.backend.near_misses
        self._leases = leases
        self._judge = judge
        self._cursor: int | None = None  # None between scans
        self._scanned_revision: int | None = None
        self._next_scan_at = 0.0  # in pages fetched by this run
        self._passed: dict[str, bool] = {}  # URLs to replay, and whether each is a further page of an article
        self._replayed: set[str] = set()  # one that stays off-topic is not tried again in this run
        self._had_visits = False

    def has_work_left(self) -> bool:
        """Asked when the run has nothing else to do. It starts a last scan if the scorer has changed."""
        self._begin_scan_if_stale()
        return self._cursor is not None or bool(self._passed) or self._had_visits

    async def step(self) -> list[Visit]:
        """Scores a slice if a scan is due, and returns the visits to replay."""
        if self._context.counts["fetched"] >= self._next_scan_at:
            self._begin_scan_if_stale()
        if self._cursor is not None:
            await self._score_slice(self._cursor)
        urls = list(islice(self._passed, max(self._leases.room, 0))) if self._passed else []
        visits = [visit for url in urls if (visit := await self._open(url, is_part=self._passed.pop(url)))]
        # A replay that ends during this step may add links that the run's status does not show yet.
        if visits or self._had_visits:
            self._had_visits = any(visit.replay for visit in self._leases.at(tuple(Stage)))
        return visits

    async def report(self, visit: Visit, result: FetchResult) -> None:
        """Judges a replayed page. Its further pages follow it, if they are near misses too."""
        visit.result = result
        if isinstance(result.content, FetchFailure):
            await self._leases.finish(visit, result.content.reason, result.content.detail)
            return
        assert isinstance(result.content, Reading)
        page = result.content.page
        await self._judge.judge(visit, page)
        if visit.on_topic:
            self._passed |= {link.url: True for link in page.links if link.place is Place.PART}

    def _begin_scan_if_stale(self) -> None:
        is_on = self._context.rules.near_misses > 0 and self._judge.topic is not None
        if is_on and self._cursor is None and self._scanned_revision != self._judge.revision:
            # A page that is being judged may have an older score, and be saved after the scan has passed its place.
            is_whole = not any(visit.verdict for visit in self._leases.at((Stage.JUDGING, Stage.ENDED)))
            self._cursor, self._scanned_revision = 0, self._judge.revision if is_whole else None
            self._next_scan_at = self._context.counts["fetched"] * GROWTH + LEAST_PAGES
            self._context.changed.set()

    async def _score_slice(self, cursor: int) -> None:
        cursor, pages = await self._store.scan(cursor, SLICE)
        scores, standard = {}, self._judge.standard
        for url, page in ((url, page_in(saved)) for url, saved in pages.items()):
            if verdict := self._verdict(page):
                scores[url] = verdict.score
                if decide_fate(page, verdict, standard).on_topic:
                    self._passed.setdefault(url, False)
        if scores:
            await self._store.set_scores(scores)
        self._cursor = cursor or None
        self._context.changed.set()

    def _verdict(self, page: Page) -> Verdict | None:
        try:
            return self._judge.verdict(page)
        except ScorerError as error:
            logger.error("%s", error, exc_info=error.__cause__)
            return None

    async def _open(self, url: str, *, is_part: bool) -> Visit | None:
        is_new = url not in self._replayed and not self._leases.get(url)
        if is_new and (replay := await self._store.claim(url)):
            self._replayed.add(url)
            entry = replay.entry._replace(reason=None, revisit="", role=Role.PART if is_part else replay.entry.role)
            visit = self._leases.open(Lease(entry=entry, host=host_of(url), attempts=0, host_failures=0, repeat=True))
            visit.stage, visit.replay, visit.fetched_at = Stage.JUDGING, replay, replay.fetched_at
            return visit
        if is_new and await self._store.is_claimed(url):
            self._passed[url] = is_part  # the worker that has it may die, so it is asked for again
        else:
            self._context.changed.set()
        return None
