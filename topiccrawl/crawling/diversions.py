"""Tells a redirect that moves a page from one that diverts the crawler to a login, verification or maintenance page."""

from dataclasses import dataclass, field

from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.refusals import destination_of, refusal_by_redirect
from topiccrawl.records import Reason

TRIAL_REDIRECTS = 2  # to a URL that looks like a login; single sign-on may send the crawler straight back
REMEMBERED = 10_000  # destinations, and sources of one destination
_UNAVAILABLE = 503


@dataclass(slots=True)
class _Destination:
    """Where redirects lead, whichever page it is told to return to."""

    sources: list[str] = field(default_factory=list)
    refusal: FetchFailure | None = None  # what it turned out to be


class Diversions:
    """What one run has learned of the places that it was redirected to."""

    def __init__(self) -> None:
        self._destinations: dict[str, _Destination] = {}
        self._on_trial: dict[str, str] = {}  # URLs that were sent to what looks like a login, and where
        self._sends_back: set[str] = set()

    def before_page(self, url: str) -> None:
        """Notes a response for a URL. If that was sent to a login before, the login has sent the crawler back."""
        if destination := self._on_trial.pop(url, None):
            self._sends_back.add(destination)

    def is_on_trial(self, url: str) -> bool:
        """Whether the URL was sent to what looks like a login, and has not come back."""
        return url in self._on_trial

    def after_redirect(self, url: str, target: str) -> FetchFailure | None:
        """The refusal that a redirect amounts to. None if it is to be followed."""
        name = destination_of(target)
        if len(self._destinations) >= REMEMBERED:
            del self._destinations[next(iter(self._destinations))]
        destination = self._destinations[name] = self._destinations.pop(name, _Destination())
        if destination.refusal:
            return destination.refusal
        if suspected := refusal_by_redirect(url, target):
            if name not in self._sends_back and len(destination.sources) >= TRIAL_REDIRECTS:
                return suspected
            self._on_trial[url] = name
        if len(destination.sources) < REMEMBERED:
            destination.sources.append(url)
        return None

    def after_failure(self, url: str, failure: FetchFailure) -> list[str]:
        """If the URL gave a notice and no page, returns the URLs whose redirects have led to it."""
        if failure.reason is not Reason.REFUSED and failure.status != _UNAVAILABLE:
            return []
        diverted, ends = [], [url]
        while ends:
            if destination := self._destinations.get(destination_of(ends.pop())):
                sources, destination.sources, destination.refusal = destination.sources, [], failure
                diverted += sources
                ends += sources
        return diverted
