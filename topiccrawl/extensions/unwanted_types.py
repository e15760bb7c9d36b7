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

    def __init__(self) -> None:
        self._awaiting_bytes: WeakKeyDictionary[Request, str] = WeakKeyDictionary()  # with their media types

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls()
        crawler.signals.connect(extension._check_headers, signals.headers_received)
        crawler.signals.connect(extension._check_first_bytes, signals.bytes_received)
        return extension

    def _check_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        small = isinstance(body_length, int) and body_length <= SMALL_BODY
        if small or not visit_of(request) or (media_type := content_type(headers)) in HTML_TYPES:
            return
        if not may_be_read(media_type):
            raise StopDownload(fail=False)
        if b"Content-Encoding" not in headers:
            self._awaiting_bytes[request] = media_type

    def _check_first_bytes(self, data: bytes, request: Request) -> None:
        media_type = self._awaiting_bytes.pop(request, None)
        if media_type and len(data) >= MAGIC_BYTES and not may_be_read(media_type, data):
            raise StopDownload(fail=False)
