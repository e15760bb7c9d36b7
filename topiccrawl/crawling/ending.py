"""Says why a run stopped, and what the user can do about it."""

from collections.abc import Mapping
from itertools import islice

from topiccrawl.crawling.manners import Manners
from topiccrawl.errors import CrawlError
from topiccrawl.frontier.protocol import Backlog

LISTED = 5


def failure(backlog: Backlog, manners: Manners, seeds: Mapping[str, str]) -> CrawlError | None:
    """What went wrong with a run that has no more work, if anything did. `seeds` holds each one's trouble."""
    if not backlog.answered and (seeds or manners.set_aside):
        return CrawlError(f"no seed could be fetched: {_listed(seeds or manners.set_aside)}")
    if manners.outage or manners.all_failing:
        return CrawlError(
            f"every host is failing ({manners.last_trouble}). Check the network; "
            "the URLs wait for the next run of the same command"
        )
    return None


def why_over(backlog: Backlog, manners: Manners, budget: int) -> str:
    """Why a run with no more work has none."""
    if backlog.waiting and 0 < budget <= backlog.spent:
        return (
            f"the budget of {budget} pages is spent, with {backlog.waiting} URLs waiting; "
            f"to go on, run it again with a higher max_pages, such as max_pages={2 * budget}"
        )
    if manners.set_aside:
        return f"only failing hosts are left, and their URLs wait for the next run: {_listed(manners.set_aside)}"
    return "no URL is left within the scope, depth and tunnel"


def _listed(causes: Mapping[str, object]) -> str:
    first = "; ".join(f"{name} ({cause})" for name, cause in islice(causes.items(), LISTED))
    return first if len(causes) <= LISTED else f"{first}; and {len(causes) - LISTED} more"
