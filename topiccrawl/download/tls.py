"""An HTTPS download handler that admits old TLS, and unverified certificates, for named hosts only."""

from typing import Any

from OpenSSL import SSL
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.internet.abstract import isIPAddress, isIPv6Address
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]


@implementer(IOpenSSLClientConnectionCreator)
class _LegacyClient:
    def __init__(self, host: bytes) -> None:
        self._host = host

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:  # noqa: N802, N803
        context = SSL.Context(SSL.TLS_METHOD)
        context.set_min_proto_version(SSL.TLS1_VERSION)
        context.set_cipher_list(b"ALL:!aNULL:!eNULL:@SECLEVEL=0")
        context.set_options(SSL.OP_LEGACY_SERVER_CONNECT)
        connection = SSL.Connection(context)
        connection.set_app_data(tlsProtocol)
        if not (isIPAddress(self._host.decode()) or isIPv6Address(self._host.decode())):
            connection.set_tlsext_host_name(self._host)
        return connection


@implementer(IPolicyForHTTPS)
class _Policy:
    def __init__(self, usual: Any, legacy_hosts: set[str]) -> None:
        self._usual = usual
        self._legacy_hosts = legacy_hosts

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:  # noqa: N802
        if hostname.decode() in self._legacy_hosts:
            return _LegacyClient(hostname)
        return self._usual.creatorForNetloc(hostname, port)


class LegacyTlsHandler(HTTP11DownloadHandler):
    """Scrapy's TLS settings hold for every host, and cannot lower OpenSSL's security level, which TLS 1.0 needs."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        hosts = {host.strip().lower() for host in crawler.settings.getlist("TOPICCRAWL_LEGACY_TLS_HOSTS")}
        self._contextFactory: Any = _Policy(self._contextFactory, hosts)
