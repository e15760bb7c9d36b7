"""Detects the format of a response. Servers mislabel files, so the first bytes matter more than the content type."""

import re
from enum import StrEnum

HTML_TYPES = frozenset({"", "text/html", "application/xhtml+xml"})
# Download scripts send these for any file, so the body decides.
_GENERIC_TYPE = re.compile(r"octet|download|binary|unknown")
_OFFICE_TYPE = re.compile(r"word|excel|powerpoint|officedocument|ms-works|wps|rtf|[/-](?:doc|xls|ppt|(?:ks)?et)$")
_TEXT_TYPE = re.compile(r"text/(?:plain|(?:x-)?(?:web-)?markdown)$")
_OTHER_TYPE = re.compile(r"pdf|xml$|rss|gzip")
# In a Content-Disposition.
_FILE_NAME = re.compile(r"\.(?:pdf|docx?|wps|rtf|xlsx?|et|pptx?|dps|txt|md|html?|xml)(?![\w.])", re.IGNORECASE)
_MARKDOWN_NAME = re.compile(r"\.(?:md|markdown)(?![\w./])", re.IGNORECASE)
_BLANK = b"\xef\xbb\xbf \t\r\n"  # with a byte order mark
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL = re.compile(rb"[\x00-\x07\x0e-\x19\x1c-\x1f]")
_MAX_CONTROLS = 0.02  # share of a text file's bytes, unless it is UTF-16; random bytes have 0.09
# A zip whose first member is a part of an Office file.
_OFFICE_ZIP = re.compile(rb"PK\x03\x04.{26}(?:\[Content_Types]|_rels/|docProps/|customXml/|word/|xl/|ppt/)", re.DOTALL)
_KNOWN_START = re.compile(rb"%PDF-|\{\\rtf|\xd0\xcf\x11\xe0|<\?xml|<(?:rss|feed|urlset|sitemapindex)\b")
WEB_ARCHIVE = re.compile(rb"[\xef\xbb\xbf\s]{0,99}MIME-Version:", re.IGNORECASE)
OFFICE_XML = re.compile(rb"\A.{0,2000}?<(?:(?:ss:)?Workbook|w:wordDocument|pkg:package)\s", re.DOTALL)
_OFFICE_HTML = re.compile(rb"urn:schemas-microsoft-com:office:|\A<table\b", re.IGNORECASE)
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
    DOC = "doc"
    DOCX = "docx"
    XLS = "xls"
    XLSX = "xlsx"
    PPT = "ppt"
    PPTX = "pptx"
    RTF = "rtf"
    TXT = "txt"
    MD = "md"
    PICTURE = "picture"  # of a notice's text; `format_of` never gives it
    EXPORT = "htm"  # HTML or XML in the place of an Office file


_BY_ROOT = {
    b"urlset": Format.SITEMAP,
    b"sitemapindex": Format.SITEMAP,
    b"rss": Format.FEED,
    b"RDF": Format.FEED,
    b"feed": Format.FEED,
}
# The names of the main parts in a zip and in an OLE file. The reader confirms them from the file's directory.
_BY_PART = {b"word/document": Format.DOCX, b"xl/workbook": Format.XLSX, b"ppt/presentation": Format.PPTX}
_BY_STREAM = {
    "WordDocument".encode("utf-16-le"): Format.DOC,
    "Workbook".encode("utf-16-le"): Format.XLS,
    "PowerPoint Document".encode("utf-16-le"): Format.PPT,
    "EncryptedPackage".encode("utf-16-le"): Format.DOCX,
}


def starts_as_html(body: bytes) -> bool:
    """Whether the first bytes are those of a web page."""
    return bool(_HTML_START.match(body[:_HEAD].lstrip(_BLANK)))


def has_markdown_name(url: str, disposition: str) -> bool:
    """Whether a text file is named as Markdown, which its bytes cannot show."""
    return bool(_MARKDOWN_NAME.search(f"{url.split('/', 3)[-1]} {disposition}"))


def may_be_read(media_type: str, start: bytes | None = None, disposition: str = "") -> bool:
    """Whether a download should continue. Its first bytes, if known, and its file name win over its type."""
    if media_type in HTML_TYPES:
        return True
    may_be_text = any(kind.search(media_type) for kind in (_GENERIC_TYPE, _OFFICE_TYPE, _TEXT_TYPE))
    expected = may_be_text or bool(_OTHER_TYPE.search(media_type) or _FILE_NAME.search(disposition))
    if start is None:
        return expected
    if may_be_text and _is_text(start):
        return True
    start = start.lstrip(_BLANK)
    if _KNOWN_START.match(start) or _OFFICE_ZIP.match(start) or starts_as_html(start):
        return True
    return expected and start.startswith((b"%", b"<", b"h", ZIP, GZIP))


def format_of(media_type: str, body: bytes) -> Format | None:
    """Returns the format of a complete body, or None if the crawler cannot parse it."""
    head = body[:_HEAD]
    start = head.lstrip(_BLANK)
    if start.startswith(b"%PDF-"):
        return Format.PDF
    if start.startswith(rb"{\rtf"):
        return Format.RTF
    if head.startswith(ZIP):
        is_office = _OFFICE_ZIP.match(head) or _OFFICE_TYPE.search(media_type)
        return _first_named(body, _BY_PART) or (Format.DOCX if is_office else None)
    if head.startswith(OFFICE):
        return _first_named(body, _BY_STREAM) or Format.DOC
    if head.startswith(GZIP) or (media_type == "text/plain" and _URL_LINES.match(head)):
        return Format.SITEMAP
    root = _ROOT.search(_COMMENT.sub(b"", head))
    if root and root[1] in _BY_ROOT and (start.startswith(b"<") or not _TEXT_TYPE.match(media_type)):
        return _BY_ROOT[root[1]]
    return Format.HTML if media_type in HTML_TYPES else _text_format(media_type, head)


def _text_format(media_type: str, head: bytes) -> Format | None:
    """The format of a body that has no signature, and is not sent as a web page."""
    start = (head.decode("utf-16", "ignore").encode() if head.startswith(_UTF16_MARKS) else head).lstrip(_BLANK)
    is_office, is_generic = _OFFICE_TYPE.search(media_type), _GENERIC_TYPE.search(media_type)
    if OFFICE_XML.search(head) and start.startswith(b"<"):
        return Format.EXPORT
    if (is_office or is_generic) and WEB_ARCHIVE.match(head):
        return Format.EXPORT
    if start.startswith(b"<") and (is_office or (is_generic and _OFFICE_HTML.search(start))):
        return Format.EXPORT
    if starts_as_html(head):
        return Format.HTML
    if _is_text(head) and not start.startswith(b"<?xml"):
        if _TEXT_TYPE.match(media_type):
            return Format.MD if "markdown" in media_type else Format.TXT
        # One short line in the place of an Office file is an error message.
        if is_generic or (is_office and b"\n" in start.strip()):
            return Format.TXT
    return Format.PDF if "pdf" in media_type else Format.DOCX if is_office else None


def _is_text(start: bytes) -> bool:
    return start.startswith(_UTF16_MARKS) or len(_CONTROL.findall(start[:_HEAD])) <= _MAX_CONTROLS * len(start[:_HEAD])


def _first_named(body: bytes, formats: dict[bytes, Format]) -> Format | None:
    """The format whose name comes first, since later ones are those of embedded files."""
    places = {place: found for name, found in formats.items() if (place := body.find(name)) >= 0}
    return places[min(places)] if places else None
