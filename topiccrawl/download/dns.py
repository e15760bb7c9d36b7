"""Looks up hosts' addresses. Scrapy's resolver knows only IPv4, so IPv6 is added for hosts that have no other."""

import asyncio
import socket
from ipaddress import ip_address
from typing import Any

from scrapy.resolver import HostResolution
from scrapy.utils.datatypes import LocalCache
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver, IResolutionReceiver
from zope.interface import implementer  # type: ignore[import-untyped]

from topiccrawl.policy.networks import Address

CACHED_HOSTS = 10_000


@implementer(IResolutionReceiver)
class _Receiver:
    def __init__(self) -> None:
        self.addresses: list[Address] = []
        self.done = asyncio.Event()

    def resolutionBegan(self, resolutionInProgress: Any) -> None:  # noqa: N802, N803
        pass

    def addressResolved(self, address: Any) -> None:  # noqa: N802
        self.addresses.append(ip_address(address.host))

    def resolutionComplete(self) -> None:  # noqa: N802
        self.done.set()


@implementer(IHostnameResolver)
class Resolver:
    """Asks another resolver first. Both cache, so the addresses that are checked are those that are connected to."""

    def __init__(self, first: Any, timeout: float) -> None:
        self._first = first
        self._timeout = timeout
        self._ipv6: LocalCache[str, list[Address]] = LocalCache(CACHED_HOSTS)
        self._tasks: set[asyncio.Task[None]] = set()

    async def addresses_of(self, host: str) -> list[Address]:
        """The addresses of a name, or of a literal address with or without brackets. Empty if there is none."""
        try:
            return [ip_address(host.strip("[]"))]
        except ValueError:
            if host in self._ipv6:
                return self._ipv6[host]
        receiver = _Receiver()
        self._first.resolveHostName(receiver, host)
        await receiver.done.wait()
        return receiver.addresses or await self._ipv6_of(host)

    def resolveHostName(  # noqa: N802
        self,
        resolutionReceiver: Any,  # noqa: N803
        hostName: str,  # noqa: N803
        portNumber: int = 0,  # noqa: N803
        addressTypes: Any = None,  # noqa: N803
        transportSemantics: str = "TCP",  # noqa: N803
    ) -> Any:
        async def resolve() -> None:
            try:
                for address in await self.addresses_of(hostName):
                    kind: Any = IPv4Address if address.version == 4 else IPv6Address
                    if addressTypes is None or kind in addressTypes:
                        resolutionReceiver.addressResolved(kind(transportSemantics, str(address), portNumber))
            finally:
                resolutionReceiver.resolutionComplete()

        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        task = asyncio.ensure_future(resolve())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return resolution

    async def _ipv6_of(self, host: str) -> list[Address]:
        look_up = asyncio.get_running_loop().getaddrinfo(host, None, family=socket.AF_INET6, type=socket.SOCK_STREAM)
        try:
            found = await asyncio.wait_for(look_up, self._timeout)
        except (OSError, UnicodeError):
            return []
        addresses = self._ipv6[host] = [ip_address(entry[4][0]) for entry in found]
        return addresses


def enable_ipv6(timeout: float) -> Resolver:
    """The reactor's resolver, wrapped once. Scrapy installs its own as the reactor starts, so this must come later."""
    from twisted.internet import reactor

    resolver = reactor.nameResolver
    if not isinstance(resolver, Resolver):
        resolver = Resolver(resolver, timeout)
        reactor.installNameResolver(resolver)
    return resolver
