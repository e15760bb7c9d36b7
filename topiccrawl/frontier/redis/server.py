"""A Redis server or cluster: finds out which it is, and waits for one that is away or takes no writes."""

import asyncio
import hashlib
import logging
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from redis import exceptions
from redis.asyncio import Redis, RedisCluster

from topiccrawl.errors import CrawlError

logger = logging.getLogger(__name__)

PATIENCE = 75.0  # seconds without Redis
FIRST_PATIENCE = 3.0  # before it has ever answered, a wrong address is the likelier cause
RETRY_SECONDS = 0.5
# The error codes of a server that is up, but cannot serve for now. Redis 6 puts them inside a script's error message.
_TRANSIENT = {
    "OOM": "it is full; run `topiccrawl collect`, delete old jobs, or raise its maxmemory",
    "READONLY": "it is a read-only replica",
    "MASTERDOWN": "it is a replica that has lost its primary",
    "NOREPLICAS": "it has too few replicas to take writes",
    "LOADING": "it is loading its data",
    "BUSY": "it is busy with a long script",
    "MISCONF": "it cannot write to its disk",
    "CLUSTERDOWN": "a shard has no primary",
    "TRYAGAIN": "a slot is being moved",
}

_ERRORS = (exceptions.RedisError, exceptions.RedisClusterException)

T = TypeVar("T")


class GoneError(CrawlError):
    """The server no longer holds the job under the id that this process knows."""


def _transient_cause(error: Exception) -> str | None:
    """Why the server refuses, if waiting may help."""
    words = re.findall("[A-Z]+", f"{getattr(error, 'status_code', '')} {error}")
    cause = next((_TRANSIENT[word] for word in words if word in _TRANSIENT), None)
    is_changing = isinstance(error, exceptions.ClusterError | exceptions.RedisClusterException | exceptions.AskError)
    return cause or (f"the cluster is changing ({error})" if is_changing else None)


@cache
def _sha(source: str) -> str:
    return hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


async def _cancellable(command: Awaitable[T]) -> T:
    """redis-py sends under `asyncio.wait_for`, which on Python 3.11 loses a cancellation that comes as it ends."""
    task = asyncio.current_task()
    before = task.cancelling() if task else 0
    try:
        return await command
    finally:
        if task and task.cancelling() > before:
            raise asyncio.CancelledError


class Server:
    """Where a job is. `as_cluster` makes a client of the same address for a server that turns out to be a node."""

    def __init__(
        self, client: Redis, patience: float, as_cluster: Callable[[], RedisCluster] | None, what: str
    ) -> None:
        place = client.connection_pool.connection_kwargs
        address = place.get("path") or f"{place.get('host', 'localhost')}:{place.get('port', 6379)}"
        self._name = f"{what} on Redis at {address}/{place.get('db', 0)}"
        self._client: Any = client
        self._as_cluster = as_cluster
        self._patience = patience
        self._has_answered = self._away = False

    def __str__(self) -> str:
        """Never a password."""
        return self._name

    async def script(self, source: str, keys: Sequence[str], values: Sequence[bytes]) -> Any:
        """Runs a script on the node that has its keys."""

        async def run(client: Any) -> Any:
            try:
                return await client.evalsha(_sha(source), len(keys), *keys, *values)
            except exceptions.NoScriptError:
                return await client.eval(source, len(keys), *keys, *values)

        return await self.call(run)

    async def primaries_of(self, keys: Sequence[str]) -> list[str]:
        """A name for the node that has each key."""

        async def find(client: Any) -> list[str]:
            if not isinstance(client, RedisCluster):
                return [""] * len(keys)
            await client.initialize()
            return [getattr(client.get_node_from_key(key), "name", "") for key in keys]

        return await self.call(find)

    async def call(self, command: Callable[[Any], Awaitable[T]]) -> T:
        """Gives a command the client, again and again if need be. Raises CrawlError."""
        began, has_failed = time.monotonic(), False
        while True:
            try:
                if self._as_cluster:
                    await _cancellable(self._choose_client())
                reply = await _cancellable(command(self._client))
            except _ERRORS as error:
                await self._wait_or_raise(error, time.monotonic() - began)
                has_failed = True
            else:
                if has_failed and self._away:  # a replica answers reads all along
                    self._away = False
                    logger.warning("Redis is back")
                self._has_answered = True
                return reply

    async def close(self) -> None:
        """Closes the connections."""
        await self._client.aclose()

    async def _choose_client(self) -> None:
        single = self._client
        try:
            await single.execute_command("CLUSTER KEYSLOT", "")
        except exceptions.ResponseError as error:
            if _transient_cause(error):
                raise
            self._as_cluster = None
        if self._as_cluster:
            self._client, self._as_cluster = self._as_cluster(), None
            await single.aclose()

    async def _wait_or_raise(self, error: Exception, waited: float) -> None:
        """Waits before another try. Raises CrawlError if that cannot help, or if the patience is used up."""
        if isinstance(error, exceptions.AuthenticationError):
            raise CrawlError(f"cannot reach {self}: the user name or the password is wrong or missing") from None
        if cause := _transient_cause(error):
            self._has_answered, failure = True, f"cannot use {self}"
        elif isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError):
            cause, failure = str(error), f"cannot reach {self}"
        elif "GONE" in str(error):
            advice = "Redis came back empty, or the job was deleted; it needs appendonly yes to keep a crawl"
            raise GoneError(f"{self} is gone: {advice}") from None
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
