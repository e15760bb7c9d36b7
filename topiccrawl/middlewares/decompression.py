"""Decompresses a page's body, and fails a page whose compressed body is cut off."""

import sys
import zlib

import brotli
from scrapy import Request, Spider
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import Response

from topiccrawl.download.failures import CutOffError
from topiccrawl.download.requests import visit_of

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class DecompressionMiddleware(HttpCompressionMiddleware):
    """Scrapy's own passes on the first part of a cut-off body as if it were whole. It still serves other requests."""

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        may_be_cut = not request.meta.get("download_fail_on_dataloss", True) or "dataloss" in response.flags
        if not (visit_of(request) and 200 <= response.status < 300 and response.body) or may_be_cut:
            return response
        try:
            decoded: Request | Response = super().process_response(request, response)
        except EOFError:
            raise CutOffError from None
        return decoded

    @staticmethod
    def _decode(body: bytes, encoding: bytes, max_size: int) -> bytes:
        decoded = HttpCompressionMiddleware._decode(body, encoding, max_size)
        # Some servers flush a whole page, and then never end the stream.
        if not (b"</html>" in decoded[-64:].lower() or is_whole(body, encoding, len(decoded))):
            raise CutOffError
        return decoded


def is_whole(body: bytes, encoding: bytes, length: int) -> bool:
    """Whether a compressed stream reaches its end. It is known to give `length` bytes, which bounds the work."""
    if encoding == b"br":
        stream = brotli.Decompressor()
        stream.process(body)
        return bool(stream.is_finished())
    if encoding == b"zstd":
        frame = zstd.ZstdDecompressor()
        frame.decompress(body, length + 1)
        return frame.eof
    if encoding == b"deflate":
        return _ends(body, zlib.MAX_WBITS, length) or _ends(body, -zlib.MAX_WBITS, length)
    if body.endswith((length % 2**32).to_bytes(4, "little")):
        return True
    # A wrong or missing trailer does no harm. A plain gzip header has ten bytes.
    return _ends(body[10:], -zlib.MAX_WBITS, length) or _ends(body, 16 + zlib.MAX_WBITS, length)


def _ends(body: bytes, window: int, length: int) -> bool:
    stream = zlib.decompressobj(window)
    try:
        return len(stream.decompress(body, length + 1)) == length and stream.eof
    except zlib.error:
        return False
