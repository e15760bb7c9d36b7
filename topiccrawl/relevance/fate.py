"""Decides whether a page that was read is kept. The crawl and `rescore` both ask here."""

from dataclasses import dataclass

from topiccrawl.records import Reason


@dataclass(frozen=True, slots=True, kw_only=True)
class PageFacts:
    """All that a page's fate depends on."""

    score: float
    is_list: bool = False
    is_feed: bool = False  # or a sitemap
    noindex: bool = False  # it asks not to be indexed, and the crawl obeys that
    lacks_required: bool = False  # the topic has required terms, and the page has none
    continues_article: bool = False  # it is a further page of an article that is on topic
    mark: bool | None = None  # the user's verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Fate:
    """What becomes of a page. A list or a noindex page can be on topic and yet not be kept."""

    reason: Reason
    on_topic: bool


def decide_fate(facts: PageFacts, threshold: float) -> Fate:
    """The page's fate. The store may still find that a kept page is a near-duplicate, or a part of an article."""
    passes = facts.score >= threshold and (facts.is_list or not facts.lacks_required)
    on_topic = not facts.is_feed and ((passes or facts.continues_article) if facts.mark is None else facts.mark)
    if facts.is_feed:
        reason = Reason.FEED
    elif facts.is_list and (threshold > 0 or facts.lacks_required or not on_topic):
        reason = Reason.LIST
    elif not on_topic:
        reason = Reason.OFF_TOPIC
    else:
        reason = Reason.NOINDEX if facts.noindex else Reason.KEPT
    return Fate(reason=reason, on_topic=on_topic)
