"""Says why a run stopped, and what the user can do about it."""

from collections.abc import Mapping
from itertools import islice

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.protocol import QueueStatus
from topiccrawl.policy.politeness import PolitenessPolicy

LISTED = 5


def failure(
    backlog: QueueStatus, manners: PolitenessPolicy, seeds: Mapping[str, str], budget: int
) -> CrawlError | None:
    """What went wrong with a run that has no more work, if anything did. `seeds` holds each one's trouble."""
    if not backlog.answered and (manners.set_aside or not _out_of_budget(backlog, budget)):
        causes = _listed({**seeds, **manners.set_aside}) or "`topiccrawl why` gives each one's cause"
        return CrawlError(f"no seed could be fetched: {causes}")
    if manners.outage or manners.all_failing:
        return CrawlError(
            f"every host is failing ({manners.last_trouble}). Check the network; "
            "the URLs wait for the next run of the same command"
        )
    return None


def why_over(backlog: QueueStatus, manners: PolitenessPolicy, budget: int) -> str:
    """Why a run with no more work has none."""
    if _out_of_budget(backlog, budget):
        return (
            f"the budget of {budget} pages is spent, with {backlog.waiting} URLs waiting; "
            f"to go on, run it again with a higher max_pages, such as max_pages={2 * budget}"
        )
    if manners.set_aside:
        return f"only failing hosts are left, and their URLs wait for the next run: {_listed(manners.set_aside)}"
    return "no URL is left within the scope, depth and tunnel"


def _out_of_budget(backlog: QueueStatus, budget: int) -> bool:
    return backlog.waiting > 0 and 0 < budget <= backlog.spent


def _listed(causes: Mapping[str, object]) -> str:
    first = "; ".join(f"{name} ({cause})" for name, cause in islice(causes.items(), LISTED))
    return first if len(causes) <= LISTED else f"{first}; and {len(causes) - LISTED} more"
