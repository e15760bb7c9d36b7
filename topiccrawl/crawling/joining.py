"""Keeps a worker that joins a running job from lowering its limits."""

import math
from collections.abc import Callable
from typing import Any

from topiccrawl.errors import ArgumentError
from topiccrawl.options import Archiving, Options

_SCOPES = ("host", "site", "web")  # from narrow to wide


def _scope_is_narrower(new: str, old: str) -> bool:
    if new in _SCOPES and old in _SCOPES:
        return _SCOPES.index(new) < _SCOPES.index(old)
    return new != "web" and not set(new.split(",")) >= set(old.split(","))


def _count_is_lower(new: int, old: int) -> bool:
    return 0 < new < (old or math.inf)


def _pattern_is_another(new: str, old: str) -> bool:
    return new not in ("", old)


# For each limit: whether a new value may let the job fetch or keep less than the old one.
_IS_LOWER: dict[str, Callable[[Any, Any], bool]] = {
    "max_pages": _count_is_lower,
    "max_depth": lambda new, old: new is not None and (old is None or new < old),
    "tunnel": lambda new, old: new < old,
    "threshold": lambda new, old: new > old,
    "scope": _scope_is_narrower,
    "allow": _pattern_is_another,
    "deny": _pattern_is_another,
    "archive": lambda new, old: list(Archiving).index(new) < list(Archiving).index(old),
    "fields": lambda new, old: not new.items() >= old.items(),
    "DEPTH_LIMIT": _count_is_lower,
}


def refuse_lower_limits(own: Options, job: Options, *, own_depth_limit: int, job_depth_limit: int) -> None:
    """Raises ArgumentError for each of a worker's limits that is stricter than the running job's."""
    new, old = dict(own, DEPTH_LIMIT=own_depth_limit), dict(job, DEPTH_LIMIT=job_depth_limit)
    advice = "Leave it out to join. To change it, stop all workers first; a killed one counts for 20 s"
    problems = {
        name: f"the job is running with {name}={'(none)' if old[name] in (None, '') else old[name]}, "
        f"and a worker that joins cannot make that stricter. {advice}"
        for name, is_lower in _IS_LOWER.items()
        if is_lower(new[name], old[name])
    }
    if problems:
        raise ArgumentError(problems)
