"""What a job's partitions report, taken together: how much work is left, and which of them have the best links."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from topiccrawl.frontier.floor import Floor
from topiccrawl.frontier.redis.job import Job, together

Report = dict[str, Any]  # of status.lua


@lru_cache(maxsize=1)
def floor_numbers(floor: Floor | None) -> dict[str, float] | bool:
    """The floor as the scripts take it."""
    return asdict(floor) if floor else False


def total(reports: Sequence[Report], name: str) -> int:
    return sum(report[name] for report in reports)


class Survey:
    """A lone partition applies the floor itself. Several are asked for their best links, and for better ones."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._spent: Counter[int] = Counter()

    async def reports(self, budget: int, **arguments: object) -> list[Report]:
        """Each partition's. They are not read at one moment, so an end holds only if it is seen twice alike."""
        before = None
        while True:
            was_spent = 0 < budget <= self._spent.total()
            reports = await together(
                self._job.run("status", partition=each, budget=budget, elsewhere=self.elsewhere(each), **arguments)
                for each in self._job.partitions
            )
            self._spent = Counter({each: report["spent"] for each, report in enumerate(reports)})
            is_idle = all(report["ready_in"] is None and not report["leased"] for report in reports)
            state = [(report["turn"], report["waiting"], report["spent"]) for report in reports]
            is_stale = was_spent != (0 < budget <= self._spent.total())
            if len(reports) == 1 or not (is_stale or (is_idle and state != before)):
                return reports
            before = state

    def elsewhere(self, partition: int) -> int:
        """What the other partitions were last seen to have spent."""
        return self._spent.total() - self._spent[partition]

    async def best(
        self, reports: Sequence[Report], count: int, budget: int, floor: Floor | None
    ) -> list[tuple[float, int]]:
        """The ranks and partitions of the best ready hosts whose links need not wait."""
        ready = sorted(((rank, at) for at, report in enumerate(reports) for rank in report["ranks"]), reverse=True)
        low, high = 0, min(count, len(ready))
        tried = high
        while low < high:  # mostly even the last need not wait
            low, high = (low, tried - 1) if await self.awaited(ready[tried - 1][0], budget, floor) else (tried, high)
            tried = (low + high + 1) // 2
        return ready[:low]

    async def awaited(self, rank: float, budget: int, floor: Floor | None) -> tuple[str, float] | None:
        """If a link of this rank is to wait: the host that it waits for, and the seconds until that may change."""
        needed = floor.links_needed(budget - self._spent.total()) if floor and budget else 0
        if not (floor and needed) or math.isinf(floor.rank_to_wait_for(rank)):
            return None
        answers = await self._job.run_all("better", rank=rank, needed=needed, floor=floor_numbers(floor))
        if sum(better for better, _, _ in answers) < needed:
            return None
        return max(answers)[1], min(seconds for _, _, seconds in answers)
