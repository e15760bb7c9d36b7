"""Finds a run's warnings."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.refusals import warning_kind
from topiccrawl.records import Reason
from topiccrawl.run_warnings import RunWarning, WarningKind

NAMED_HOSTS = 5

_OBSTACLES = {
    Reason.NOFOLLOW: WarningKind.NOFOLLOW,
    Reason.ROBOTS: WarningKind.ROBOTS,
    Reason.NOINDEX: WarningKind.NOINDEX,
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
    """The warnings about pages that needed a browser or OCR, in a run with these counts."""
    met = {WarningKind.NEEDS_JAVASCRIPT: counts["no_browser"], WarningKind.RENDERING_FAILED: counts["render_failures"]}
    met[WarningKind.SCANNED] = counts[f"reason/{Reason.SCANNED}"]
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


def failed_seeds(statuses: Mapping[str, int | None]) -> list[RunWarning]:
    """The warning about these start URLs, each given with its status."""
    urls, status = tuple(statuses)[:NAMED_HOSTS], next(iter(statuses.values()), None)
    return [RunWarning(kind=WarningKind.SEEDS_FAILED, count=len(statuses), hosts=urls, status=status)] if urls else []


def unchecked(statuses: Mapping[str, int | None], failed_queries: int) -> list[RunWarning]:
    """The warning about the seeds, lists and searches that failed in a refresh, each given with its status."""
    if not (count := len(statuses) + failed_queries):
        return []
    return [RunWarning(kind=WarningKind.UNCHECKED, count=count, status=next(iter(statuses.values()), None))]
