"""Names are only looked up here, by stand-ins: no address is contacted."""

import asyncio
import socket
from ipaddress import ip_address

from twisted.internet.address import IPv4Address

from topiccrawl.download.dns import Resolver


class Ipv4Only:
    def resolveHostName(self, receiver, host):  # noqa: N802
        if host == "both.test":
            receiver.addressResolved(IPv4Address("TCP", "192.0.2.1", 0))
        receiver.resolutionComplete()


def test_ipv6_is_looked_up_once_and_only_for_a_host_without_ipv4(monkeypatch):
    asked = []

    def look_up(host, *_):
        asked.append(host)
        if host == "none.test":
            raise socket.gaierror
        return [(socket.AF_INET6, socket.SOCK_STREAM, 6, "", ("2001:db8::1", 0, 0, 0))]

    async def addresses():
        resolver = Resolver(Ipv4Only(), 5)
        return [await resolver.addresses_of(host) for host in ("both.test", "six.test", "six.test", "none.test")]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    four, six = [ip_address("192.0.2.1")], [ip_address("2001:db8::1")]
    assert asyncio.run(addresses()) == [four, six, six, []]
    assert asked == ["six.test", "none.test"]
