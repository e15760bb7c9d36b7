import csv
import json
import zipfile
from datetime import datetime

import openpyxl
import pytest

from topiccrawl.errors import CrawlError
from topiccrawl.export.formats import export
from topiccrawl.export.spreadsheets import CELL_LIMIT
from topiccrawl.search.hits import matching, search

TITLES = ["=1+1 铁路", " @SUM(A1)", "-2+3", "<r>bold</r>", 'plain; "quoted"']
LONG = "𠮷" * 20_000


@pytest.fixture
def rows(store):
    for number, title in enumerate(TITLES):
        store.keep(f"{number}.test/", [LONG if number == 0 else f"Line {number}\x07", "Next"], title, 1 - number / 10)
    return lambda query="": matching(store.reader, query)


def test_csv_has_a_bom_no_formula_and_no_overlong_cell(rows, tmp_path):
    assert export(rows(), tmp_path / "OUT.CSV") == len(TITLES)
    assert (tmp_path / "OUT.CSV").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "OUT.CSV").open(encoding="utf-8-sig", newline="") as file:
        read = list(csv.DictReader(file))
    assert [row["title"] for row in read] == ["'=1+1 铁路", "' @SUM(A1)", "'-2+3", *TITLES[3:]]
    assert len(read[0]["text"].encode("utf-16-le")) // 2 in range(CELL_LIMIT - 3, CELL_LIMIT + 1)
    assert read[1]["text"] == "Line 1\nNext"


def test_xlsx_cells_are_text_and_numbers(rows, tmp_path):
    export(rows(), tmp_path / "out.xlsx")
    header, *body = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in header[:4]] == ["title", "url", "published", "score"]
    assert [(row[0].value.strip(), row[0].data_type) for row in body] == [(title.strip(), "s") for title in TITLES]
    assert (body[0][3].value, body[0][-2].value[-2:]) == (1, "𠮷…")


def test_jsonl_is_exact_and_takes_a_query(rows, tmp_path):
    assert export(rows("铁路"), tmp_path / "out.jsonl") == 1
    row = json.loads((tmp_path / "out.jsonl").read_text("utf-8"))
    assert (row["title"], row["text"]) == (TITLES[0], f"{LONG}\nNext")


def test_a_failed_export_leaves_the_old_file(rows, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    for name, query, words in (("out.csv", "a" * 999, "query"), ("out.pdf", "", "format"), ("no/a.csv", "", "write")):
        with pytest.raises(CrawlError, match=words):
            export(rows(query), tmp_path / name)
    assert (tmp_path / "out.csv").read_text() == "old"
    assert not list(tmp_path.glob(".export*"))


def test_jsonl_has_markdown_after_the_released_columns(store, tmp_path):
    store.keep("a.test/", ["Heat", "Cells age."], markdown="## Heat\n\nCells age.")
    export(matching(store.reader, ""), tmp_path / "out.jsonl")
    *_, text, markdown, _change = json.loads((tmp_path / "out.jsonl").read_text("utf-8")).items()
    assert (text, markdown) == (("text", "Heat\nCells age."), ("markdown", "## Heat\n\nCells age."))


def test_a_zip_has_a_markdown_file_for_each_document_under_a_portable_name(store, tmp_path):
    names = {
        "../../etc/passwd": "etc-passwd-1.md",
        "CON": "CON-2.md",
        "con.txt": "con-txt-3.md",
        'a:b*c?"d"<e>|f\\g. ': "a-b-c-d-e-f-g-4.md",
        "": "document-5.md",
        "电" * 300: f"{'电' * 30}-6.md",
        "Cafe\u0301\u202e": "Café-7.md",
        "CAFÉ": "CAFÉ-8.md",
        "x\n---\nurl: y\u2028\x85": "x-url-y-9.md",
    }
    for number, title in enumerate(names):
        store.keep(f"{number}.test/", ["Heat", f"Line {number}"], title, markdown=f"## Heat\n\nLine {number}")
    assert export(matching(store.reader, ""), tmp_path / "out.zip") == len(names)
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == list(names.values())
        for number, (title, name) in enumerate(names.items()):
            _, head, body = archive.read(name).decode().split("---\n")
            values = {key: json.loads(value) for key, value in (line.split(": ", 1) for line in head.splitlines())}
            assert (values["title"], values["url"], values["score"]) == (title, f"http://{number}.test/", 0.9)
            assert body == f"\n## Heat\n\nLine {number}\n"


def test_xlsx_has_dates_and_links_within_excels_limits(store, tmp_path, monkeypatch):
    monkeypatch.setattr("topiccrawl.export.spreadsheets.SHEET_LINKS", 2)
    pages = {"a.test/?q=%E7%94%B5&b=1": "2025-03-01", f"b.test/{'x' * 2100}": "1850-01-01", "c.test/": "spring"}
    for address, published in pages.items():
        store.keep(address, [f"About {published}"], published=published)
    export(matching(store.reader, ""), tmp_path / "out.xlsx")
    _, *body = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [row[1].value for row in body] == [f"http://{address}" for address in pages]
    assert [row[1].hyperlink and row[1].hyperlink.target for row in body] == [body[0][1].value, None, None]
    assert [row[2].value for row in body] == [datetime.fromisoformat("2025-03-01"), "1850-01-01", "spring"]
    assert body[0][9].value == datetime.fromisoformat("2026-01-02")


def test_an_export_has_the_order_of_the_screen_for_a_chinese_query(store):
    for number in range(35):
        text = (
            f"第{number}家公司的产品和服务。" if number % 3 else f"第{number}位游客穿着和服，在京都的街道上慢慢散步。"
        )
        store.keep(f"a.test/{number}", [text], f"第{number}号记录")
    shown = [hit.url for page in range(1, 5) for hit in search(store.reader, "和服", page=page).hits]
    assert [row["url"] for row in matching(store.reader, "和服")] == shown
    assert (len(shown), shown[0]) == (35, "http://a.test/0")
