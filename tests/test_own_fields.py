import csv
import json
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stored import stored_again

import topiccrawl
from topiccrawl.errors import ArgumentError
from topiccrawl.export.rows import COLUMNS
from topiccrawl.extraction.html.selecting import select_fields
from topiccrawl.items import PageItem
from topiccrawl.options import Options
from topiccrawl.own_fields import MAX_VALUE, PAGE_COLUMNS, parse_fields, storable

HTML = """<meta itemprop=sku content=" A-1 "><script type="application/ld+json">{"a": 1}</script>
<nav hidden><span class=price><b>12</b>.50\n 元<script>x()</script><!-- old --></span></nav><p class=price>99
<a>none</a><a href="/x" title="a;b]">link</a><ul class=标签><li>one<li>two<br>three</ul><svg viewBox="0 1"></svg>"""
PIECES = [
    *"ap.#*>+~,;=[]()'\"\\:| \n\0价\ud800",
    ":not(",
    ":has(",
    ":is(",
    ":nth-child(",
    "2n",
    " of ",
    "::text",
    "::attr(",
]


@pytest.mark.parametrize(
    ("selector", "value"),
    [
        (".price", "12.50 元"),
        (".price::text", "12.50 元"),
        ("[itemprop=sku]::attr(content)", "A-1"),
        ("a::attr( 'HREF' )", "/x"),
        ('a[title="a;b]"]', "link"),
        (".标签", "one two three"),
        ("script[type$=json]", '{"a": 1}'),
        ("svg::attr(viewBox)", "0 1"),
        ("meta", ""),
        (".absent", None),
        ("a::attr(absent)", None),
    ],
)
def test_a_field_is_the_first_match_in_the_page_as_served(selector, value):
    fields = topiccrawl.extract(HTML, "example.org", fields=f" x = {selector} ;\r\n").fields
    assert fields == ({} if value is None else {"x": value})


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (".price", "is not name=selector"),
        ("[itemprop=sku]", "is not name=selector"),
        ("a=p >", "is not a CSS selector"),
        ("a=", "is not a CSS selector"),
        ("a=//p", "is not a CSS selector"),
        ("a=h1::text, h2::text", "is not a CSS selector"),
        ("a=p[x; b=p", "not closed"),
        ("a=p; a=b", "given twice"),
        ("Title=h1", "is a column of pages"),
        ("=p", "cannot be a field's name"),
        ({"a" * 65: "p"}, "cannot be a field's name"),
        ({"a": 1}, "must be a string"),
        ({"a": "p" * 501}, "longer than 500"),
        ({f"a{n}": "p" for n in range(101)}, "more than 100 fields"),
        (5, "give names and CSS selectors"),
    ],
)
def test_a_mistake_is_refused_at_the_start(typed, message):
    with pytest.raises(ArgumentError, match=message):
        Options.parse({"seed": "example.org", "fields": typed})
    with pytest.raises(ArgumentError, match=message):
        topiccrawl.extract(HTML, "example.org", fields=typed)


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_selector_is_refused_or_can_be_matched(selector):
    try:
        selectors = parse_fields(f"x=p{selector}")
    except ValueError:
        return
    assert parse_fields(selectors) == selectors
    assert select_fields(HTML, selectors).keys() <= selectors.keys()


def test_a_topic_file_has_a_table_and_fields_do_not_name_the_job(tmp_path):
    (tmp_path / "t.toml").write_text('seed = "example.org"\n[fields]\nPrice = ".price"\n')
    options = Options.parse({"topic_file": tmp_path / "t.toml"})
    plain = Options.parse({"seed": "example.org"})
    assert plain.resuming(stored_again(options=options).options).fields == {"Price": ".price"}
    assert options.name == plain.name


@pytest.mark.parametrize("line", ['keywords = "lava flow"', 'scope = "site"', "max-pages = 5", 'deny = ["login"]'])
def test_an_argument_below_the_table_is_not_taken_for_a_field(tmp_path, line):
    (tmp_path / "t.toml").write_text(f'seed = "example.org"\n[fields]\nprice = ".price"\n{line}\n')
    with pytest.raises(ArgumentError, match=r"move the argument above \[fields\]"):
        Options.parse({"topic_file": tmp_path / "t.toml"})


def test_a_field_may_have_the_name_of_an_argument(tmp_path):
    (tmp_path / "t.toml").write_text('seed = "example.org"\n[fields]\nkeywords = ".tags"\n')
    assert Options.parse({"topic_file": tmp_path / "t.toml"}).fields == {"keywords": ".tags"}


def test_no_column_of_pages_can_be_a_fields_name(store):
    assert {column[1] for column in store.rows("PRAGMA table_info(pages)")} == PAGE_COLUMNS


def test_only_the_values_that_cannot_be_stored_are_left_out():
    deep = json.loads("[" * 21 + "]" * 21)
    bad = {"a": Decimal(1), "b": float("nan"), "c": "\ud800", "d": "x" * (MAX_VALUE + 1), "e": deep, "url": 1, 2: 1}
    values, problems = storable(bad | {"good": (1, {"x": None})})
    assert (values, len(problems)) == ({"good": [1, {"x": None}]}, len(bad))
    assert storable(["a"]) == ({}, ["it must be a dict, not list"])


def test_an_unknown_attribute_warns_once_and_can_still_be_read(caplog):
    for number in range(2):
        item = PageItem("http://example.org/")
        item.weight, item._private, item.title = number, number, "Title"
    assert item.weight == 1
    assert len(caplog.messages) == 1
    assert "item.fields['weight']" in caplog.text


def test_each_field_is_a_further_column_and_stays_inert(store, tmp_path):
    fields = {"=name": "=1+1", "no": -1.5, "<r>a: b</r>": ["x", 1e-07], "sold": True, "long": 10**20}
    store.keep("a.test/1", ["The first text."], fields=fields)
    store.keep("a.test/2", ["Quite another one."], score=0.5)
    crawl = topiccrawl.Crawl(store.path)
    assert [page.fields for page in crawl.pages()] == [fields, {}]
    for extension in ("csv", "xlsx", "jsonl", "zip"):
        crawl.export(tmp_path / f"out.{extension}")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[len(COLUMNS) : -1] for row in csv.reader(file)] == [
            ["'=name", *list(fields)[1:]],
            ["'=1+1", "-1.5", '["x", 1e-07]', "true", str(10**20)],
            [""] * 5,
        ]
    head, first, _ = (row[len(COLUMNS) : -1] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active)
    assert [cell.value.strip() for cell in head] == list(fields)
    assert "".join(cell.data_type for cell in head + first) == "sssss" + "snsss"
    line = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert list(line.items())[-6:-1] == list(fields.items())
    with zipfile.ZipFile(tmp_path / "out.zip") as files:
        lines = files.read("Notes-1.md").decode().split("---\n")[1].splitlines()
    assert lines[-5:-1] == ['"=name": "=1+1"', '"no": -1.5', '"<r>a: b</r>": ["x", 0.0000001]', "sold: true"]
