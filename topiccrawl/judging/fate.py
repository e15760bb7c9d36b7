"""Decides whether a page that was read is kept. A crawl, a replay, a mark and a rescore all ask here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from topiccrawl.options import Keep, Options
from topiccrawl.records import Kind, Page, Reason, Verdict
from topiccrawl.relevance.topic import Topic


@dataclass(frozen=True, slots=True, kw_only=True)
class Standard:
    """What a crawl's pages are judged by, besides their scores."""

    topic: Topic
    threshold: float
    obeys_robots: bool = True  # noindex and nofollow
    marks: Mapping[str, bool] = field(default_factory=dict)  # the user's verdicts, by URL
    keeps_all: bool = False

    @classmethod
    def of(cls, topic: Topic, options: Options, marks: Mapping[str, bool], *, obeys_robots: bool) -> Self:
        """That of a crawl with these arguments."""
        keeps_all = options.keep is Keep.ALL
        return cls(
            topic=topic, threshold=options.threshold, obeys_robots=obeys_robots, marks=marks, keeps_all=keeps_all
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Fate:
    """What becomes of a page. A list or a noindex page can be on topic and yet not be kept."""

    reason: Reason
    on_topic: bool
    worth: float = 0.0  # what its links learn from: its score, or 1 or 0 by its mark
    follows_links: bool = True


def decide_fate(
    page: Page, verdict: Verdict | None, standard: Standard, *, is_part: bool = False, belongs: bool = False
) -> Fate:
    """The page's fate. The store may still find that a kept page is a copy, or a part of an article.

    `verdict` is None if too little was saved to score it. `is_part` says that an on-topic article's pager led to it.
    `belongs` says that it is kept whatever its score: it is a kept page's file, or a refresh has come back to it.
    """
    is_list, mark = page.kind is Kind.LIST, standard.marks.get(page.url)
    if verdict is None:
        return Fate(reason=Reason.LIST if is_list else Reason.OFF_TOPIC, on_topic=False)
    lacks_required = standard.topic.lacks_required(verdict.terms)
    passes = (standard.keeps_all or verdict.score >= standard.threshold) and (is_list or not lacks_required)
    passes |= belongs and not is_list
    on_topic = not page.feed and ((passes or (is_part and page.series is not None)) if mark is None else mark)
    if page.feed:
        reason = Reason.FEED
    elif is_list and (standard.threshold > 0 or lacks_required or not on_topic):
        reason = Reason.LIST
    elif not on_topic:
        reason = Reason.OFF_TOPIC
    else:
        reason = Reason.NOINDEX if page.noindex and standard.obeys_robots else Reason.KEPT
    return Fate(
        reason=reason,
        on_topic=on_topic,
        worth=verdict.score if mark is None else float(mark),
        follows_links=not (page.nofollow and standard.obeys_robots),
    )
