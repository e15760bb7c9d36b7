"""Drives a frontier from a test."""

import asyncio
import inspect

from topiccrawl.frontier.protocol import Politeness
from topiccrawl.records import Entry, Outcome, Reason, State

WIDE = Politeness(limit=8)
NOW = "2026-01-02T03:04:05Z"


class Blocking:
    """A back end whose coroutines, and those of its frontier, job and counters, are called like functions."""

    def __init__(self, runner, backend):
        self.runner, self.backend, self.frontier = runner, backend, backend.frontier

    def __getattr__(self, name):
        parts = (self.backend, self.frontier, self.backend.job, self.backend.counters)
        method = next(getattr(part, name) for part in parts if hasattr(part, name))

        async def call(*args, **kwargs):
            result = method(*args, **kwargs)
            return [batch async for batch in result] if inspect.isasyncgen(result) else await result

        return lambda *args, **kwargs: self.runner.run(call(*args, **kwargs))

    def put_urls(self, **priorities):
        self.add([Entry(url(name), priority=priority) for name, priority in priorities.items()])

    def end(self, lease, reason=Reason.OFF_TOPIC, state=State.DONE, politeness=WIDE):
        self.release(lease, politeness)
        fetched_at = None if state is State.SKIPPED else NOW
        return self.finish(lease, Outcome(url=lease.entry.url, state=state, reason=reason, fetched_at=fetched_at))

    def drain(self, budget=0):
        order = []
        while leases := self.lease(1, budget):
            order += names(leases)
            self.end(leases[0])
        return order

    def next_lease(self, budget=0):
        while not (leases := self.lease(1, budget)):
            ready_in = self.status(budget).ready_in
            assert ready_in is not None
            self.runner.run(asyncio.sleep(ready_in))
        return leases[0]


def url(name):
    """`a1` is page 1 of host a."""
    return f"http://{name[0]}.test/{name}"


def names(leases):
    return [lease.entry.url.rpartition("/")[2] for lease in leases]
