"""Decides which off-topic documents are saved as near misses, and keeps them within their bound."""

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.visit import Visit
from topiccrawl.records import Kind, NearMiss
from topiccrawl.store.near_misses import BYTES_EACH, compress

LEAST_SHARE = 0.2  # of the threshold; a page that scores less has next to nothing of the topic
LARGEST_BODY = 4 * 1024 * 1024  # compressing more would hold up the crawl for over a tenth of a second


class NearMissSaver:
    """Makes the near miss that is stored with an off-topic page's outcome."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._most = context.rules.near_misses
        self._may_exceed = self._most > 0  # an earlier run may have had a higher bound

    def near_miss_of(self, visit: Visit) -> NearMiss | None:
        """What is saved of an off-topic page. A further page of an article may yet follow it, whatever its score."""
        page, response, verdict = visit.page, visit.response, visit.verdict
        if not (self._most > 0 and page and response and verdict) or page.kind is not Kind.DOCUMENT:
            return None
        if (page.noindex and self._context.rules.obey_robots) or len(response.body) > LARGEST_BODY:
            return None
        if verdict.score < LEAST_SHARE * self._context.options.threshold and page.part == 1:
            return None
        near_miss = compress(page, response, verdict.score)
        self._may_exceed = True
        return near_miss if near_miss.size <= self._most * BYTES_EACH else None

    async def trim(self) -> None:
        """Deletes the near misses that are past the bound."""
        if self._may_exceed:
            self._may_exceed = False
            await self._context.backend.near_misses.trim(self._most, self._most * BYTES_EACH)
