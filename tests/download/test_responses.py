import gzip
import zlib

import brotli
import pytest
from files import pdf, word_file
from loopback import Reply, article, page, prose
from offline import scrapy_response

from topiccrawl import extract
from topiccrawl.download.failures import CutOffError
from topiccrawl.download.responses import as_html
from topiccrawl.extraction.formats import may_be_read
from topiccrawl.middlewares.decompression import DecompressionMiddleware, zstd

CHINESE = "火山昨天再次喷发，附近的村庄已经全部疏散，专家认为熔岩还会继续向海边流动。"
PACKERS = [
    (b"gzip", gzip.compress),
    (b"deflate", zlib.compress),
    (b"deflate", lambda body: zlib.compress(body, wbits=-15)),
    (b"br", brotli.compress),
    (b"zstd", zstd.compress),
]
BODY = " ".join(prose("volcano", "long", 9000)).encode()[:300_000]


@pytest.mark.parametrize("charset", ["gbk", "utf-8"])
@pytest.mark.parametrize("media_type", ["text/html", "application/octet-stream"])
def test_an_undeclared_charset_is_found_alike_in_a_crawl_and_by_extract(charset, media_type):
    body = f"<html><p>{CHINESE}</p><p>{CHINESE}</p></html>".encode(charset)
    response = scrapy_response("http://a.test/", Reply(body, headers={"Content-Type": media_type}))
    assert as_html(response).text.count(CHINESE) == 2
    assert CHINESE in extract(body, "http://a.test/").text


@pytest.mark.parametrize(
    ("charset", "text"),
    [("big5", "火山昨天再次噴發，附近的村莊已經全部疏散。"), ("cp1252", "Le cratère a été évacué, déjà à l'aube.")],
)
def test_other_undeclared_charsets_are_not_taken_for_gbk(charset, text):
    reply = Reply(f"<html><p>{text}</p><p>{text}</p>".encode(charset), headers={"Content-Type": "text/html"})
    assert text in as_html(scrapy_response("http://a.test/", reply)).text


@pytest.mark.parametrize(("encoding", "pack"), PACKERS)
def test_a_compressed_body_is_whole_or_fails(encoding, pack):
    packed = pack(BODY)
    assert DecompressionMiddleware._decode(packed, encoding, 0) == BODY
    with pytest.raises(CutOffError):
        DecompressionMiddleware._decode(packed[: len(packed) * 3 // 4], encoding, 0)


def test_a_whole_page_needs_no_gzip_trailer_and_no_last_block():
    assert DecompressionMiddleware._decode(gzip.compress(BODY)[:-8], b"gzip", 0) == BODY
    html, stream = article("volcano", "1").encode(), zlib.compressobj(wbits=31)
    assert DecompressionMiddleware._decode(stream.compress(html) + stream.flush(zlib.Z_SYNC_FLUSH), b"gzip", 0) == html


@pytest.mark.parametrize("media_type", ["application/zip", "multipart/form-data", "image/jpeg", "application/json"])
def test_first_bytes_and_the_file_name_win_over_the_type(media_type):
    assert may_be_read(media_type, word_file(["lava"])[:64])
    assert may_be_read(media_type, pdf(["lava"])[:64])
    assert may_be_read(media_type, page("Lava").encode()[:64])
    assert may_be_read(media_type, disposition="attachment; filename*=UTF-8''%E9%80%9A.DOCX")
    assert not may_be_read(media_type, disposition='attachment; filename="notice.docx.exe"')
    assert not may_be_read(media_type, b"PK\x03\x04" + bytes(26) + b"photos/1.jpeg")
