"""Which network addresses a page may send the crawler to."""

from collections.abc import Iterable
from enum import StrEnum
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_NAT64 = IPv6Network("64:ff9b::/96")
# With fake-IP DNS, as in Clash and Surge, every public name resolves into this range, and a local proxy connects.
_FAKE_IP = IPv4Network("198.18.0.0/15")


class Reach(StrEnum):
    """The classes of address. A seed opens its own class, if that is loopback or private."""

    PUBLIC = "public"
    LOOPBACK = "loopback"
    PRIVATE = "private"
    LINK_LOCAL = "link-local"
    RESERVED = "reserved"


def reach_of(address: Address) -> Reach:
    """An address's class. An IPv6 address that carries an IPv4 one has that one's."""
    if isinstance(address, IPv6Address):
        carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        address = carried or address
    if address.is_loopback:
        return Reach.LOOPBACK
    if address.is_link_local:
        return Reach.LINK_LOCAL
    if address.is_unspecified or address.is_multicast or address.is_reserved:
        return Reach.RESERVED
    return Reach.PUBLIC if address.is_global or address in _FAKE_IP else Reach.PRIVATE


def is_allowed(address: Address, seeds: Iterable[Address], networks: Iterable[Network]) -> bool:
    """Whether the address is public, in an allowed network, or of a class that a seed has opened."""
    reach = reach_of(address)
    if reach is Reach.PUBLIC or any(address in network for network in networks):
        return True
    return reach in (Reach.LOOPBACK, Reach.PRIVATE) and any(reach_of(seed) is reach for seed in seeds)
