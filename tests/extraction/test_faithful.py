"""Nothing that a page or a file says is lost or altered."""

import csv
import io
import shutil
import subprocess

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from files import article_of
from loopback import Reply, article, page, prose
from markdown_it import MarkdownIt
from PIL import Image, ImageDraw, ImageFont

import topiccrawl
from topiccrawl import Crawl, extract
from topiccrawl.extraction.files import ocr
from topiccrawl.extraction.files.wrapping import glued
from topiccrawl.store.copies import may_share_text, substance

ONE, TWO, THREE = prose("volcano", "a")
SAID = "Never walk on the crust, because it can break without any warning at all."
needs_office = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is missing")


def read(middle, byline=""):
    body = f"<h1>The volcano report</h1>{byline}<div><p>{ONE}</p>{middle}<p>{TWO}</p><p>{THREE}</p></div>"
    return extract(f"<title>The volcano report</title><article>{body}</article>", "http://a.example/")


def converted(path, kind):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", kind, path], cwd=path.parent, check=True)
    return path.with_suffix("." + kind.partition(":")[0])


@pytest.mark.parametrize(
    "box",
    [
        "<aside><p>{}</p></aside>",
        "<div class='alert alert-danger'>{}</div>",
        "<div id=cookies><h2>Cookies</h2><p>{}</p></div>",
        "<div class=promo-table><table><tr><th>A<th>B<tr><td>{}<td>5</table></div>",
        "<h3>Is it safe?</h3><div hidden><p>{}</p></div>",
        "<p>{} The map says © 2019, which a court must now judge.</p>",
    ],
)
def test_a_name_alone_removes_nothing_within_the_body(box):
    assert SAID in read(box.format(SAID)).text


def test_an_appeal_or_a_box_of_links_still_goes():
    boxes = "<div class=promo><p>Our newsletter comes daily, with all that you need.</p></div>"
    boxes += f"<aside><a href=/x>{SAID}</a></aside>"
    assert read(boxes).text == f"{ONE}\n{TWO}\n{THREE}"


def test_figures_stay_what_they_are():
    found = read(
        "<p>It pays <span style='text-decoration:line-through'>8000</span>5000, for <span>10</span><sup><b>4</b></sup> "
        "drops of 5<font face=Symbol>m</font>g, see http://a.example/_x_/~y.</p>"
        "<ol><li value=3>c<li value=7>d</ol><ol><li>a</ol>"
    )
    assert "It pays 5000, for 10⁴ drops of 5μg" in found.text
    shown = MarkdownIt("js-default").render(found.markdown)
    assert all(each in shown for each in ("<s>8000</s>", 'href="http://a.example/_x_/~y"', '<ol start="7">', "<ol>"))


def test_letters_icons_and_fractions_are_text():
    table = "<table><tr><th>Tent<th>Dry<tr><td>A<td><img src=y.png width=16 alt=Yes></table>"
    half = "<p>It is 1<sup>1</sup>/<sub>2</sub> kg.</p>"
    text = read(f"<ol type=a><li>one<li>two</ol>{table}{half}<aside>Warning: it is hot.</aside>").text
    assert all(each in text for each in ("b. two", "A\tYes", "1 1/2 kg", "it is hot"))


@pytest.mark.parametrize("byline", ["USA TODAY | March 5, 2019", "更新时间：2024-01-09 发布时间：2019-03-05"])
def test_the_date_is_that_of_publication(byline):
    assert read("", f"<div>{byline}</div>").published == "2019-03-05"


def test_texts_are_copies_only_if_nothing_within_them_differs():
    text = "甲公司中标，金额1.25万元。\n本办法适用于进口车。"
    assert substance(f"来源：乙报\n{text.replace('，', ', ')}\n责任编辑：王五") == substance(text)
    for old, new in (("甲", "丙"), ("1.25", "12.5"), ("适用", "不适用"), ("1.25", "-1.25")):
        assert substance(text.replace(old, new)) != substance(text)
    assert not may_share_text("目录（第十一批）", "目录（第十二批）", 999, same_host=False)
    assert may_share_text("Ash closes the airport", "Volcano: no flights today", 999, same_host=False)


def test_a_line_that_proves_rare_is_given_back(store):
    for number in range(6):
        store.keep(f"a.test/{number}", [*prose("volcano", number), *[SAID] * (number < 3)])
        having = len(store.rows("SELECT 1 FROM pages WHERE text LIKE '%the crust, because%'"))
        assert having == [1, 2, 0, 0, 0, 3][number]


def test_a_yes_splits_a_copy_from_its_original(web, offline):
    web["/"], web["/a"], web["/b"] = page("Home", links=["/a", "/b"]), article("volcano", "a"), article("volcano", "a")
    offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    (copy,) = {"/a", "/b"} - offline.kept(web)
    assert Crawl(offline.db).mark(web.url(copy), True).to_fetch == [web.url(copy)]
    offline.crawl().succeeded()
    assert offline.kept(web) == {"/a", "/b"}


def test_a_notices_picture_waits_for_ocr_and_then_belongs_to_it(web, offline, monkeypatch):
    picture = Image.new("RGB", (1000, 120), "white")
    ImageDraw.Draw(picture).text((20, 30), "The road is closed for 14 days.", "black", ImageFont.load_default(48))
    picture.save(data := io.BytesIO(), "PNG")
    web["/"], web["/p.png"] = page("Home", links=["/a"]), Reply(data.getvalue(), headers={"Content-Type": "image/png"})
    web["/a"] = (
        "<title>Volcano notice</title><h1>Volcano notice</h1><p>Published: 2024-03-05</p><p><img src=/p.png></p>"
    )
    with monkeypatch.context() as patch:
        patch.setattr(ocr, "find_spec", lambda name: None)
        ocr.can_read_scans.cache_clear()
        offline.crawl(seed=web.url(), keywords="volcano").succeeded()
    ocr.can_read_scans.cache_clear()
    crawl = Crawl(offline.db)
    assert [(each.kind, each.count) for each in crawl.status().warnings] == [("scanned", 1)]
    offline.crawl().succeeded()
    (file,) = crawl.document(web.url("/a"))["attachments"]
    assert [crawl.document(file["id"])[key] for key in ("text", "published")] == [
        "The road is closed for 14 days.",
        "2024-03-05",
    ]
    crawl.rescore(threshold=0.45)
    assert offline.kept(web) == {"/a", "/p.png"}


@pytest.mark.parametrize(
    ("line", "after", "whole"),
    [
        ("COVID-", "19", "COVID-19"),
        ("bat-", "tery", "battery"),
        ("well-", "known", "well-known"),
        ("ash-", "cloud", "ash-cloud"),
    ],
)
def test_a_hyphen_at_a_lines_end_goes_only_from_a_split_word(line, after, whole):
    assert glued(line, after, {"ash", "cloud"}) == whole


@needs_office
def test_a_printed_pdf_keeps_its_shape(tmp_path):
    document = docx.Document()
    document.core_properties.title, document.sections[0].header.paragraphs[0].text = "(anonymous)", "Annual Review"
    document.add_heading("The volcano report", 1)
    power = document.add_paragraph("It threw out 10")
    power.add_run("6").font.superscript = True
    power.add_run(" tonnes of ash.")
    rows = [["Village", "Homes", "Lost"], ["North", "480", ""], ["South", "910", "305"]]
    for row, texts in zip(document.add_table(3, 3, "Table Grid").rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    fee = document.add_paragraph("The fee is ")
    fee.add_run("8000").font.strike = True
    fee.add_run(" 6000 euros.")
    for text in (paragraphs := [text for name in range(12) for text in prose("volcano", name)]):
        document.add_paragraph(text)
    document.save(tmp_path / "a.docx")
    found = article_of(converted(tmp_path / "a.docx", "pdf").read_bytes())
    assert found.title == "The volcano report"
    assert "10⁶ tonnes" in found.text
    for path in (tmp_path / "a.pdf", tmp_path / "a.docx", converted(tmp_path / "a.docx", "rtf")):
        assert "The fee is 6000 euros." in article_of(path.read_bytes()).text
    assert "| North | 480 |  |" in found.markdown
    assert " ".join(paragraphs) in found.text.replace("\n", " ")


@needs_office
def test_words_automatic_numbers_are_those_that_libreoffice_shows(tmp_path):
    document, forms = docx.Document(), (("chineseCounting", "第%1条"), ("lowerLetter", "(%2)"), ("upperRoman", "%2.%3"))
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{9 - 4 * n}"/>'
        f'<w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for n, (kind, label) in enumerate(forms)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'))
    list_id = numbering.add_num(90).numId
    for depth in (0, 1, 1, 2, 2, 0, 1, 0):
        place = document.add_paragraph("clause")._p.get_or_add_pPr().get_or_add_numPr()
        place.get_or_add_ilvl().val, place.get_or_add_numId().val = depth, list_id
    document.save(tmp_path / "a.docx")
    shown = converted(tmp_path / "a.docx", "txt:Text (encoded):UTF8").read_text("utf-8-sig")
    assert article_of((tmp_path / "a.docx").read_bytes(), "Rules").text.split() == shown.split()


@needs_office
def test_numbers_read_as_libreoffice_shows_them(tmp_path):
    codes = [
        *("0", "#,##0.00", "0.0%", "0.00E+00", "##0.0E+0", "#,##0.00;[Red](#,##0.00)", '0.0,,"M"', "000-0000", "# ?/8"),
        *(
            "# ??/??",
            "[$€-407] #,##0.0#",
            '[>=1000]0.0,"k";[<0]-0.0;0.0',
            '_ "¥"* #,##0.00_ ;_ "¥"* \\-#,##0.00_ ',
            'General"人"',
        ),
    ]
    book = openpyxl.Workbook()
    for code in codes:
        book.active.append(["x", 2.675, -1234567.891, 9999.996, 0.375, 0])
        for cell in book.active[book.active.max_row]:
            cell.number_format = code
    book.save(tmp_path / "a.xlsx")
    shown = converted(tmp_path / "a.xlsx", "csv:Text - txt - csv (StarCalc):44,34,76").read_text("utf-8")
    wanted = [[" ".join(cell.split()) for cell in row[1:]] for row in csv.reader(shown.splitlines())]
    for path in (tmp_path / "a.xlsx", converted(tmp_path / "a.xlsx", "xls")):
        found = [line.split("\t")[1:] for line in article_of(path.read_bytes(), "Sums").text.split("\n")]
        assert [[cell.replace(" ", "") for cell in row] for row in found] == [
            [c.replace(" ", "") for c in r] for r in wanted
        ]


def test_a_short_manual_page_and_a_folded_question_are_whole():
    html = """<title>Install</title><main><h1>Install</h1><p>This tool watches battery packs, and reports on them.</p>
    <h2><button aria-expanded=false>Which version?</button></h2><div>sh</div><pre>npm add voltic</pre>
    <div>npm</div><div>yarn</div><details><summary>More</summary><p>Hidden detail.</p></details></main>"""
    text = topiccrawl.extract(html, "http://a.test/install").text
    assert all(words in text for words in ("Which version?", "npm add voltic", "Hidden detail."))


def test_a_mobile_twin_is_not_fetched(web, offline):
    script = "<script>if (/iPhone/.test(navigator.userAgent)) location.href = '/m/a'</script>"
    web["/"] = article("volcano", "/", head=script)
    offline.crawl(seed=web.url(), keywords="volcano")
    assert web.requested == ["/"]
