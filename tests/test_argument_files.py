import pytest

from topiccrawl.argument_files import read_seed_file
from topiccrawl.errors import ArgumentError


def seeds_of(tmp_path, content):
    (path := tmp_path / "seeds.csv").write_bytes(content.encode())
    return read_seed_file(path)


@pytest.mark.parametrize(
    "content",
    [
        "url,title\nhttps://a.test/x,Battery news\nb.test/y,battery\n",
        "\ufeff# mine\r\n\r\nNo.;URL;Remarks\r\n1;https://a.test/x;2024\r\n;;\r\n2;b.test/y;\r\n",
        '"Title", "Link"\n"News, old\nand new", "https://a.test/x"\n"See https://c.test/", "b.test/y"\n',
        "名称\t网址\t备注\n电池\thttps://a.test/x\t\n# later\n新闻\tb.test/y\n",
        "url,,\nhttps://a.test/x,,\nb.test/y,,\n",
        "https://a.test/x,,\nb.test/y;;\n,,\n",
    ],
)
def test_a_spreadsheet_gives_the_seeds_in_its_column_of_urls(tmp_path, content):
    assert seeds_of(tmp_path, content) == ["https://a.test/x", "b.test/y"]


def test_a_quoted_url_keeps_its_commas(tmp_path):
    assert seeds_of(tmp_path, 'url,title\n"https://a.test/Paris,Texas",Map') == ["https://a.test/Paris,Texas"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("url,title\nhttps://a.test/1,2,Map", "line 2: it has more cells than the header"),
        ("url,title\n\nBattery,https://a.test/", "line 3: its cell in the column of URLs is not a URL"),
        ('url,title\na.test,"Battery\nb.test,News', "line 3: a cell's quotes are not closed"),
        ("url,title\nftp://a.test/,Files", "line 2: 'ftp://a.test/' is not an http"),
        ("a.test/x,Battery news", "line 1: it is not clear where its URL ends"),
    ],
)
def test_a_row_that_is_not_clear_is_named(tmp_path, content, problem):
    with pytest.raises(ArgumentError, match=problem):
        seeds_of(tmp_path, content)
