"""Small PDF and DOCX files, made as a test needs them, and the samples that LibreOffice saved."""

import io
import textwrap
from pathlib import Path

import docx

from topiccrawl.extraction.files.attachments import read_attachment
from topiccrawl.extraction.formats import format_of
from topiccrawl.records import HttpResponse


def sample(name):
    return (Path(__file__).parent / "samples" / name).read_bytes()


def article_of(body, anchor="", *, name="file", content_type="application/octet-stream"):
    response = HttpResponse(f"https://a.test/files/{name}", 200, (("Content-Type", content_type),), body)
    return read_attachment(response, format_of(response.media_type, body), anchor)


def pdf(paragraphs, title="", encrypted=False):
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 80)]
    content = "BT /F1 10 Tf 14 TL 50 780 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /Title ({title}) >>",
        f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>",
    ]
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    lock = "/Encrypt 7 0 R /ID [<00> <00>]" if encrypted else ""
    trailer = f"trailer\n<< /Size 8 /Root 1 0 R /Info 6 0 R {lock} >>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 8\n{table}{trailer}".encode()


def word_file(paragraphs, rows=()):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    for row in rows:
        for cell, text in zip(document.add_table(1, len(row)).rows[0].cells, row, strict=True):
            cell.text = text
    document.save(file)
    return file.getvalue()
