"""Finds a run's warnings, and puts each into English, with what to do."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.refusals import warning_kind
from topiccrawl.records import Reason
from topiccrawl.store.run_warnings import RunWarning, WarningKind

NAMED_HOSTS = 5

_OBSTACLES = {
    Reason.NOFOLLOW: WarningKind.NOFOLLOW,
    Reason.ROBOTS: WarningKind.ROBOTS,
    Reason.NOINDEX: WarningKind.NOINDEX,
}
_AGAIN = "The next run tries those URLs again."
_SLOWER = "Run the same command later, with a longer DOWNLOAD_DELAY: it tries those URLs again."
_FEED = "Start from the site's sitemap or feed."
_WORDS = {
    WarningKind.REFUSED: "{hosts} refused the crawler{status}. " + _SLOWER,
    WarningKind.CHALLENGE: "{hosts} refused the crawler with a verification page, which it does not solve. " + _SLOWER,
    WarningKind.LOGIN: "{hosts} refused pages without a login{status}. If you have an account, give your "
    "browser's cookies as cookies_file, or renew those in TOPICCRAWL_HOST_HEADERS. If a browser asks for a password "
    "in a box of its own, give the seed as https://USER:PASSWORD@HOST/, with the address that the browser ends at. "
    + _AGAIN,
    WarningKind.LOGIN_LAPSED: "{hosts} refused pages in spite of cookies_file{status}, so the login may have lapsed. "
    "Log in again, export the cookies anew, and run the same command: it tries those URLs again.",
    WarningKind.MAINTENANCE: "{hosts} answered with a maintenance notice. " + _AGAIN,
    WarningKind.SERVER_ERRORS: "{hosts} kept answering with server errors{status}. " + _AGAIN,
    WarningKind.UNREACHABLE: "{hosts} could not be reached. Check the addresses and the network. " + _AGAIN,
    WarningKind.CRAWL_DELAY: "{hosts} asked for a Crawl-delay of over ten minutes, which is not waited for.",
    WarningKind.NEEDS_JAVASCRIPT: "Pages that need JavaScript, and had no browser: {count}. Install Chromium, Chrome "
    "or Edge, and `pip install 'topiccrawl[browser]'`. The next run that has them takes those pages up, unless "
    "TOPICCRAWL_BROWSER is none, or render is never.",
    WarningKind.RENDERING_FAILED: "Pages that need JavaScript, and could not be rendered: {count}. `topiccrawl why` "
    "gives each one's cause. " + _AGAIN,
    WarningKind.POOR_TOPIC: "The topic was inferred from a general home page, so it is a poor guess. Give keywords.",
    WarningKind.NOFOLLOW: "Links that were not followed, because their page says nofollow: {count}. "
    "Give the pages that you want as seeds.",
    WarningKind.ROBOTS: "URLs that robots.txt forbids: {count}. Try another site, or ask this one's owner.",
    WarningKind.NOINDEX: "Pages that ask not to be indexed (noindex), and so are not kept: {count}.",
    WarningKind.ONLY_LISTS: "Only lists were found, and no article. A script (JavaScript) may fill in their items, "
    "or the items may be out of scope or past the budget. " + _FEED,
    WarningKind.OFF_TOPIC: "No page was on topic. Try other keywords, a seed nearer the topic, or a lower threshold.",
}


def host_warnings(hosts: Mapping[str, FetchFailure]) -> list[RunWarning]:
    """One warning for each way in which these hosts fail."""
    by_kind: defaultdict[WarningKind, list[str]] = defaultdict(list)
    for host, failure in hosts.items():
        by_kind[warning_kind(failure)].append(host)
    return [
        RunWarning(kind=kind, count=len(names), hosts=tuple(names[:NAMED_HOSTS]), status=hosts[names[0]].status)
        for kind, names in by_kind.items()
    ]


def rendering_warnings(counts: Counter[str]) -> list[RunWarning]:
    """The warnings about pages that needed a browser, in a run with these counts."""
    met = {WarningKind.NEEDS_JAVASCRIPT: counts["no_browser"], WarningKind.RENDERING_FAILED: counts["render_failures"]}
    return [RunWarning(kind=kind, count=count) for kind, count in met.items() if count]


def why_nothing_kept(counts: Counter[str], refused: Mapping[str, FetchFailure]) -> list[RunWarning]:
    """What stood in the way of a run with these counts. The keywords are blamed only if nothing was more in the way."""
    warnings = host_warnings(refused) + rendering_warnings(counts)
    met = {kind: counts[f"reason/{reason}"] for reason, kind in _OBSTACLES.items()}
    off_topic, lists = counts[f"reason/{Reason.OFF_TOPIC}"], counts[f"reason/{Reason.LIST}"]
    warnings += [RunWarning(kind=kind, count=count) for kind, count in met.items() if count and count >= off_topic]
    if not warnings and off_topic:
        return [RunWarning(kind=WarningKind.OFF_TOPIC, count=off_topic)]
    return warnings or ([RunWarning(kind=WarningKind.ONLY_LISTS, count=lists)] if lists else [])


def with_lapsed_logins(warnings: list[RunWarning], hosts: Mapping[str, FetchFailure]) -> list[RunWarning]:
    """Adds the warning about hosts that did not accept their cookies. They need no advice to give some."""
    if not hosts:
        return warnings
    status, names = next(iter(hosts.values())).status, tuple(hosts)[:NAMED_HOSTS]
    lapsed = RunWarning(kind=WarningKind.LOGIN_LAPSED, count=len(hosts), hosts=names, status=status)
    return [lapsed, *(w for w in warnings if w.kind is not WarningKind.LOGIN or not hosts.keys() >= set(w.hosts))]


def warning_in_words(warning: RunWarning) -> str:
    """What happened, and what the user can do."""
    more = warning.count - len(warning.hosts)
    return _WORDS[warning.kind].format(
        hosts=", ".join(warning.hosts) + (f" and {more:,} more" if more else ""),
        status=f" (HTTP {warning.status})" if warning.status else "",
        count=f"{warning.count:,}",
    )
