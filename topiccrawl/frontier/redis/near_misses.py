"""The near misses of a job on Redis, as one worker uses them."""

from base64 import b64decode
from collections.abc import Mapping
from typing import Any

from topiccrawl.frontier.backend import Replay
from topiccrawl.frontier.redis.job import Job
from topiccrawl.frontier.redis.wire import id_of, near_miss_arguments, pack_outcome, unpack_entry, unpack_outcome
from topiccrawl.records import PAGE_READ, Outcome
from topiccrawl.store.near_misses import response_in
from topiccrawl.urls import host_of


class RedisNearMisses:
    """See `NearMisses`. A claim holds for as long as its worker's heart beats."""

    def __init__(self, job: Job, worker: str) -> None:
        self._job = job
        self._worker = worker

    async def scan(self, cursor: int, count: int) -> tuple[int, dict[str, bytes]]:
        count_of_partitions = len(self._job.partitions)
        place, partition = divmod(cursor, count_of_partitions)
        after, pages = await self._job.run("near_miss_scan", partition=partition, cursor=str(place), count=count)
        cursor = int(after) * count_of_partitions + partition if int(after) else (partition + 1) % count_of_partitions
        return cursor, {url: b64decode(page) for url, page in pages}

    async def set_scores(self, scores: Mapping[str, float]) -> None:
        for partition, urls in self._job.divided(scores, str).items():
            await self._job.run(
                "near_miss_scores", partition=partition, scores=[[id_of(url), url, scores[url]] for url in urls]
            )

    async def trim(self, most: int, most_bytes: int) -> None:
        """Each partition keeps the share of both bounds that it has of the near misses."""
        shares = [1.0]
        if len(self._job.partitions) > 1:
            counts = await self._job.run_all("near_miss_trim", most=most, most_bytes=most_bytes)
            shares = [count / (sum(counts) or 1) for count in counts]
        for partition, share in enumerate(shares):
            bounds = {"most": round(most * share), "most_bytes": most_bytes * share}
            await self._job.run("near_miss_trim", partition=partition, **bounds)

    async def claim(self, url: str) -> Replay | None:
        if not (claimed := await self._job.run("near_miss_claim", **self._at(url), worker=self._worker)):
            return None
        entry, outcome = unpack_entry(claimed[0]), unpack_outcome(claimed[1])
        assert outcome.near_miss
        assert outcome.fetched_at
        return Replay(entry=entry, response=response_in(url, outcome.near_miss.response), fetched_at=outcome.fetched_at)

    async def is_claimed(self, url: str) -> bool:
        return bool(await self._job.run("near_miss_claimed", **self._at(url)))

    async def finish(self, outcome: Outcome) -> Outcome:
        await self._job.run(
            "near_miss_finish",
            pack_outcome(outcome),
            **self._at(outcome.url),
            worker=self._worker,
            reason=outcome.reason,
            read=outcome.reason in PAGE_READ,
            on_topic=int(outcome.on_topic),
            near_miss=near_miss_arguments(outcome),
        )
        return outcome

    def _at(self, url: str) -> dict[str, Any]:
        return {"id": id_of(url), "partition": self._job.partition_of(host_of(url))}
