"""Names the cause of a request that gave no page."""

import re
from datetime import UTC, datetime
from http.client import responses

from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)
from scrapy.http import Response
from twisted.internet.error import ConnectError, ConnectionClosed, DNSLookupError
from twisted.web.client import RequestTransmissionFailed

from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.retries import parse_retry_after
from topiccrawl.records import Reason

_BROKEN_CONNECTION = (
    ConnectError,
    ConnectionClosed,
    DownloadFailedError,
    RequestTransmissionFailed,
    ResponseDataLossError,
    TunnelError,
    OSError,
)
# OpenSSL's and service_identity's errors reach us only as text inside a DownloadFailedError.
_TLS_CAUSES = {
    "certificate verify failed": "its certificate is expired, self-signed or from an unknown authority",
    "VerificationError": "its certificate is for another name",
    "CertificateError": "its certificate names no host",
    "unsupported protocol": "it speaks only old TLS",
    "protocol version": "it speaks only old TLS",
    "handshake failure": "it shares no cipher with this client",
    "key too small": "its TLS key is too weak",
}


class InwardAddressError(IgnoreRequest):
    """A request for an address that the crawl may not reach."""


class ActionError(IgnoreRequest):
    """A request with credentials for a link that may act on its site."""


class ProxyError(ConnectionError):
    """The proxy is at fault, and not the site."""


class CutOffError(ResponseDataLossError):
    """A compressed body ends before its stream does."""


def tunnel_status(error: BaseException) -> int | None:
    """The status with which a proxy refused to open a tunnel. Scrapy gives it only in the error's text."""
    found = re.search(r"'status': (\d+)", str(error)) if isinstance(error, TunnelError) else None
    return int(found[1]) if found else None


def header(response: Response, name: str) -> str:
    """A header's values as text, one a line."""
    return "\n".join(value.decode(errors="replace") for value in response.headers.getlist(name))


def retry_after(response: Response) -> float:
    """The longest wait that its Retry-After headers ask for, in seconds. A proxy may have joined them with commas."""
    lines = header(response, "Retry-After").split("\n")
    values = (*lines, *(part for line in lines if not any(map(str.isalpha, line)) for part in line.split(",")))
    return max(parse_retry_after(value, datetime.now(UTC)) for value in values)


def failure_of_status(response: Response, transient: set[int]) -> FetchFailure:
    """The failure that an error status stands for. The statuses in `transient` are worth another try."""
    status = response.status
    reason = Reason.SERVER_ERROR if status in transient or 500 <= status < 600 else Reason.HTTP_ERROR
    wait = retry_after(response) if status in (429, 503) else 0.0
    return FetchFailure(reason, f"HTTP {status} {responses.get(status, '')}".strip(), status=status, retry_after=wait)


def failure_of_error(error: BaseException) -> FetchFailure:
    """The failure that a download's exception stands for."""
    words = str(error)
    if isinstance(error, ActionError):
        return FetchFailure(Reason.ACTION)
    if isinstance(error, ProxyError):
        return FetchFailure(Reason.CONNECTION, words, blames_proxy=True)
    if status := tunnel_status(error):
        return FetchFailure(Reason.CONNECTION, f"the proxy did not connect to it (HTTP {status})")
    if isinstance(error, CutOffError):
        return FetchFailure(Reason.CONNECTION, "the compressed body is cut off")
    if isinstance(error, InwardAddressError):
        return FetchFailure(Reason.INWARD_ADDRESS, words)
    if isinstance(error, DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in words:
        return FetchFailure(Reason.TOO_LARGE, "the body is larger than DOWNLOAD_MAXSIZE")
    if isinstance(error, IgnoreRequest):
        return FetchFailure(Reason.DROPPED, words or "a middleware ignored the request")
    if isinstance(error, DownloadTimeoutError):
        return FetchFailure(Reason.TIMEOUT, "no complete response in time")
    if isinstance(error, CannotResolveHostError | DNSLookupError):
        return FetchFailure(Reason.DNS, "the DNS lookup failed")
    if isinstance(error, DownloadConnectionRefusedError):
        return FetchFailure(Reason.CONNECTION, "the connection was refused")
    if not isinstance(error, _BROKEN_CONNECTION):
        return FetchFailure(Reason.ERROR, repr(error))
    words += "".join(repr(failure.value) for failure in getattr(error.__cause__ or error, "reasons", ()))
    if cause := next((cause for sign, cause in _TLS_CAUSES.items() if sign in words), None):
        own = "SSL_CERT_FILE can name an authority of your own, or " if "verify failed" in words else ""
        return FetchFailure(Reason.CERTIFICATE, f"{cause}; {own}TOPICCRAWL_LEGACY_TLS_HOSTS can admit it")
    if "SSL routines" in words:
        return FetchFailure(Reason.CONNECTION, "the TLS connection failed; the site may speak only http://")
    if "ConnectionDone" in words or "ConnectionLost" in words:
        return FetchFailure(Reason.CONNECTION, "the server closed the connection without a complete response")
    return FetchFailure(Reason.CONNECTION, f"the connection failed: {error}")
