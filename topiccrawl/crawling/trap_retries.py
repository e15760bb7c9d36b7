"""Tries again the URLs that were skipped as part of a trap, because that is only a guess."""

from collections import Counter
from collections.abc import AsyncIterator

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.job import JobState
from topiccrawl.policy.traps import RETRIES, STALE_COUNT, pattern_of
from topiccrawl.records import Entry, Reason


class TrapRetries:
    """Revives a few skipped URLs of each stale pattern when a run begins, and all of one that brings new text again."""

    def __init__(self, context: Context, enqueuer: Enqueuer) -> None:
        self.probes: set[str] = set()  # URLs that this run fetches, however stale their pattern is
        self._context = context
        self._enqueuer = enqueuer
        self._has_traps = False
        self._looked_at: int | None = None  # the pages spent at the last look for patterns that have recovered

    async def begin(self, state: JobState) -> None:
        """Revives what earlier runs have skipped. The job's flag spares a crawl without traps the search for them."""
        if not state.trapped:
            return
        probed: Counter[str] = Counter()
        async for entries, stale in self._skipped():
            self._has_traps = True
            for entry in entries:
                if (pattern := pattern_of(entry.url)) in stale and probed[pattern] < RETRIES:
                    probed[pattern] += 1
                    self.probes.add(entry.url)
            await self._enqueuer.revive([e for e in entries if e.url in self.probes or pattern_of(e.url) not in stale])
        if not (self._has_traps or self._context.shared):  # another worker may have just found one
            await self._context.backend.job.update(JobState(trapped=False))

    async def note(self) -> None:
        """Stores that this run has skipped a URL as a trap, if it has."""
        if not self._has_traps and self._context.counts[f"reason/{Reason.TRAP}"]:
            self._has_traps = True
            await self._context.backend.job.update(JobState(trapped=True))

    async def revive_recovered(self, spent: int) -> bool:
        """Revives the URLs whose own pattern and whose parent's are not stale now. Says whether there were any."""
        await self.note()
        options = self._context.options
        if not self._has_traps or options.refresh or 0 < options.max_pages <= spent or spent == self._looked_at:
            return False
        self._looked_at, found = spent, False
        async for entries, stale in self._skipped():
            if recovered := [entry for entry in entries if stale.isdisjoint(_patterns(entry))]:
                found = True
                await self._enqueuer.revive(recovered)
        return found

    async def _skipped(self) -> AsyncIterator[tuple[list[Entry], set[str]]]:
        """The URLs that are skipped as a trap, in batches, each with those of its patterns that are stale."""
        backend = self._context.backend
        async for batch in backend.frontier.unfetched():
            if entries := [entry for entry in batch if entry.reason is Reason.TRAP]:
                counts = await backend.counters.stale_counts({pattern for e in entries for pattern in _patterns(e)})
                yield entries, {pattern for pattern, count in counts.items() if count >= STALE_COUNT}


def _patterns(entry: Entry) -> set[str]:
    return {pattern_of(entry.url), pattern_of(entry.parent_url or entry.url)}
