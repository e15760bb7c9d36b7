"""Which URLs a crawl may follow: its scope, its filters, action URLs, its depth and its tunnel."""

import math
import re
from collections.abc import Iterable

from topiccrawl.options import NAMED_SCOPES, Options, SiteSearch
from topiccrawl.policy.actions import acts
from topiccrawl.policy.useless import is_useless
from topiccrawl.records import SOURCE_ROLES, Entry, Reason, Role
from topiccrawl.text.keywords import parse_keywords
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import host_of, site_of

MAX_REDIRECTS = 10
GIVEN = frozenset({Role.SEED, Role.EXAMPLE, Role.HIT})
# A URL skipped for one of these is judged again when a better path to it appears, or the limits change.
LIMITS = frozenset(
    {Reason.OUT_OF_SCOPE, Reason.DENIED, Reason.TOO_DEEP, Reason.TUNNEL, Reason.TOO_MANY_REDIRECTS, Reason.USELESS}
)


class Scope:
    """The limits of one crawl."""

    def __init__(self, options: Options, hosts: Iterable[str] = (), depth_limit: int = 0) -> None:
        """`hosts` are in scope beside the seeds' own. `depth_limit` is Scrapy's setting, where 0 is no limit."""
        self._options = options
        self._max_depth = min(math.inf if options.max_depth is None else options.max_depth, depth_limit or math.inf)
        self._allow = re.compile(options.allow) if options.allow else None
        self._deny = re.compile(options.deny) if options.deny else None
        self._domains = () if options.scope in NAMED_SCOPES else tuple(f".{d}" for d in options.scope.split(","))
        self._typed = frozenset(options.seed + options.examples)
        self._homes: set[str] = set()
        self.widen([*map(host_of, options.seed or options.examples), *hosts])

    def widen(self, hosts: Iterable[str]) -> None:
        """Takes in the hosts of seeds, or of their redirects' targets."""
        if self._options.scope != "web":
            self._homes.update(map(self._home_of, hosts))

    def covers(self, url: str) -> bool:
        """Whether the URL's host is in scope."""
        if self._options.scope == "web":
            return True
        host = host_of(url)
        return self._home_of(host) in self._homes or f".{host}".endswith(self._domains)

    def refusal(self, entry: Entry, *, logged_in: bool = False) -> Reason | None:
        """Why the entry may not be fetched, if it may not."""
        if entry.redirects > MAX_REDIRECTS:
            return Reason.TOO_MANY_REDIRECTS
        if entry.role in (Role.SEED, Role.EXAMPLE):
            return Reason.ACTION if self.acts(entry, logged_in=logged_in) else None
        if not self.covers(entry.url):
            return Reason.OUT_OF_SCOPE
        if self.acts(entry, logged_in=logged_in):
            return Reason.ACTION
        if self._deny and self._deny.search(entry.url):
            return Reason.DENIED
        if entry.role in SOURCE_ROLES:  # `allow` is about the pages that they show
            return Reason.DENIED if entry.role is Role.SEARCH and not self._may_send(entry.anchor) else None
        if self._allow and not self._allow.search(entry.url):
            return Reason.DENIED
        # A site that redirects to a login page may send the crawler back from there.
        if not (self._allow or entry.redirects) and is_useless(entry.url):
            return Reason.USELESS
        if entry.depth > self._max_depth:
            return Reason.TOO_DEEP
        return Reason.TUNNEL if entry.tunnel > self._options.tunnel else None

    def acts(self, entry: Entry, *, logged_in: bool) -> bool:
        """Whether the entry is an action. What the user typed is none, but where it redirects to may be."""
        is_given = entry.role in (Role.SEED, Role.EXAMPLE)
        if is_given and (entry.parent_url is None or entry.url in self._typed):
            return False
        return acts(entry.url, "" if is_given or entry.role in SOURCE_ROLES else entry.anchor, logged_in=logged_in)

    def _may_send(self, anchor: str) -> bool:
        """A query may have been queued before the user forbade it."""
        options = self._options
        excluded = options.exclude and Matcher(parse_keywords(options.exclude)).find(
            normalize(anchor.partition(": ")[2])
        )
        return options.site_search is SiteSearch.AUTO and not excluded

    def _home_of(self, host: str) -> str:
        return site_of(host) if self._options.scope == "site" else host
