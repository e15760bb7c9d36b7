"""Stops the download of a file that cannot be read, at its headers or its first bytes."""

from typing import Self
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from topiccrawl.download.requests import visit_of
from topiccrawl.download.responses import content_type
from topiccrawl.extraction.formats import HTML_TYPES, may_be_read

MAGIC_BYTES = 64  # enough to tell a format by
SMALL_BODY = 16_384  # receiving this much costs less than losing the connection


class UnwantedTypes:
    """Watches the downloads of leased URLs. A subclass's own requests may fetch anything."""

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        # Each download's media type, its Content-Disposition, and its bytes so far.
        self._awaiting_bytes: WeakKeyDictionary[Request, tuple[str, str, bytes]] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler.settings.getint("DOWNLOAD_MAXSIZE"))
        crawler.signals.connect(extension._check_headers, signals.headers_received)
        crawler.signals.connect(extension._check_first_bytes, signals.bytes_received)
        return extension

    def _check_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        small = isinstance(body_length, int) and body_length <= SMALL_BODY
        if (
            small
            or not (visit := visit_of(request))
            or visit.source
            or visit.wants_picture
            or (media_type := content_type(headers)) in HTML_TYPES
        ):
            return
        disposition = (headers.get("Content-Disposition") or b"").decode("latin-1")
        compressed = headers.get("Content-Encoding") not in (None, b"identity")
        too_large = isinstance(body_length, int) and 0 < self._max_size < body_length
        if (compressed or too_large) and not may_be_read(media_type, disposition=disposition):
            raise StopDownload(fail=False)
        if not compressed:
            self._awaiting_bytes[request] = media_type, disposition, b""

    def _check_first_bytes(self, data: bytes, request: Request) -> None:
        if not (awaiting := self._awaiting_bytes.pop(request, None)):
            return
        media_type, disposition, start = awaiting
        if len(start := start + data) < MAGIC_BYTES:
            self._awaiting_bytes[request] = media_type, disposition, start
        elif not may_be_read(media_type, start, disposition):
            raise StopDownload(fail=False)
