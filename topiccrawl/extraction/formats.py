"""Detects the format of a response. Servers mislabel files, so the first bytes matter more than the content type."""

import re
from enum import StrEnum

HTML_TYPES = frozenset({"", "text/html", "application/xhtml+xml"})
# The content types of the formats below, and the generic ones that download scripts send. For these, the body decides.
_FILE_TYPE = re.compile(r"pdf|word|xml$|rss|gzip|octet|download|binary|unknown|^text/plain$")
_HEAD = 2048  # bytes
_ROOT = re.compile(rb"<(?:\w{1,20}:)?([A-Za-z]\w{0,20})")
_COMMENT = re.compile(rb"<!--.{0,2000}?-->", re.DOTALL)
_URL_LINES = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+https?://\S++){2}|(?:\xef\xbb\xbf)?\s*+https?://\S++\s*+$")
ZIP, GZIP, OFFICE = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"


class Format(StrEnum):
    """The formats that the crawler can parse."""

    HTML = "html"
    SITEMAP = "sitemap"
    FEED = "feed"
    PDF = "pdf"
    DOCX = "docx"


_BY_ROOT = {
    b"urlset": Format.SITEMAP,
    b"sitemapindex": Format.SITEMAP,
    b"rss": Format.FEED,
    b"RDF": Format.FEED,
    b"feed": Format.FEED,
}


def may_be_read(media_type: str, start: bytes | None = None) -> bool:
    """Whether a download should continue, judged by its content type and, if they have arrived, its first bytes."""
    if media_type in HTML_TYPES:
        return True
    if not _FILE_TYPE.search(media_type):
        return False
    return start is None or start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"%", b"<", b"h", ZIP, GZIP, OFFICE))


def format_of(media_type: str, body: bytes) -> Format | None:
    """Returns the format of a complete body, or None if the crawler cannot parse it."""
    head = body[:_HEAD]
    if head.lstrip().startswith(b"%PDF-"):
        return Format.PDF
    if head.startswith(ZIP):
        return Format.DOCX if b"word/" in body or "word" in media_type else None
    if head.startswith(OFFICE):
        return Format.DOCX if "EncryptedPackage".encode("utf-16-le") in body else None
    if head.startswith(GZIP) or (media_type == "text/plain" and _URL_LINES.match(head)):
        return Format.SITEMAP
    root = _ROOT.search(_COMMENT.sub(b"", head))
    if root and root[1] in _BY_ROOT:
        return _BY_ROOT[root[1]]
    if media_type in HTML_TYPES:
        return Format.HTML
    return Format.PDF if "pdf" in media_type else Format.DOCX if "wordprocessingml" in media_type else None
