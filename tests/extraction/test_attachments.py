import io
import random
import zipfile

import pytest
from files import article_of, pdf, sample, word_file
from loopback import prose

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.files.containers import MAX_UNPACKED
from topiccrawl.extraction.formats import OFFICE, Format, format_of, may_be_read
from topiccrawl.records import Reason

TEXT = prose("volcano", "file")


def zip_bomb(part):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as parts:
        parts.writestr(part, bytes(MAX_UNPACKED + 1))
    return file.getvalue()


def test_a_pdfs_wrapped_lines_become_paragraphs_again():
    article = article_of(pdf(["5 March 2024", *TEXT], "The annual report"), "Download")
    assert article.text == "\n".join(["5 March 2024", *TEXT])
    assert (article.title, article.published, article.language) == ("The annual report", "2024-03-05", "en")


@pytest.mark.parametrize(
    ("stated", "anchor", "title"),
    [
        ("Microsoft Word - a1.doc", "火山监测办法.pdf", "火山监测办法"),
        ("PowerPoint Presentation", "", "Rules"),
        ("Untitled-1", "工作簿1.xls", "Rules"),
        ("Document management", "点击下载", "Document management"),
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
        (lambda: pdf([]), Reason.NO_TEXT),
        (lambda: pdf(TEXT, encrypted=True), Reason.ENCRYPTED),
        (lambda: b"%PDF-1.4 and no more", Reason.BROKEN),
        (lambda: OFFICE + bytes(600), Reason.BROKEN),
        (lambda: word_file(TEXT)[:-200], Reason.BROKEN),
        (lambda: word_file([]), Reason.NO_TEXT),
        (lambda: sample("locked.doc"), Reason.ENCRYPTED),
        (lambda: sample("locked.xls"), Reason.ENCRYPTED),
        (lambda: sample("notice.doc")[:1000], Reason.BROKEN),
        (lambda: b"word " * 1_000_001, Reason.TOO_LARGE),
        (lambda: b"a\t" * 5_000 + b"\na\tb" * 5_000, Reason.TOO_LARGE),
        (lambda: zip_bomb("word/document.xml"), Reason.TOO_LARGE),
        (lambda: zip_bomb("xl/workbook.xml"), Reason.TOO_LARGE),
        (lambda: zip_bomb("ppt/presentation.xml"), Reason.TOO_LARGE),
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
        ("text/html", sample("notice.doc"), Format.DOC),
        ("application/msword", sample("subsidies.xls"), Format.XLS),
        ("application/zip", sample("slides.pptx"), Format.PPTX),
        ("application/msword", b"{\\rtf1 a}", Format.RTF),
        ("application/vnd.ms-excel", b"<table><tr><td>1", Format.EXPORT),
        ("text/markdown", b"# Rules", Format.MD),
        ("application/octet-stream", bytes(range(256)), None),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_first_bytes_tell_the_format(media_type, body, found):
    assert format_of(media_type, body) is found


def test_a_download_is_stopped_by_its_type_or_its_first_bytes():
    assert not may_be_read("video/mp4")
    assert may_be_read("application/x-msdownload")
    assert not may_be_read("application/x-msdownload", b"MZ" + bytes(100))


def damaged(body, chance):
    changed = bytearray(body)
    for _ in range(chance.choice([1, 3, 20])):
        changed[chance.randrange(len(changed))] = chance.choice([0, 255, ord("9"), chance.randrange(256)])
    return bytes(changed[: chance.randrange(len(changed))] if chance.random() < 0.1 else changed)


def with_damaged_part(body, chance):
    """A zip's checksums would hide the damage from the parser of its parts."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(body)) as old, zipfile.ZipFile(file, "w") as new:
        chosen = chance.choice(old.namelist())
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), chance) if name == chosen else old.read(name))
    return file.getvalue()


FUZZED = {name: sample(name) for name in ["notice.doc", "notice.docx", "notice.rtf", "slides.pptx"]}
FUZZED |= {name: sample(name) for name in ["subsidies.xls", "subsidies.xlsx", "hours.xls", "report.doc"]}
FUZZED |= {
    "a.pdf": pdf(TEXT, "Rules"),
    "a.txt": "办法\n===\n\n- 行驶证\n\n甲市\t3000\n\nif a:\n    b()\n".encode() * 9,
    "a.md": b"---\ntitle: A\ndate: 2024-03-05\n---\n$m$[^n]\n\n$$\no\n$$\n\n[^n]: p\n\n"
    b"# B\n\n> 1. [c](d) ![e](f)\n\n```g\nh\n```\n\n|i|j|\n|-|-|\n|k|l|\n" * 9,
    "table.xls": b"<table>" + b'<tr><td rowspan="2" colspan="3">a<td><a href="b">c</a><td><ol start="4"><li>d' * 9,
    "archive.doc": b"MIME-Version: 1.0\nContent-Type: text/html; charset=gbk\n\n" + b"<p>Lava flows.</p>" * 9,
    "xml.doc": b'<w:wordDocument xmlns:w="w"><w:body>'
    + b'<w:p><w:r><w:rPr><w:vertAlign w:val="subscript"/></w:rPr><w:t>Lava flows down the hill.</w:t></w:r></w:p>' * 9
    + b"</w:body></w:wordDocument>",
    "xml.xls": b'<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Table>'
    + b"<Row><Cell><Data>Lava flows slowly down the hill.</Data></Cell></Row>" * 9
    + b"</Table></Workbook>",
}


@pytest.mark.parametrize(
    ("name", "start", "repeated", "end"),
    [
        ("a.md", "", "<div>", "a"),
        ("a.md", "", "<pre>", "a"),
        ("deep.xls", "", "<table><tr><td>", "a"),
        ("spans.xls", "<table><tr>", "<td rowspan=9999>" + "a" * 99, "<tr>" * 9999),
        ("a.doc", '<w:wordDocument xmlns:w="w"><w:body>', "<w:p>", "</w:p>" * 20_000 + "</w:body></w:wordDocument>"),
    ],
    ids=lambda value: value[:12],
)
def test_markup_that_is_too_deep_or_spans_too_much_is_refused(name, start, repeated, end):
    content_type = "text/markdown" if name.endswith(".md") else "application/msword"
    with pytest.raises(UnreadableError) as caught:
        article_of((start + repeated * 20_000 + end).encode(), content_type=content_type)
    assert caught.value.reason is Reason.TOO_LARGE


@pytest.mark.parametrize("name", FUZZED)
def test_a_cut_file_is_read_or_gets_a_reason(name):
    body = FUZZED[name]
    for end in range(len(body) // 20, len(body), len(body) // 20):
        try:
            outcome = bool(article_of(body[:end], name=name, content_type="application/msword").text)
        except UnreadableError as error:
            outcome = error.reason
        assert outcome in (True, Reason.BROKEN, Reason.NO_TEXT, Reason.UNWANTED_TYPE)


@pytest.mark.parametrize("name", FUZZED)
def test_a_damaged_file_is_read_or_gets_a_reason(name):
    chance, read = random.Random(name), 0
    for turn in range(150):
        body = (with_damaged_part if name.endswith("x") and turn % 3 else damaged)(FUZZED[name], chance)
        try:
            article = article_of(body, name=name, content_type="application/msword")
        except UnreadableError:
            continue
        assert article.title.encode()
        assert article.text.encode()
        assert article.markdown.encode()
        read += 1
    assert read > 10
