"""Finds the scheme of an address that was typed without one."""

import socket
import ssl
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from topiccrawl.policy.networks import is_allowed
from topiccrawl.typed_urls import typed_url

SECONDS = 3  # for each connection, while the user waits
MOST_TRIED = 16


def with_schemes(addresses: Sequence[str], *, allow_private: bool) -> list[str]:
    """Puts `http://` before each address without a scheme whose host has no TLS. The others stay, and mean https."""
    bare = [address for address in addresses if "://" not in address][:MOST_TRIED]
    with ThreadPoolExecutor(MOST_TRIED) as threads:
        plain = dict(zip(bare, threads.map(partial(_is_http_only, allow_private=allow_private), bare), strict=True))
    return [f"http://{address.removeprefix('//')}" if plain.get(address) else address for address in addresses]


def _is_http_only(address: str, *, allow_private: bool) -> bool:
    """It connects only where the crawl itself would: never around a proxy, nor to a barred address."""
    host = urlsplit(typed_url(address)).hostname or ""
    if getproxies().keys() & {"http", "https", "all"} and not proxy_bypass(host):
        return False
    tls_port = urlsplit(typed_url(address)).port or 443
    plain_port = urlsplit(typed_url(f"http://{address.removeprefix('//')}")).port or 80
    try:
        found = [ip_address(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return False
    if not all(is_allowed(each, found * allow_private, ()) for each in found):
        return False
    for each in {each.version: str(each) for each in reversed(found)}.values():  # the first of each family
        if _connects(each, tls_port, tls_name=host):
            return False
        if _connects(each, plain_port):
            return True
    return False


def _connects(address: str, port: int, tls_name: str = "") -> bool:
    """A bad certificate still shows that the host has TLS, and is no reason to go without it."""
    try:
        with socket.create_connection((address, port), SECONDS) as connection:
            if tls_name:
                ssl.create_default_context().wrap_socket(connection, server_hostname=tls_name).close()
    except OSError as error:
        return isinstance(error, ssl.SSLCertVerificationError)
    return True
