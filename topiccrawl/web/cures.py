"""Chooses the buttons that cure a failure, a warning or a missing page. `crawl` is a crawl's overview."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

from topiccrawl.api.crawl import Phase
from topiccrawl.api.documents import NEVER_SEEN, Case
from topiccrawl.errors import Code, as_message
from topiccrawl.records import Reason, State
from topiccrawl.run_warnings import WarningKind

Overview = Mapping[str, Any]


class Cure(StrEnum):
    """A button. notices.html says where each leads."""

    SEED = "seed"
    BUDGET = "budget"
    RESUME = "resume"
    RETRY = "retry"
    REFRESH = "refresh"
    TOPIC = "topic"
    SCOPE = "scope"
    CORRECT = "correct"
    NEW = "new"
    WHY = "why"


_FAILURES: dict[str, list[Cure]] = {
    Code.NO_SEED_FETCHED: [Cure.RETRY, Cure.SCOPE],
    Code.NO_TOPIC: [Cure.TOPIC, Cure.RETRY],
    Code.REFRESH_FAILED: [Cure.REFRESH],
    Code.KILLED: [Cure.RESUME],
}
_WARNINGS: dict[str, list[Cure]] = {
    WarningKind.LOGIN: [],  # the form for cookies follows
    WarningKind.LOGIN_LAPSED: [],
    WarningKind.UNCHECKED: [Cure.REFRESH],
    WarningKind.SEEDS_FAILED: [Cure.SCOPE],
    WarningKind.CRAWL_DELAY: [Cure.SCOPE],
    WarningKind.POOR_TOPIC: [Cure.TOPIC],
    WarningKind.OFF_TOPIC: [Cure.TOPIC],
    WarningKind.NOFOLLOW: [Cure.WHY],
    WarningKind.ROBOTS: [Cure.NEW],
    WarningKind.NOINDEX: [Cure.NEW],
    WarningKind.ONLY_LISTS: [Cure.BUDGET, Cure.SCOPE],
}
_PAGES: dict[str, list[Cure]] = {
    **{code: [Cure.TOPIC] for code in (Reason.OFF_TOPIC, Case.LACKS_REQUIRED)},
    **{code: [Cure.RESUME] for code in (State.WAITING, State.ACTIVE, Reason.POSTPONED)},
    **{code: [Cure.RETRY] for code in (Reason.NEEDS_JAVASCRIPT, Reason.TRAP)},
    **{code: [Cure.SEED] for code in (NEVER_SEEN, Reason.DENIED, Reason.TOO_DEEP, Case.DEPTH_LIMIT, Reason.TUNNEL)},
    **{code: [Cure.SEED] for code in (Reason.NOFOLLOW, Reason.ACTION, Reason.USELESS, Reason.HTTP_ERROR)},
    Reason.OUT_OF_SCOPE: [Cure.SEED, Cure.SCOPE],
}
_LINKS = (Cure.TOPIC, Cure.SCOPE, Cure.NEW, Cure.WHY)


def failure_cures(crawl: Overview) -> list[Cure]:
    """For a crawl that has failed."""
    cures = [Cure.CORRECT] if crawl["correctable"] else _FAILURES.get(as_message(crawl["stopped"]).code, [Cure.RETRY])
    return _possible(crawl, cures)


def warning_cures(crawl: Overview, kind: str) -> list[Cure]:
    """For a warning. A failure's own buttons come first, so a failed crawl gets no second way to run it."""
    cures = _possible(crawl, _WARNINGS.get(kind, [Cure.RETRY]))
    return [cure for cure in cures if cure in _LINKS or crawl["phase"] is not Phase.FAILED]


def page_cures(crawl: Overview, explanation: str) -> list[Cure]:
    """For the message of an explanation."""
    message = as_message(explanation)
    return _possible(crawl, [Cure.RETRY] if message.values.get("is_retried") else _PAGES.get(message.code, []))


def obstacle_kind(obstacle: str) -> str:
    """The warning whose words fit an overview's `obstacle`."""
    return WarningKind.ONLY_LISTS if obstacle == Reason.LIST else obstacle


def _possible(crawl: Overview, cures: Iterable[Cure]) -> list[Cure]:
    """Leaves out what would do nothing. With the budget spent, only more of it lets a crawl go on."""
    is_spent = 0 < crawl["budget"] <= crawl["spent"]
    possible = []
    for cure in cures:
        if cure in (Cure.RESUME, Cure.RETRY, Cure.BUDGET) and is_spent:
            possible.append(Cure.BUDGET)
        elif cure is not Cure.BUDGET:
            possible.append(cure)
    if crawl["shared"]:
        return [cure for cure in possible if cure in _LINKS]
    return [cure for cure in possible if cure in (*_LINKS, Cure.SEED) or not crawl["running"]]
