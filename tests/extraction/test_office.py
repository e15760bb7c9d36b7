import datetime
import io
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from files import article_of, sample, word_file

from topiccrawl.errors import UnreadableError

SUBSIDIES = """\
| 城市 | 购车补贴 | 充电补贴 |
| --- | --- | --- |
| 甲市 | 3000 |  |
| 乙市 |  | 3000 |
| 丙市 | 500 | 500 |"""
NAMESPACES = (
    f'{nsdecls("w", "wp", "a")} xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)


def nest(path, *inner):
    """XML elements, one inside the other. Those without a prefix are Word's."""
    tags = [tag if ":" in tag else f"w:{tag}" for tag in path.split("/")]
    return "".join([*(f"<{tag}>" for tag in tags), *inner, *(f"</{tag.split()[0]}>" for tag in reversed(tags))])


def run(text):
    return nest("r/t", text)


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def workbook_of(rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


@pytest.mark.parametrize(
    "name", ["notice.doc", "notice.docx", "notice.rtf", "slides.pptx", "subsidies.xls", "subsidies.xlsx"]
)
def test_a_table_keeps_its_empty_and_equal_cells(name):
    article = article_of(sample(name))
    assert SUBSIDIES in article.markdown
    assert "甲市\t3000\t\n乙市\t\t3000\n丙市\t500\t500" in article.text


@pytest.mark.parametrize(("name", "served_as"), [("notice.docx", "a.docx"), ("notice.doc", "a.wps")])
def test_a_document_keeps_its_title_headings_links_lists_box_and_footnote(name, served_as):
    article = article_of(sample(name), "附件1", name=served_as)
    assert (article.title, article.published, article.language) == ("退役电池回收办法", "2024-03-05", "zh")
    assert article.markdown.startswith(
        "# 电池回收办法\n\n退役电池应当交给回收网点，详见[网点名单](https://example.org/list)。"
    )
    for part in ["## 办理步骤", "- 行驶证\n- 购车发票", "内甲 内乙", "咨询请到服务窗口。", "名单每年更新。"]:
        assert article.markdown.count(part) == 1
    assert "| 一站 | 白班 | 7 |\n| 一站 | 夜班 | 8 |" in article.markdown


@pytest.mark.parametrize(("name", "served_as"), [("subsidies.xlsx", "a.xlsx"), ("subsidies.xls", "a.et")])
def test_a_workbook_has_named_sheets_and_the_values_that_excel_shows(name, served_as):
    article = article_of(sample(name), name=served_as)
    assert (article.title, article.published) == ("电池回收补贴名单", None)
    assert "## 进度\n\n| 日期 | 回收率 | 合计 |\n| --- | --- | --- |\n| 2024-03-05 | 12.5% | 0.3 |" in article.markdown


def test_slides_keep_their_lists():
    assert "- 网点增加到八个\n- 回收率逐年提高" in article_of(sample("slides.pptx")).markdown


@pytest.mark.parametrize(
    "date",
    [
        nest("smartTag/smartTag", run("2024年"), run("3月5日")),
        nest("sdt/sdtContent", run("2024年3月5日")),
        nest("del/r/delText", "去年") + nest("ins", run("2024年3月5日")),
        nest("moveFrom", run("去年")) + nest("moveTo", run("2024年3月5日")),
        nest("fldSimple", run("2024年3月5日")),
        nest("customXml", run("2024年3月5日")),
        nest("r", nest("rPr/vanish"), nest("t", "草稿")) + run("2024年3月5日"),
        nest("r/ruby", nest("rt", run("nián")), nest("rubyBase", run("2024年"))) + run("3月5日"),
    ],
)
def test_a_sentence_keeps_its_wrapped_parts(date):
    assert text_of(nest("p", run("自"), date, run("起施行"))) == "自2024年3月5日起施行"


def text_of(xml):
    document = docx.Document()
    document.element.body[:] = list(parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>"))
    return article_of(saved(document)).text


def test_a_text_box_that_is_saved_in_two_forms_is_read_once():
    box = nest("txbxContent/p", run("框内"))
    drawing = nest("drawing/wp:anchor/a:graphic/a:graphicData/wps:wsp/wps:txbx", box)
    forms = nest('mc:Choice Requires="wps"', drawing), nest("mc:Fallback/pict/v:shape/v:textbox", box)
    assert text_of(nest("p", run("正文"), nest("r/mc:AlternateContent", *forms))) == "正文\n框内"


def test_content_controls_around_rows_and_cells_are_read():
    cells = nest("tc/p", run("甲")), nest("sdt/sdtContent/tc/p", run("乙"))
    assert text_of(nest("tbl/sdt/sdtContent/tr", *cells)) == "甲\t乙"


@pytest.mark.parametrize("missing", ["word/styles.xml", "word/numbering.xml", "docProps/core.xml"])
def test_a_relation_to_a_missing_part_loses_no_text(missing):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(word_file(["各区要加强观测。"]))) as old, zipfile.ZipFile(file, "w") as new:
        names = old.namelist()
        names.remove(missing)
        for name in names:
            new.writestr(name, old.read(name))
    assert article_of(file.getvalue()).text == "各区要加强观测。"


def test_radicals_become_characters():
    article = article_of(word_file(["电动⻋与⼈"]))
    assert article.title == article.text == article.markdown.strip() == "电动车与人"


def test_hidden_sheets_and_default_names_are_left_out():
    workbook = workbook_of([["城市", None, "日期"], [], ["<b>|", None, datetime.date(2024, 3, 5)]])
    hidden = workbook.create_sheet("草稿")
    hidden["A1"], hidden.sheet_state = "内部", "hidden"
    assert article_of(saved(workbook)).text == "城市\t日期\n<b>|\t2024-03-05"


def test_a_long_sheet_is_read_to_its_end():
    assert article_of(saved(workbook_of(["站", number] for number in range(10_050)))).text.endswith("站\t10049")


@pytest.mark.parametrize(
    "export",
    [
        "<table><tr><td>甲市<td><td>3000<tr><td>乙市<td>5<td>5</table>",
        "甲市\t\t3000\r\n乙市\t5\t5\r\n",
        (
            "MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n\n"
            "<table><tr><td colspan=2>甲市<td>3000<tr><td>乙市<td>5<td>5</table>"
        ),
        (
            '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" '
            'xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Table>'
            '<Row><Cell><Data>甲市</Data></Cell><Cell ss:Index="3"><Data>3000</Data></Cell></Row>'
            "<Row><Cell><Data>乙市</Data></Cell><Cell><Data>5</Data></Cell><Cell><Data>5</Data></Cell></Row>"
            "</Table></Workbook>"
        ),
    ],
    ids=["html", "tabs", "mhtml", "xml"],
)
def test_what_a_site_exports_as_a_workbook_is_read(export):
    assert article_of(export.encode(), content_type="application/vnd.ms-excel").text == "甲市\t\t3000\n乙市\t5\t5"


def test_a_doc_file_keeps_its_exponent_and_row_span_and_has_its_title_once():
    article = article_of(sample("report.doc"))
    assert article.title == "Cell report"
    assert article.text.startswith("About 10⁶ cells emit CO₂ on the 3rd day.")
    assert article.text.endswith("One\tday\t7\nOne\tnight\t8")


@pytest.mark.parametrize(
    ("script", "pieces", "text"),
    [
        ("superscript", ["6"], "10⁶"),
        ("superscript", ["-", "3"], "10⁻³"),
        ("superscript", ["0", ".5"], "10^(0.5)"),
        ("superscript", ["th"], "10th"),
        ("superscript", ["[2]"], "10[2]"),
        ("subscript", ["2"], "10₂"),
    ],
)
def test_raised_and_lowered_digits_do_not_join_their_number(script, pieces, text):
    runs = (nest("r", nest(f'rPr/vertAlign w:val="{script}"'), nest("t", piece)) for piece in pieces)
    assert text_of(nest("p", run("10"), *runs)) == text


def test_a_footnote_is_marked_where_it_is_cited():
    text = article_of(sample("notice.docx")).text
    assert "详见网点名单。[1]\n" in text
    assert text.endswith("\n[1] 名单每年更新。")


def test_paragraphs_in_a_fixed_width_font_are_code():
    document = docx.Document()
    document.core_properties.title = "Packs"
    document.add_heading("Packs", 0)
    document.add_paragraph("Run this:")
    for line in ["if old:", "", "    recycle(a,  b)\n\tstop()", "各区要加强观测。"]:
        document.add_paragraph().add_run(line).font.name = "Courier New"
    code = "```\nif old:\n\n    recycle(a,  b)\n\tstop()\n```"
    assert article_of(saved(document)).markdown == f"Run this:\n\n{code}\n\n各区要加强观测。"


def test_a_document_that_is_all_in_a_fixed_width_font_is_prose():
    document = docx.Document()
    document.add_paragraph().add_run("Recycle old packs.").font.name = "Courier New"
    assert article_of(saved(document)).markdown == "Recycle old packs."


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (datetime.time(9, 30), "hh:mm", "09:30"),
        (datetime.time(21, 30, 5), "[$-409]h:mm:ss\\ AM/PM;@", "9:30:05 PM"),
        (datetime.time(9, 5), 'h"时"mm"分"', "9时05分"),
        (61.5 / 86_400, "mm:ss.0", "01:01.5"),
        (1.25, "[h]:mm", "30:00"),
        (datetime.date(2024, 3, 5), "yyyy/m/d", "2024-03-05"),
        (12, "00000", "00012"),
        (2.345, '"No. "000.00', "No. 002.35"),
        (13812345678, "000-0000-0000", "138-1234-5678"),
        (1.5, "# ?/?", "1 1/2"),
        (0.125, "0.0%", "12.5%"),
        (1234.5, '"¥"#,##0.00', "¥1,234.50"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(value, code, shown):
    workbook = workbook_of([["a", value]])
    workbook.active["B1"].number_format = code
    assert article_of(saved(workbook)).text == f"a\t{shown}"


def test_an_xls_file_shows_times_and_codes_beside_a_merged_cell():
    assert article_of(sample("hours.xls")).text == "Site\tOpens\tCode\nEast\t09:30\t00012\nEast\t21:05\t00007"


def test_a_sheet_with_cells_in_its_far_corners_is_a_small_table():
    workbook = openpyxl.Workbook()
    for cell in ["A1", "XFD1", "A1048576", "XFD1048576"]:
        workbook.active[cell] = "a"
    assert article_of(saved(workbook)).text == "a\ta\na\ta"


def test_a_sheet_of_millions_of_empty_cells_gives_its_filled_ones():
    assert article_of(saved(workbook_of({"A": "a", "XFD": "b"} for _ in range(400)))).text.split("\n") == ["a\tb"] * 400


def test_tables_that_are_nested_too_deeply_are_refused():
    cell = document = docx.Document()
    for _ in range(120):
        cell = cell.add_table(1, 1).cell(0, 0)
    with pytest.raises(UnreadableError, match="nested too deeply"):
        article_of(saved(document))
