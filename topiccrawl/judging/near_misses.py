"""Decides which off-topic documents are saved as near misses."""

from topiccrawl.judging.fate import Standard
from topiccrawl.records import HttpResponse, Kind, NearMiss, Page
from topiccrawl.store.near_misses import compress

LEAST_SHARE = 0.2  # of the threshold; a page that scores less has next to nothing of the topic
LARGEST_BODY = 4 * 1024 * 1024  # compressing more would hold up the crawl for over a tenth of a second


def near_miss_of(page: Page, response: HttpResponse, score: float, standard: Standard) -> NearMiss | None:
    """What is saved of an off-topic page. A further page of an article may yet follow it, whatever its score."""
    if page.kind is not Kind.DOCUMENT or (page.noindex and standard.obeys_robots) or len(response.body) > LARGEST_BODY:
        return None
    return compress(page, response, score) if score >= LEAST_SHARE * standard.threshold or page.part > 1 else None
