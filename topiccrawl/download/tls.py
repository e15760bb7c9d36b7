"""Which TLS connections are trusted: one shared context for all hosts, and old TLS for named hosts only."""

import ssl
from functools import cached_property
from typing import Any

import certifi
from OpenSSL import SSL, crypto
from scrapy.core.downloader.contextfactory import _ScrapyCertificateOptions
from scrapy.settings import BaseSettings
from twisted.internet._sslverify import ClientTLSOptions, IOpenSSLTrustRoot
from twisted.internet.abstract import isIPAddress, isIPv6Address
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]


@implementer(IOpenSSLTrustRoot)
class _Authorities:
    """OpenSSL's default paths are empty on Windows and on most Macs, so they are only one of three sources."""

    def _addCACertsToContext(self, context: SSL.Context) -> None:  # noqa: N802
        context.load_verify_locations(certifi.where())
        context.set_default_verify_paths()  # with SSL_CERT_FILE and SSL_CERT_DIR
        store = context.get_cert_store()
        assert store
        for certificate in ssl.create_default_context().get_ca_certs(binary_form=True):  # with Windows's own store
            store.add_cert(crypto.load_certificate(crypto.FILETYPE_ASN1, certificate))


@implementer(IOpenSSLClientConnectionCreator)
class _LegacyClient:
    """Scrapy's TLS settings hold for every host, and cannot lower OpenSSL's security level, which TLS 1.0 needs."""

    def __init__(self, host: str) -> None:
        self._host = host

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:  # noqa: N802, N803
        context = SSL.Context(SSL.TLS_METHOD)
        context.set_min_proto_version(SSL.TLS1_VERSION)
        context.set_cipher_list(b"ALL:!aNULL:!eNULL:@SECLEVEL=0")
        context.set_options(SSL.OP_LEGACY_SERVER_CONNECT)
        connection = SSL.Connection(context)
        connection.set_app_data(tlsProtocol)
        if not (isIPAddress(self._host) or isIPv6Address(self._host)):
            connection.set_tlsext_host_name(self._host.encode())
        return connection


@implementer(IPolicyForHTTPS)
class TlsPolicy:
    """Wraps Scrapy's context factory, which still serves if verification is off or the factory is a project's own."""

    def __init__(self, factory: Any, settings: BaseSettings) -> None:
        self._factory = factory
        self._legacy_hosts = {host.strip(" []").lower() for host in settings.getlist("TOPICCRAWL_LEGACY_TLS_HOSTS")}
        own_factory = settings.getpriority("DOWNLOADER_CLIENTCONTEXTFACTORY")
        self._shares_context = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES") and not own_factory

    @cached_property
    def options(self) -> _ScrapyCertificateOptions:
        """Scrapy's options make their context once, and admit servers without secure renegotiation."""
        authorities: Any = _Authorities()
        return _ScrapyCertificateOptions(trustRoot=authorities, **self._factory._get_cert_options_kwargs())

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:  # noqa: N802
        host = hostname.decode().strip("[]")
        if host in self._legacy_hosts:
            return _LegacyClient(host)
        if self._shares_context:
            return ClientTLSOptions(self.options._makeTLSConnection, host)
        return self._factory.creatorForNetloc(host.encode(), port)
