"""One job's keys on a Redis server: runs the Lua scripts, and waits for a server that is away or takes no writes."""

import asyncio
import json
import logging
import os
import re
import socket
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from redis import exceptions
from redis.asyncio import Redis
from redis.commands.core import AsyncScript

from topiccrawl.errors import CrawlError
from topiccrawl.frontier.priorities import CHARGED_FIRST
from topiccrawl.job import JobState
from topiccrawl.store.migrations import third_format_values

logger = logging.getLogger(__name__)

FORMAT = 3  # of the keys and the stream. The stored id begins with it
PATIENCE = 75.0  # seconds without Redis
FIRST_PATIENCE = 3.0  # before it has ever answered, a wrong address is the likelier cause
RETRY_SECONDS = 0.5
LIFETIME = 20  # seconds for which a worker's leases, or the collector's lock, outlive its last sign of life

# The error codes of a server that is up, but cannot serve for now. Redis 6 puts them inside a script's error message.
_TRANSIENT = {
    "OOM": "it is full; run `topiccrawl collect`, delete old jobs, or raise its maxmemory",
    "READONLY": "it is a read-only replica",
    "MASTERDOWN": "it is a replica that has lost its primary",
    "NOREPLICAS": "it has too few replicas to take writes",
    "LOADING": "it is loading its data",
    "BUSY": "it is busy with a long script",
    "MISCONF": "it cannot write to its disk",
}

T = TypeVar("T")


class _GoneError(CrawlError):
    """The server no longer holds the job under the id that this process knows."""


@cache
def _source(script: str) -> str:
    folder = files(__package__) / "lua"
    parts = ("common", "floor", script) if script in ("lease", "status") else ("common", script)
    return f"local CHARGED_FIRST = {CHARGED_FIRST}\n" + "".join(
        (folder / f"{part}.lua").read_text("utf-8") for part in parts
    )


def process_name() -> str:
    """A name for this worker or collector that says where it runs, and that no other has."""
    return f"{socket.gethostname()}:{os.getpid()}:{uuid.uuid4().hex[:6]}"


def encode(value: object) -> bytes:
    """JSON that Lua's decoder takes."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _transient_cause(error: exceptions.RedisError) -> str | None:
    """Why the server refuses, if waiting may help."""
    words = re.findall("[A-Z]+", f"{error.status_code} {error}")
    return next((_TRANSIENT[word] for word in words if word in _TRANSIENT), None)


async def _cancellable(command: Awaitable[T]) -> T:
    """redis-py sends under `asyncio.wait_for`, which on Python 3.11 loses a cancellation that comes as it ends."""
    task = asyncio.current_task()
    before = task.cancelling() if task else 0
    try:
        return await command
    finally:
        if task and task.cancelling() > before:
            raise asyncio.CancelledError


class Job:
    """A named job. Once attached, every script checks that the server still holds this very job."""

    def __init__(self, client: Redis, name: str, patience: float = PATIENCE) -> None:
        self.name = name
        self.id = self._stored_id = ""
        self._client = client
        self._prefix = f"topiccrawl:{{{name}}}:"
        self._patience = patience
        self._scripts: dict[str, AsyncScript] = {}
        self._has_answered = self._away = False

    def __str__(self) -> str:
        """Names the job and its server, and never a password."""
        place = self._client.connection_pool.connection_kwargs
        server = place.get("path") or f"{place.get('host', 'localhost')}:{place.get('port', 6379)}"
        return f"job {self.name} on Redis at {server}/{place.get('db', 0)}"

    async def attach(self, *, create: bool) -> bool:
        """Finds the job, or creates it; of two creators the first wins. Returns whether there is one."""
        key = f"{self._prefix}job"
        if create:
            new = f"{FORMAT}-{uuid.uuid4().hex}"
            await self._patiently(lambda: self._client.hsetnx(key, "id", new))
        found = await self._patiently(lambda: self._client.hget(key, "id"))
        self._stored_id = found.decode() if isinstance(found, bytes) else ""
        version, _, self.id = self._stored_id.partition("-")
        if self.id and int(version) > FORMAT:
            raise CrawlError(f"{self} was made by a newer topiccrawl; upgrade to work on it")
        if self.id and int(version) < FORMAT:
            await self._migrate()
        return bool(self.id)

    async def _migrate(self) -> None:
        """It is one script, so it happens once, whole or not at all."""
        new_id = f"{FORMAT}-{self.id}"
        with suppress(_GoneError):  # another process was first
            values = third_format_values(await self.run("job_state"))
            if not await self.run("migrate", values=values | {"id": new_id}):
                advice = f"Stop them, and upgrade them all together; a killed one counts for {LIFETIME} s"
                raise CrawlError(f"{self} has workers or a collector of an earlier topiccrawl. {advice}")
        self._stored_id = new_id

    async def run(self, script: str, /, *payload: bytes, **arguments: object) -> Any:
        """Runs a script and decodes its JSON. Each script is safe to run twice, as after a lost reply."""
        if script not in self._scripts:
            self._scripts[script] = self._client.register_script(_source(script))
        keys, values = (
            [self._prefix, f"{self.name}:start_urls"],
            [self._stored_id.encode(), encode(arguments), *payload],
        )
        reply = await self._patiently(lambda: self._scripts[script](keys, values))
        return json.loads(reply) if isinstance(reply, bytes) else reply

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
        return bool(await self._patiently(lambda: self._client.exists(f"{self.name}:start_urls")))

    async def delete(self) -> int:
        """Deletes the job's keys, its own one last so that an interrupted deletion can be repeated."""

        async def sweep() -> int:
            own = f"{self._prefix}job".encode()
            keys = [key async for key in self._client.scan_iter(f"{self._prefix}*", count=1000) if key != own]
            return int(await self._client.unlink(*keys, f"{self.name}:start_urls", own))

        return await self._patiently(sweep)

    async def close(self) -> None:
        """Closes the connections."""
        await self._client.aclose()

    async def _patiently(self, command: Callable[[], Awaitable[T]]) -> T:
        began, has_failed = time.monotonic(), False
        while True:
            try:
                reply = await _cancellable(command())
            except exceptions.RedisError as error:
                await self._wait_or_raise(error, time.monotonic() - began)
                has_failed = True
            else:
                if has_failed and self._away:  # a replica answers reads all along
                    self._away = False
                    logger.warning("Redis is back")
                self._has_answered = True
                return reply

    async def _wait_or_raise(self, error: exceptions.RedisError, waited: float) -> None:
        """Waits before another try. Raises CrawlError if that cannot help, or if the patience is used up."""
        if isinstance(error, exceptions.AuthenticationError):
            raise CrawlError(f"cannot reach {self}: the user name or the password is wrong or missing") from None
        if cause := _transient_cause(error):
            self._has_answered, failure = True, f"cannot use {self}"
        elif isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError):
            cause, failure = str(error), f"cannot reach {self}"
        elif "GONE" in str(error):
            advice = "Redis came back empty, or the job was deleted; it needs appendonly yes to keep a crawl"
            raise _GoneError(f"{self} is gone: {advice}") from None
        else:
            raise CrawlError(f"Redis refused a step of {self}: {error}") from None
        patience = self._patience if self._has_answered else min(FIRST_PATIENCE, self._patience)
        if waited >= patience:
            self._patience = 0.0  # what runs while the process winds up does not wait all over again
            raise CrawlError(f"{failure}, after trying for {waited:.0f} s: {cause}") from None
        if self._has_answered and not self._away:
            self._away = True
            logger.warning("Waiting up to %.0f s for %s: %s", patience, self, cause)
        await asyncio.sleep(RETRY_SECONDS)
