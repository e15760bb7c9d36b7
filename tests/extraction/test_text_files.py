import pytest
from files import article_of

from topiccrawl.extraction.files.wrapping import unwrap

NOTICE = "电池回收办法\n======\n\n退役电池应当交给回收网点，不得随意丢弃。\n\n"
NOTICE += "- 行驶证\n- 购车发票\n\n城市\t补贴\n甲市\t3000\n"
NOTICE_MARKDOWN = (
    "# 电池回收办法\n\n退役电池应当交给回收网点，不得随意丢弃。\n\n- 行驶证\n- 购车发票\n\n"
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
