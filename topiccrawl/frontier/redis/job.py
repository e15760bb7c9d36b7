"""One job's keys on Redis, and the Lua scripts that change them.

Its hosts are divided among partitions. Each has all its keys in one hash slot, and the first also has the job's state.
"""

import asyncio
import json
import os
import socket
import uuid
import zlib
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import chain, zip_longest
from typing import Any, TypeVar

from redis.asyncio import Redis, RedisCluster

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.priorities import CHARGED_FIRST
from topiccrawl.frontier.redis.server import PATIENCE, GoneError, Server
from topiccrawl.job import JobState
from topiccrawl.store.migrations import third_format_values
from topiccrawl.urls import host_of

FORMAT = 3  # of the keys and the stream. The stored id begins with it
LIFETIME = 20  # seconds for which a worker's leases, or the collector's lock, outlive its last sign of life

MOST_PARTITIONS = 256
TAGS_TRIED = 4096  # to find slots on every primary

T = TypeVar("T")


@cache
def _source(script: str) -> str:
    folder = files(__package__) / "lua"
    parts = ("common", "floor", script) if script in ("lease", "status", "better") else ("common", script)
    return f"local CHARGED_FIRST = {CHARGED_FIRST}\n" + "".join(
        (folder / f"{part}.lua").read_text("utf-8") for part in parts
    )


def process_name() -> str:
    """A name for this worker or collector that says where it runs, and that no other has."""
    return f"{socket.gethostname()}:{os.getpid()}:{uuid.uuid4().hex[:6]}"


def encode(value: object) -> bytes:
    """JSON that Lua's decoder takes."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


class Job:
    """A named job. Once attached, every script checks that the server still holds this very job.

    A new job gets the given number of `partitions`, or by default one for each primary.
    """

    def __init__(
        self,
        client: Redis,
        name: str,
        patience: float = PATIENCE,
        *,
        as_cluster: Callable[[], RedisCluster] | None = None,
        partitions: int = 0,
    ) -> None:
        if not 0 <= partitions <= MOST_PARTITIONS:
            raise CrawlError(f"TOPICCRAWL_PARTITIONS must be from 0 to {MOST_PARTITIONS}")
        self.name = name
        self.id = self._stored_id = ""
        self._server = Server(client, patience, as_cluster, f"job {name}")
        self._tags = [name]
        self._wanted_partitions = partitions
        self._seeds_key = f"{name}:start_urls"

    def __str__(self) -> str:
        return str(self._server)

    @property
    def partitions(self) -> range:
        """Their numbers, once the job is attached."""
        return range(len(self._tags))

    def partition_of(self, host: str) -> int:
        return zlib.crc32(host.encode(errors="replace")) % len(self._tags)

    def divided(self, items: Iterable[T], url_of: Callable[[T], str]) -> dict[int, list[T]]:
        """The items by the partitions of their URLs."""
        if len(self._tags) == 1:
            return {0: every} if (every := list(items)) else {}
        parts = defaultdict(list)
        for item in items:
            parts[self.partition_of(host_of(url_of(item)))].append(item)
        return parts

    async def attach(self, *, create: bool) -> bool:
        """Finds the job, or creates it; of two creators the first wins. Returns whether there is one."""
        found, plan = await self._server.call(lambda client: client.hmget(_own_key(self.name), "id", "plan"))
        if create and not found:
            found, plan = await self._create()
        self._stored_id = found.decode() if found else ""
        self._tags = json.loads(plan)[1] if found and plan else [self.name]
        version, _, self.id = self._stored_id.partition("-")
        if self.id and int(version) > FORMAT:
            raise CrawlError(f"{self} was made by a newer topiccrawl; upgrade to work on it")
        if self.id and int(version) < FORMAT:
            await self._migrate()
        return bool(self.id)

    async def _migrate(self) -> None:
        """It is one script, so it happens once, whole or not at all."""
        new_id = f"{FORMAT}-{self.id}"
        with suppress(GoneError):  # another process was first
            values = third_format_values(await self.run("job_state"))
            if not await self.run("migrate", values=values | {"id": new_id}):
                advice = f"Stop them, and upgrade them all together; a killed one counts for {LIFETIME} s"
                raise CrawlError(f"{self} has workers or a collector of an earlier topiccrawl. {advice}")
        self._stored_id = new_id

    async def _create(self) -> tuple[bytes, bytes]:
        """The plan is stored first and the id last, so any process can finish what another has begun."""
        own, call = _own_key(self.name), self._server.call
        draft = encode([f"{FORMAT}-{uuid.uuid4().hex}", await self._spread_tags()])
        await call(lambda client: client.hsetnx(own, "plan", draft))
        plan = await call(lambda client: client.hget(own, "plan"))
        new_id, tags = json.loads(plan)
        for tag in reversed(tags):
            await call(lambda client: client.hsetnx(_own_key(tag), "id", new_id))  # noqa: B023
        return new_id.encode(), plan

    async def _spread_tags(self) -> list[str]:
        """Hash tags whose slots lie on the primaries in turn."""
        tags, by_primary = [self.name, *(f"{self.name}#{number}" for number in range(TAGS_TRIED))], defaultdict(list)
        for tag, primary in zip(tags, await self._server.primaries_of(list(map(_own_key, tags))), strict=True):
            by_primary[primary].append(tag)
        in_turn = filter(None, chain.from_iterable(zip_longest(*by_primary.values())))
        return list(in_turn)[: self._wanted_partitions or min(len(by_primary), MOST_PARTITIONS)]

    async def run(self, script: str, /, *payload: bytes, partition: int = 0, **arguments: object) -> Any:
        """Runs a script and decodes its JSON. Each script is safe to run twice, as after a lost reply."""
        key = _own_key(self._tags[partition])
        values = (self._stored_id.encode(), encode(arguments), *payload)
        reply = await self._server.script(_source(script), (key.removesuffix("job"), key), values)
        return json.loads(reply) if isinstance(reply, bytes) else reply

    async def run_all(self, script: str, /, **arguments: object) -> list[Any]:
        """Runs a script on each partition."""
        return await together(self.run(script, partition=each, **arguments) for each in self.partitions)

    async def load(self) -> JobState:
        """The job's state. That of a job that does not exist is empty."""
        if not (self.id or await self.attach(create=False)):
            return JobState()
        return JobState.from_stored(await self.run("job_state"))

    async def update(self, changes: JobState, *, overwrite: bool = True) -> None:
        """Stores the values that are set in `changes`, and creates the job if need be."""
        await self.create()
        await self.run("update_job", values=changes.to_stored(), overwrite=overwrite)

    async def add_hosts(self, hosts: JobState) -> None:
        """Adds to `homes` and `seed_hosts`, in one step, so that no other worker's addition is lost."""
        await self.run("add_hosts", values=hosts.to_stored())

    async def create(self) -> None:
        """Attaches to the job, which is created if it does not exist."""
        if not self.id:
            await self.attach(create=True)

    async def has_workers(self) -> bool:
        """Whether any worker has begun, and has neither left nor lapsed."""
        return bool(await self.run("live_workers"))

    async def has_pushed_seeds(self) -> bool:
        """Whether seeds wait under the job's name, which they can before the job exists."""
        return bool(await self._server.call(lambda client: client.exists(self._seeds_key)))

    async def pushed_seeds(self, entered: Sequence[bytes], count: int) -> list[bytes]:
        """Drops the seeds that a worker has entered, and returns the next, of a list, a set or a sorted set."""

        async def exchange(client: Any) -> list[bytes]:
            if (kind := await client.type(key := self._seeds_key)) == b"none":
                return []
            if kind == b"set":
                if entered:
                    await client.srem(key, *entered)
                return list(await client.srandmember(key, count))
            for seed in entered:
                await (client.zrem(key, seed) if kind == b"zset" else client.lrem(key, 1, seed))
            return list(await (client.zrevrange if kind == b"zset" else client.lrange)(key, 0, count - 1))

        return await self._server.call(exchange)

    async def delete(self) -> int:
        """Deletes the job's keys, those with its id last, so that an interrupted deletion can be repeated."""

        async def sweep(client: Any) -> int:
            own, deleted = [_own_key(tag).encode() for tag in reversed(self._tags)], 0
            for last in own:
                pattern = last.removesuffix(b"job") + b"*"
                if keys := [key async for key in client.scan_iter(pattern, count=1000) if key != last]:
                    deleted += await client.unlink(*keys)
            return deleted + sum([await client.unlink(key) for key in (self._seeds_key, *own)])

        return await self._server.call(sweep)

    async def close(self) -> None:
        """Closes the connections."""
        await self._server.close()


async def together(steps: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """The results of steps on several partitions. If one fails, the others have ended before that is raised."""
    if len(every := list(steps)) == 1:
        return [await every[0]]
    results: list[T] = []
    for result in await asyncio.gather(*every, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results


def _own_key(tag: str) -> str:
    return f"topiccrawl:{{{tag}}}:job"
