"""Detects the format of a response. Servers mislabel files, so the first bytes matter more than the content type."""

import re
from enum import StrEnum

HTML_TYPES = frozenset({"", "text/html", "application/xhtml+xml"})
# The content types of the formats below, and the generic ones that download scripts send. For these, the body decides.
_FILE_TYPE = re.compile(r"pdf|word|xml$|rss|gzip|octet|download|binary|unknown|^text/plain$")
_FILE_NAME = re.compile(r"\.(?:pdf|docx?|html?|xml)(?![\w.])", re.IGNORECASE)  # in a Content-Disposition
_BLANK = b"\xef\xbb\xbf \t\r\n"  # with a byte order mark
# A PDF, an XML file, or a zip whose first member is a part of an Office document.
_KNOWN_START = re.compile(
    rb"%PDF-|<\?xml|<(?:rss|feed|urlset|sitemapindex)\b"
    rb"|PK\x03\x04.{26}(?:\[Content_Types]|_rels/|docProps/|customXml/|word/)",
    re.DOTALL,
)
_HTML_START = re.compile(rb"<(?:!doctype\s+html|html|head)[\s>]", re.IGNORECASE)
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


def starts_as_html(body: bytes) -> bool:
    """Whether the first bytes are those of a web page."""
    return bool(_HTML_START.match(body[:_HEAD].lstrip(_BLANK)))


def may_be_read(media_type: str, start: bytes | None = None, disposition: str = "") -> bool:
    """Whether a download should continue. Its first bytes, if known, and its file name win over its type."""
    if media_type in HTML_TYPES:
        return True
    expected = bool(_FILE_TYPE.search(media_type) or _FILE_NAME.search(disposition))
    if start is None:
        return expected
    start = start.lstrip(_BLANK)
    if _KNOWN_START.match(start) or starts_as_html(start):
        return True
    return expected and start.startswith((b"%", b"<", b"h", ZIP, GZIP, OFFICE))


def format_of(media_type: str, body: bytes) -> Format | None:
    """Returns the format of a complete body, or None if the crawler cannot parse it."""
    head = body[:_HEAD]
    if head.lstrip(_BLANK).startswith(b"%PDF-"):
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
    if media_type in HTML_TYPES or starts_as_html(head):
        return Format.HTML
    return Format.PDF if "pdf" in media_type else Format.DOCX if "wordprocessingml" in media_type else None
