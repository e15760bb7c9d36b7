"""Says why a run stopped, and what the user can do about it."""

from collections.abc import Mapping
from itertools import islice

from topiccrawl.errors import Code, CrawlError, Message
from topiccrawl.frontier.protocol import QueueStatus
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.politeness import PolitenessPolicy
from topiccrawl.policy.refusals import is_refusal

LISTED = 5


def failure(
    status: QueueStatus, politeness: PolitenessPolicy, seeds: Mapping[str, FetchFailure], budget: int
) -> CrawlError | None:
    """What went wrong with a run that has no more work, if anything did. `seeds` holds why each seed gave no page."""
    if not status.has_pages and (politeness.set_aside or not _out_of_budget(status, budget)):
        failures = {**seeds, **politeness.set_aside}
        causes = _listed(failures) or "`topiccrawl why` gives each one's cause"
        return _error(f"no seed could be fetched: {causes}", Code.NO_SEED_FETCHED, failures)
    refused = any(map(is_refusal, politeness.set_aside.values()))  # then the network works
    if politeness.outage or (politeness.all_failing and not refused):
        return _error(
            f"every host is failing ({politeness.last_failure}). Check the network; "
            "the URLs wait for the next run of the same command",
            Code.NETWORK,
            politeness.set_aside,
        )
    return None


def failed_refresh(hosts: Mapping[str, FetchFailure]) -> CrawlError:
    """The error of a refresh that got no page from these hosts, nor from any other."""
    text = f"the refresh was refused or failed throughout, so what is new is not known: {_listed(hosts)}"
    return _error(text, Code.REFRESH_FAILED, hosts)


def why_over(status: QueueStatus, failing: Mapping[str, FetchFailure], budget: int, *, refresh: bool = False) -> str:
    """Why a run that did not fail has no more work."""
    if refresh and _out_of_budget(status, budget):
        return f"the budget of {budget} pages is spent. The next refresh goes on in turn; a higher max_pages reads more"
    if _out_of_budget(status, budget):
        return f"the budget of {budget} pages is spent, with {status.waiting} URLs waiting; a higher max_pages goes on"
    if failing:
        return f"only hosts that fail or refuse are left, and their URLs wait for the next run: {_listed(failing)}"
    if refresh:
        return "the refresh is complete. Links that were waiting before it are left for a run without refresh"
    return "no URL is left within the scope, depth and tunnel"


def found_enough(share: float, status: QueueStatus) -> str:
    """Why a run has stopped at `until_found`."""
    return f"at least {share:.0%} of the subject is found, with {status.waiting} URLs waiting; until_found=none goes on"


def _error(text: str, code: Code, failures: Mapping[str, FetchFailure]) -> CrawlError:
    first = [(name, failure.reason, failure.status) for name, failure in islice(failures.items(), LISTED)]
    return CrawlError(Message(text, code, failures=first))


def _out_of_budget(status: QueueStatus, budget: int) -> bool:
    return status.waiting > 0 and 0 < budget <= status.spent


def _listed(causes: Mapping[str, object]) -> str:
    first = "; ".join(f"{name} ({cause})" for name, cause in islice(causes.items(), LISTED))
    return first if len(causes) <= LISTED else f"{first}; and {len(causes) - LISTED} more"
