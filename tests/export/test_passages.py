"""Passages: how they are cut, where they lead, and how an index follows them."""

import io
import json
import re
import time
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pypdfium2
import pytest
from fastapi.testclient import TestClient
from files import pdf
from hypothesis import given
from hypothesis import strategies as st
from loopback import Reply, page, prose

from topiccrawl import ArgumentError, Crawl
from topiccrawl.store.passages import cut
from topiccrawl.web.app import create_app

LINES = ["# A", "## B", "word " * 90, "句子。" * 90, "", "- item", "  - inner", "```py\ncode\n# no heading\n```"]


@given(st.lists(st.sampled_from(LINES), max_size=25), st.integers(200, 600))
def test_passages_are_bounded_closed_and_lose_nothing(lines, size):
    markdown = "\n\n".join(lines)
    passages = list(cut(markdown, size=size))
    assert len({each.name for each in passages}) == len(passages)
    assert all(0 < len(each.markdown) <= size and each.markdown.count("```") % 2 == 0 for each in passages)
    for word in ("word", "句子", "item", "code"):
        assert sum(each.markdown.count(word) for each in passages) == markdown.count(word)


def test_a_table_repeats_its_head_and_code_its_fence():
    rows, code = [f"| {n} | {'x' * 40} |" for n in range(20)], [f"print({n})  # {'y' * 40}" for n in range(20)]
    table = [each.markdown.split("\n") for each in cut("\n".join(["| n | x |", "| --- | --- |", *rows]), size=300)]
    assert {tuple(part[:2]) for part in table} == {("| n | x |", "| --- | --- |")}
    assert [row for part in table for row in part[2:]] == rows
    parts = [each.markdown.split("\n") for each in cut("\n".join(["```py", *code, "```"]), size=300)]
    assert {(part[0], part[-1]) for part in parts} == {("```py", "```")}
    assert [line for part in parts for line in part[1:-1]] == code


def guide(sections, title="The volcano guide"):
    body = "".join(f"{heading}<p>{'</p><p>'.join(prose('volcano', seed))}</p>" for heading, seed in sections.items())
    return f"<title>{title}</title><article><h1>{title}</h1>{body}</article>"


@pytest.mark.parametrize(
    "heading",
    [
        '<h2 id="ash fall">Ash</h2>',
        '<h2><span id="ash fall">Ash</span></h2>',
        '<a name="ash fall"></a><h2>Ash</h2>',
        '<section id="ash fall"><span id="old"></span><div><h2>Ash</h2></div>',
    ],
)
def test_a_hit_leads_to_its_section(web, offline, heading):
    web["/"] = guide({"<h2>Lava</h2>": "a", f"{heading}<p>A café lost 1,000 zebras.</p>": "b"})
    offline.crawl(seed=web.url(), keywords="volcano")
    for query in ("zebra", "cafe", "1000", "1,000 CAFÉ"):
        (hit,) = Crawl(offline.db).search(query).hits
        assert (hit.passage.url, hit.passage.headings) == (web.url("/#ash%20fall"), ["Ash"])
    client = TestClient(create_app(offline.db.parent), base_url="http://localhost")
    link = re.search(r'href="([^"]*)#passage"', client.get("/crawls/crawl/search?q=zebra").text)[1]
    assert re.search(r'id="passage"></span>\s*<h2>Ash', client.get(link.replace("&amp;", "&")).text)


def test_chinese_commas_part_figures(store):
    store.keep("a.test/1", ["见第101，102号文件。"])
    assert Crawl(store.path).search("102").total == 1


def test_an_index_follows_edits_marks_and_moves(web, offline, tmp_path):
    web["/"] = page("Home", links=["/guide", *web.articles("volcano", ["/other"])])
    web["/guide"] = guide({"<h2>Lava</h2>": "a", "<h2>Ash</h2>": "b", "<h2>Gas</h2>": "c"})
    offline.crawl(seed=web.url(), keywords="volcano")
    crawl = Crawl(offline.db)
    index = {each.id: each for each in crawl.passages()}
    crawl.export(tmp_path / "before.zip")

    def sync(step):
        time.sleep(1)
        then = datetime.now(UTC)
        step()
        for each in (sent := list(crawl.passages(since=then))):
            index.pop(each.id, None) if each.deleted else index.update({each.id: each})
        assert index == {each.id: each for each in crawl.passages()}
        return sorted("".join(each.headings) for each in sent if not each.deleted)

    web["/guide"] = guide({"<h2>Heat</h2>": "d", "<h2>Lava</h2>": "a", "<h2>Gas</h2>": "c"})
    assert sync(lambda: offline.crawl(refresh=1)) == ["Heat"]
    assert sync(lambda: crawl.mark(web.url("/guide"), False)) == []
    assert sync(lambda: crawl.mark(web.url("/guide"), None)) == ["Gas", "Heat", "Lava"]
    ids = set(index)
    web["/guide"] = guide({"<h2>Heat</h2>": "d", "<h2>Lava</h2>": "a", "<h2>Gas</h2>": "c"}, "A new volcano guide")
    sync(lambda: offline.crawl(refresh=1))
    crawl.export(tmp_path / "after.zip")
    before, after = (set(zipfile.ZipFile(tmp_path / name).namelist()) for name in ("before.zip", "after.zip"))
    assert (set(index), after) == (ids, before)


def test_a_pdf_passage_names_its_page(web, offline):
    both, file = pypdfium2.PdfDocument(pdf(prose("volcano", "a"))), io.BytesIO()
    both.import_pages(pypdfium2.PdfDocument(pdf([*prose("volcano", "b"), "Zebras graze here."])))
    both.save(file)
    web["/a.pdf"] = Reply(file.getvalue(), headers={"Content-Type": "application/pdf"})
    offline.crawl(seed=web.url("/a.pdf"), keywords="volcano")
    found = [each.url for each in Crawl(offline.db).passages(size=300) if "Zebras" in each.markdown]
    assert found == [web.url("/a.pdf#page=2")]


def test_the_api_gives_lines_and_refuses_mistakes(store, tmp_path):
    store.keep("a.test/1", ["One\u2028line."])
    client = TestClient(create_app(store.path.parent), base_url="http://localhost")
    (line,) = client.get(f"/api/crawls/{store.path.stem}/passages").text.splitlines()
    assert list(json.loads(line)) == ["id", "hash", "page_url", "url", "title", "headings", "markdown"]
    for name, mistake in (("out.csv", {}), ("out.jsonl", {"size": 5})):
        with pytest.raises(ArgumentError):
            Crawl(store.path).export(tmp_path / name, passages=True, **mistake)


def test_the_langchain_recipe_keeps_a_store_current(store, monkeypatch):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    text = (Path(__file__).parents[2] / "docs" / "passages.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    store.keep("a.test/1", ["Lava is hot."])
    vectors, crawl = InMemoryVectorStore(DeterministicFakeEmbedding(size=8)), Crawl(store.path)
    since = names["sync"](crawl, vectors)
    assert [each.page_content for each in vectors.similarity_search("lava")] == ["Lava is hot."]
    store.connection.execute("UPDATE documents SET gone_at = '2030-01-01T00:00:00Z'")
    store.connection.commit()
    names["sync"](crawl, vectors, since)
    assert vectors.similarity_search("lava") == []


def test_a_term_stays_with_its_definition_and_a_box_does_not_end_a_section():
    markdown = f"## Memory\n\n{'a ' * 80}\n\n- `work_mem`\n\n  {'b ' * 40}\n\n### Note\n\n{'c ' * 95}"
    passages = list(cut(markdown, json.dumps([["#Memory", "memory"], ["workmem", "work"]]), 200))
    assert [(each.anchor, each.headings) for each in passages] == [
        ("memory", ["Memory"]),
        ("work", ["Memory"]),
        ("memory", ["Memory"]),
    ]
    assert passages[1].markdown.startswith("- `work_mem`\n\n  b")


def test_a_passage_address_with_a_route_finds_its_document(store):
    store.keep("site.test/#/guide", ["Oil the pump every week."])
    assert Crawl(store.path).document("http://site.test/#/guide?id=care")["url"] == "http://site.test/#/guide"


def test_a_term_stays_with_the_start_of_a_long_definition():
    passages = cut(f"{'Intro. ' * 30}\n\n- `page_size` (`integer`)\n\n  {'It sets a size. ' * 40}", size=300)
    assert [each.markdown.count("It sets") > 0 for each in passages if "page_size" in each.markdown] == [True]
