import pytest
from files import article_of

from topiccrawl.extraction.files.wrapping import unwrap

NOTICE = "电池回收办法\n======\n\n退役电池应当交给回收网点，不得随意丢弃。\n\n"
NOTICE += "- 行驶证\n- 购车发票\n\n城市\t补贴\n甲市\t3000\n"
NOTICE_MARKDOWN = (
    "退役电池应当交给回收网点，不得随意丢弃。\n\n- 行驶证\n- 购车发票\n\n"
    "| 城市 | 补贴 |\n| --- | --- |\n| 甲市 | 3000 |"
)
GUIDE = "---\ntitle: 'Pack rules'\n---\n# Packs\n\nSee [the list](list.md).\n\n```py\nif old:\n    recycle()\n```\n"


@pytest.mark.parametrize(
    "body",
    [
        NOTICE.encode(),
        NOTICE.encode("utf-8-sig"),
        NOTICE.encode("utf-16"),
        NOTICE.encode("gbk"),
        NOTICE.replace("\n", "\r\n").encode(),
        NOTICE.replace("\n", "  \n").encode(),
        f"\n\n{NOTICE}\x00\x1a".encode(),
        NOTICE.replace("行驶证", "\x1b[32m行驶证\x1b[0m").encode(),
    ],
    ids=["clean", "bom", "utf-16", "gbk", "crlf", "trailing-spaces", "padding", "colours"],
)
@pytest.mark.parametrize("content_type", ["text/plain", "text/plain; charset=ISO-8859-1", "application/octet-stream"])
def test_a_text_file_reads_the_same_however_it_was_saved(body, content_type):
    article = article_of(body, content_type=content_type)
    assert (article.title, article.markdown.strip()) == ("电池回收办法", NOTICE_MARKDOWN)


def test_wrapped_lines_are_joined_and_code_keeps_its_indentation():
    lines = ["A pack that no longer suits a car can store solar power for another ten"] * 3 + ["years."]
    code = "if old:\n    recycle()"
    assert article_of("\n".join([*lines, "", code]).encode()).text == f"{' '.join(lines)}\n{code}"


@pytest.mark.parametrize("source", [GUIDE, GUIDE.replace("---\n", "--- \r\n"), f"\ufeff\n{GUIDE}"])
def test_markdown_keeps_its_structure_and_gets_absolute_links(source):
    article = article_of(source.encode(), name="guide.md", content_type="text/plain")
    assert (article.title, article.text) == ("Pack rules", "Packs\nSee the list.\nif old:\n    recycle()")
    assert (
        article.markdown.strip() == GUIDE.split("---\n")[2].replace("list.md", "https://a.test/files/list.md").strip()
    )


def test_scripts_in_markdown_are_dropped():
    source = b"Packs\n\n<script>run()</script>\n\n<a href='javascript:run()'>More</a>"
    assert article_of(source, content_type="text/markdown").markdown.strip() == "Packs\n\nMore"


def test_a_tables_rows_are_not_joined_like_wrapped_prose():
    lines = ["各地的补贴标准见下面的", "表格：", "城市 购车补贴 充电补贴", "甲市 3000"]
    assert list(unwrap(lines, 22)) == ["各地的补贴标准见下面的表格：", *lines[2:]]


def test_markdown_keeps_its_formulas_footnotes_and_date():
    source = "能量$E=mc^2$，见注[^1]。From $5 to $10.\n\n$$\n\\sum_i x_i\n$$\n\n[^1]: 中文脚注。\n"
    article = article_of(f"---\ndate: 2024-03-05T10:00:00Z\n---\n# 电池\n\n{source}".encode(), name="a.md")
    assert (article.title, article.published) == ("电池", "2024-03-05")
    assert article.markdown.split("\n\n") == [
        r"能量$E=mc^2$，见注\[1\]。From \$5 to \$10.",
        r"$$\sum_i x_i$$",
        r"\[1\] 中文脚注。",
    ]


def test_front_matter_may_be_toml():
    article = article_of(b'+++\ntitle = "Packs"\ndate = 2024-03-05\n+++\nRecycle them.', name="a.md")
    assert (article.title, article.published, article.text) == ("Packs", "2024-03-05", "Recycle them.")


@pytest.mark.parametrize(("first", "rest"), [("    ", "    "), ("\t", "\t"), ("", "    "), ("1. ", "     ")])
def test_indented_prose_is_a_paragraph(first, rest):
    lines = ["A pack that no longer suits a car can store solar power for another"] * 3 + [
        "ten years (or 12) at 18 ℃ – 25 ℃, ± 2 ℃, in № 3."
    ]
    article = article_of(("Packs\n\n" + first + f"\n{rest}".join(lines)).encode())
    assert article.text == f"Packs\n{first.lstrip()}{' '.join(lines)}"


@pytest.mark.parametrize("code", ["    make\n    make install", "def f():\n    return a + b  # the sum."])
def test_indented_commands_and_code_are_fenced(code):
    assert article_of(f"Run:\n\n{code}".encode()).markdown == f"Run:\n\n```\n{code}\n```"


def test_rtf_keeps_an_exponent():
    assert article_of(rb"{\rtf1 10{\super\fs20 -6} of CO{\sub 2} gas}").text == "10⁻⁶ of CO₂ gas"


def test_thousands_of_headings_need_no_blank_lines():
    assert article_of(b"Packs\n===\n" * 3000).markdown.count("# Packs") == 2999  # the first is the title


def test_wrapped_korean_keeps_the_space_between_its_words():
    assert list(unwrap(["오래된 배터리를", "재활용합니다"], 8)) == ["오래된 배터리를 재활용합니다"]


def test_rtf_loses_its_control_characters():
    assert article_of(b"{\\rtf1 \x1b[32mOld\x1b[0m packs\x00 go\\'07 back}").text == "Old packs go back"


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_date_in_a_row_of_cells_is_not_the_files_date(separator):
    rows = f"Name{separator}Date\nLead{separator}2024-03-15\n"
    assert article_of(rows.encode()).published is None
    assert article_of(f"{rows}\nApril 16, 2024\n".encode()).published == "2024-04-16"
