"""Keeps the job's estimate of its coverage up to date, and says when `until_found` is reached."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from topiccrawl.crawling.context import Context
from topiccrawl.job import Coverage, JobState
from topiccrawl.options import Keep, Options, Strategy
from topiccrawl.relevance.coverage import estimate
from topiccrawl.store.coverage import read_evidence
from topiccrawl.store.database import snapshot
from topiccrawl.store.job_state import read_job
from topiccrawl.watching.status import count_kept

FEWEST_REQUESTS = 20  # between two estimates
GROWTH, GROWTH_UNTIL_FOUND = 0.3, 0.1  # of the requests, between two estimates. Each reads every known URL
FEWEST_DOCUMENTS = 3


class CoverageMeter:
    """It needs the crawl's file. On Redis, a worker with `db` measures, and the others follow."""

    def __init__(self, context: Context) -> None:
        self.coverage: Coverage | None = None
        self._context = context
        self._measured_at = 0

    @property
    def is_reached(self) -> bool:
        """Whether the share that the user asked for is surely found. A refresh has other work."""
        wanted, coverage = self._context.options.until_found, self.coverage
        return bool(wanted and coverage and coverage.low >= wanted and not self._context.refreshing)

    def is_due(self, spent: int) -> bool:
        growth = GROWTH_UNTIL_FOUND if self._context.options.until_found else GROWTH
        return spent >= self._measured_at + max(FEWEST_REQUESTS, growth * self._measured_at)

    async def measure(self, spent: int) -> None:
        """Estimates by what has been committed."""
        context, self._measured_at = self._context, spent
        if (file := context.file) and not context.refreshing:
            self.coverage = coverage_of(file, context.options)
            await context.backend.job.update(JobState(coverage=self.coverage))


def coverage_of(file: Path, options: Options) -> Coverage | None:
    """None while nothing is kept, or too little is read."""
    with snapshot(file) as connection:
        evidence, kept = read_evidence(connection), count_kept(connection)
        profile = read_job(connection).profile
    waiting = round(len(evidence.waiting) * evidence.weight)
    if not (kept and len(evidence.scores)) or (waiting and len(evidence.scores) < FEWEST_DOCUMENTS):
        return None
    if options.keep is Keep.ALL:
        evidence = replace(evidence, scores=np.ones_like(evidence.scores))
    if options.strategy is not Strategy.BEST or options.keep is Keep.ALL:
        evidence = replace(evidence, is_ranked=False)
    counts, is_open = estimate(evidence), options.scope == "web" and waiting > 0
    low, share, high = (round(each, 2) for each in counts.shares())
    requests = min(waiting, max(options.max_pages, 100))
    more = round(kept * counts.gain(requests))
    # If hardly a page says the keywords, the links' chances are guesses.
    is_blind = (
        waiting > 0 and profile is not None and profile.strong < FEWEST_DOCUMENTS and options.keep is not Keep.ALL
    )
    return Coverage(
        share=share, low=0.0 if is_open or is_blind else low, high=high, requests=requests, more=more, is_open=is_open
    )
