import shutil
import subprocess
from datetime import date
from pathlib import Path

import docx
import pytest
from lxml import etree
from stored import run

from topiccrawl import ArgumentError, Crawl, CrawlError
from topiccrawl.export.stories import Report, group_stories

HOSTILE = '=1+1 </w:t><w:fldSimple w:instr="DDE"/> {name} & 铁路'
NEWS = [
    ("Northcell opens a battery recycling plant in Leeds", "The Leeds plant will recycle old car batteries.", 1),
    ("宁川时代发布钠离子电池", "宁川时代周一发布新一代钠离子电池，计划明年量产。", 1),
    ("Battery prices fall again", "Cheaper lithium has cut the price of car batteries.", 1),
    ("Leeds battery recycling plant opened by Northcell", "Northcell says the plant can handle old batteries.", 2),
    ("宁川时代新一代钠离子电池亮相，明年量产", "新发布的钠离子电池可在低温下工作。", 2),
    ("多地出台动力电池回收新规", "新规要求车企建立电池回收网点。", 2),
    ("Northcell opens a battery recycling plant in Hull", "The Hull plant will recycle old car batteries.", 20),
    ("1月动力电池装车量增长12%", "动力电池装车量继续增长。", 3),
    ("2月动力电池装车量增长30%", "动力电池装车量继续增长。", 3),
]


@pytest.fixture
def crawl(store):
    for number, (title, text, day) in enumerate(NEWS[:6]):
        store.keep(f"{number}.test/a?b=1&c=2", [text], title, published=f"2025-03-{day:02}", source="Daily")
    store.keep("reprint.test/", [NEWS[0][1]], NEWS[0][0])
    store.keep("hostile.test/", ["A bell\x07 and a \uffff."], HOSTILE, 0.5)
    return Crawl(store.path)


def test_reports_of_one_story_are_grouped_and_those_of_other_days_or_figures_are_not():
    reports = [Report(headline=title, summary=text, day=date(2025, 3, day)) for title, text, day in NEWS]
    stories = [[reports.index(report) for report in story] for story in group_stories(reports)]
    assert stories == [[0, 3], [1, 4], [2], [5], [6], [7], [8]]
    assert len(group_stories([reports[0], reports[3]])) == len(group_stories([reports[1], reports[4]])) == 1
    assert len(group_stories([Report(headline="", summary="", day=None)] * 2)) == 2


def test_a_brief_gives_each_report_its_facts_and_link_in_styles(crawl, tmp_path):
    run("export", tmp_path / "out.docx", "northcell", "--db", crawl.path, "--language", "zh", "--order", "date")
    document = docx.Document(tmp_path / "out.docx")
    assert [(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs[2:]] == [
        ("Subtitle", "搜索：northcell"),
        ("Heading 1", f"1. {NEWS[3][0]}"),
        ("Byline", "2025年3月2日 · 来源：Daily (3.test)"),
        ("Body Text", NEWS[3][1]),
        ("Address", "http://3.test/a?b=1&c=2"),
        ("Heading 2", f"相关报道：{NEWS[0][0]}"),
        ("Byline", "2025年3月1日 · 来源：Daily (0.test)"),
        ("Body Text", NEWS[0][1]),
        ("Address", "http://0.test/a?b=1&c=2"),
        ("Address", "另见：reprint.test"),
    ]
    links = [link.url for paragraph in document.paragraphs for link in paragraph.hyperlinks]
    assert links == ["http://3.test/a?b=1&c=2", "http://0.test/a?b=1&c=2", "http://reprint.test/"]
    for paragraph in document.paragraphs:
        assert paragraph.style.element.xpath(".//w:rFonts/@w:eastAsia") == ["Microsoft YaHei"]


@pytest.mark.parametrize(
    ("query", "title"), [("电池", "简报：stored"), ("battery", "Brief: stored"), ("x", "Brief: stored")]
)
def test_a_brief_has_the_language_of_most_headlines(crawl, tmp_path, query, title):
    crawl.export(tmp_path / "out.docx", query)
    assert docx.Document(tmp_path / "out.docx").paragraphs[0].text == title


def test_too_many_documents_and_an_unknown_language_are_refused(crawl, tmp_path, monkeypatch):
    monkeypatch.setattr("topiccrawl.export.brief.MOST_DOCUMENTS", 6)
    with pytest.raises(CrawlError, match="holds 6 documents"):
        crawl.export(tmp_path / "out.docx")
    with pytest.raises(ArgumentError, match="en or zh"):
        crawl.export(tmp_path / "out.docx", language="fr")
    assert not (tmp_path / "out.docx").exists()
    assert crawl.export(tmp_path / "out.docx", min_score=0.6) == 6


def test_libreoffice_opens_the_brief_the_workbook_and_the_csv(crawl, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is missing: sudo apt-get install libreoffice-writer libreoffice-calc")
    names = ("brief.docx", "book.xlsx", "table.csv")
    for name in names:
        crawl.export(tmp_path / name)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "html", *names]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=200)
    brief, book, table = (etree.parse(tmp_path / Path(name).with_suffix(".html"), etree.HTMLParser()) for name in names)

    def texts(tree, path):
        return [" ".join("".join(element.itertext()).split()) for element in tree.xpath(path)]

    titles, urls = zip(*((page.title, page.url) for page in crawl.pages()), strict=True)
    assert texts(brief, "//h1")[1:] == [f"2. {NEWS[1][0]}", f"3. {NEWS[2][0]}", f"4. {NEWS[5][0]}", f"5. {HOSTILE}"]
    assert set(brief.xpath("//a/@href")) == {*urls, "http://reprint.test/"}
    assert texts(book, "//tr/td[1]")[1:] == list(titles)
    assert book.xpath("//td//a/@href") == list(urls)
    assert (texts(book, "//tr[2]/td[3]"), book.xpath("//tr[2]/td[3]/@sdval")) == (["2025-03-01"], ["45717"])
    # With no import dialog, LibreOffice 7.4 takes any CSV file for Windows-1252, so only ASCII is compared.
    assert texts(table, "//tr/td[2]")[1:] == list(urls)
    assert texts(table, "//tr/td[1]")[-1].startswith(f"'{HOSTILE[:-2]}")
