import io
import zipfile

import pytest
from files import article_of, pdf, word_file
from loopback import prose

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.files.containers import MAX_UNPACKED
from topiccrawl.extraction.formats import OFFICE, Format, format_of, may_be_read
from topiccrawl.records import Reason

TEXT = prose("volcano", "file")


def zip_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as parts:
        parts.writestr("word/document.xml", bytes(MAX_UNPACKED + 1))
    return file.getvalue()


def test_a_pdfs_wrapped_lines_become_paragraphs_again():
    article = article_of(pdf(["5 March 2024", *TEXT], "The annual report"), "Download")
    assert article.text == "\n".join(["5 March 2024", *TEXT])
    assert (article.title, article.published, article.language) == ("The annual report", "2024-03-05", "en")


@pytest.mark.parametrize(
    ("stated", "anchor", "title"),
    [
        ("Microsoft Word - a1.doc", "火山监测办法.pdf", "火山监测办法"),
        ("", "附件1", "Rules"),
        ("", "Download PDF", "Rules"),
    ],
)
def test_the_anchor_and_then_the_first_line_replace_a_missing_title(stated, anchor, title):
    assert article_of(pdf(["Rules", *TEXT], stated), anchor).title == title


def test_a_word_file_keeps_its_paragraphs_and_tables():
    article = article_of(word_file(["关于火山监测的通知", "", "各区要加强观测。"], [("东区", "三站")]), "")
    assert (article.title, article.text) == ("关于火山监测的通知", "关于火山监测的通知\n各区要加强观测。\n东区\t三站")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: pdf([]), Reason.SCANNED),
        (lambda: pdf(TEXT, encrypted=True), Reason.ENCRYPTED),
        (lambda: b"%PDF-1.4 and no more", Reason.BROKEN),
        (lambda: OFFICE + bytes(600), Reason.BROKEN),
        (lambda: word_file(TEXT)[:-200], Reason.BROKEN),
        (lambda: word_file([]), Reason.NO_TEXT),
        (zip_bomb, Reason.TOO_LARGE),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_reason(make, reason):
    with pytest.raises(UnreadableError) as caught:
        article_of(make())
    assert caught.value.reason is reason


@pytest.mark.parametrize(
    ("media_type", "body", "found"),
    [
        ("text/html", b"%PDF-1.7", Format.PDF),
        ("application/octet-stream", b"PK\x03\x04...word/document.xml", Format.DOCX),
        ("application/octet-stream", b"PK\x03\x04...xl/workbook.xml", Format.XLSX),
        ("text/html", b'\xef\xbb\xbf<?xml version="1.0"?><!-- <b> --><rss>', Format.FEED),
        ("text/xml", b"<sm:urlset>", Format.SITEMAP),
        ("text/plain", b"https://a.test/1\r\nhttps://a.test/2", Format.SITEMAP),
        ("text/plain", b"https://a.test/ is a fine site", Format.TXT),
        ("text/html", b"<!doctype html><html><feed>", Format.HTML),
        ("text/xml", b"<prices>", None),
    ],
)
def test_the_first_bytes_tell_the_format(media_type, body, found):
    assert format_of(media_type, body) is found


def test_a_download_is_stopped_by_its_type_or_its_first_bytes():
    assert not may_be_read("video/mp4")
    assert may_be_read("application/x-msdownload")
    assert not may_be_read("application/x-msdownload", b"MZ" + bytes(100))
